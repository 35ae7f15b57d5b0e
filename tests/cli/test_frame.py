"""What all commands share: output files, batches, exit statuses and the terminal."""

import io
import json
import os
from pathlib import Path

import numpy as np
import pytest

from commdetect.cli.app import COMMANDS
from commdetect.cli.destinations import result_stems
from commdetect.cli.screen_tables import show_table
from tests.graphs import BRIDGED_TRIANGLES, THREE_PIECES


@pytest.fixture
def graph(cli):
    Path("g.txt").write_text(BRIDGED_TRIANGLES)
    return "g.txt"


def test_results_go_to_standard_output_and_the_account_to_standard_error(cli, graph):
    result = cli("girvan-newman", graph)
    assert result.stdout == "node,community\na,0\nb,0\nc,0\nd,1\ne,1\nf,1\n"
    assert "6 nodes" in result.stderr
    assert "modularity 0.3571" in result.stderr
    assert cli("girvan-newman", graph, "--quiet").stderr == ""


def test_the_extension_picks_the_format(cli, graph):
    cli("aeb-cd", graph, "--threshold", 9, "-o", "p.json", "--edges", "e.tsv")
    assert json.loads(Path("p.json").read_text())["communities"] == [list("abc"), list("def")]
    assert Path("e.tsv").read_text().startswith("source\ttarget\tscore\tremoved\nc\td\t9")
    assert float(cli("modularity", graph, "p.json").rows[0]["modularity"]) == pytest.approx(5 / 14)


@pytest.mark.parametrize(
    ("output", "cause"),
    [("g.txt", "also an input"), ("link.csv", "also an input"), ("no/p.csv", "folder"), ("here", "is a folder")],
)
def test_a_bad_output_fails_before_any_reading(cli, graph, output, cause):
    Path("link.csv").hardlink_to(graph)
    Path("here").mkdir()
    message = cli("girvan-newman", graph, "-o", output, status=1).stderr
    assert cause in message
    assert "6 nodes" not in message
    assert Path(graph).read_text() == BRIDGED_TRIANGLES


def test_two_results_cannot_share_a_file(cli, graph):
    assert "two results" in cli("girvan-newman", graph, "-o", "x.csv", "--levels", "./x.csv", status=1).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["betweenness", "g.txt", "-o", "x.graphml"],
        ["betweenness", "g.txt", "-o", "x.xlsx", "--format", "json"],
        ["leiden", "g.txt", "g.txt"],
        ["betweenness", "g.txt", "--threads", "0"],
        ["aeb-cd", "g.txt", "--threshold", "most"],
        ["modularity", "-", "-"],
        ["metrics"],
    ],
)
def test_usage_errors(cli, graph, arguments):
    assert cli(*arguments, status=2).stdout == ""


def test_a_failure_leaves_every_file_as_it_was(cli, graph):
    Path("p.csv").write_text("earlier")
    cli("girvan-newman", graph, "--communities", 99, "-o", "p.csv", "--levels", "l.csv", status=1)
    assert sorted(path.name for path in Path().iterdir()) == ["g.txt", "p.csv"]
    assert Path("p.csv").read_text() == "earlier"


def test_replacing_a_file_keeps_its_mode_and_its_links(cli, graph):
    Path("real.csv").touch(0o600)
    Path("link.csv").symlink_to("real.csv")
    cli("metrics", graph, "-o", "link.csv")
    assert Path("real.csv").read_text().startswith("nodes,")
    assert Path("real.csv").stat().st_mode & 0o777 == 0o600


def test_a_batch_finishes_the_good_files(cli, graph):
    Path("other").mkdir()
    Path("other/g.txt").write_text(THREE_PIECES)
    Path("bad.txt").touch()
    result = cli("girvan-newman", graph, "bad.txt", "other/g.txt", "--output-dir", "out", "--levels", "l.csv", status=1)
    assert "error: bad.txt" in result.stderr
    lengths = {path.name: len(path.read_text().splitlines()) for path in Path("out").iterdir()}
    assert lengths == {"g.csv": 7, "g.l.csv": 8, "other-g.csv": 9, "other-g.l.csv": 8}


@pytest.mark.parametrize(
    ("sources", "stems"),
    [
        (["x/a.tsv.gz", "x/b.csv", "-"], ["a", "b", "stdin"]),
        (["a.tsv", "a.csv"], ["a.tsv", "a.csv"]),
        (["x/a.tsv", "y/a.tsv"], ["x-a", "y-a"]),
        (["a.tsv", "A.tsv"], ["a", "A~2"]),
    ],
)
def test_result_names_never_clash(sources, stems):
    assert result_stems(sources) == stems


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_gets_a_short_table_with_names_as_text(monkeypatch):
    monkeypatch.setitem(os.environ, "COLUMNS", "80")
    names = np.array(["Loki [asgardian]", "[bold]x[/bold]", "\x1b]0;owned\x07", ":smile:"] * 30, object)
    show_table({"node": names, "score": np.arange(120) / 3}, screen := Terminal())
    for text in "Loki [asgardian]", "[bold]x[/bold]", r"\x1b]0;owned\x07", ":smile:", "40 of 120 rows":
        assert text in screen.getvalue()


def test_a_wide_row_is_turned_on_its_side(monkeypatch):
    monkeypatch.setitem(os.environ, "COLUMNS", "40")
    show_table({f"quantity_{index}": np.array([index + 0.5]) for index in range(9)}, screen := Terminal())
    assert any("quantity_8" in line and "8.5" in line for line in screen.getvalue().splitlines())


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_each_help_has_an_example(cli, command):
    printed = cli(command.name, "--help").stdout
    assert f"Example: commdetect {command.name} " in printed and "<list" not in printed and "<str>" not in printed


@pytest.mark.parametrize("output", [["-o", "a.csv"], ["-o", "a.csv/p.csv"], ["--output-dir", "a.csv"]])
def test_a_loop_of_links_is_a_plain_error(cli, graph, output):
    Path("a.csv").symlink_to("b.csv")
    Path("b.csv").symlink_to("a.csv")
    assert "a.csv" in cli("metrics", graph, *output, status=1).stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_replaced_file_keeps_its_owner_and_mode(cli, graph):
    Path("p.csv").touch(0o640)
    os.chown("p.csv", 1234, 5678)
    cli("leiden", graph, "-o", "p.csv")
    status = Path("p.csv").stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777, status.st_size > 0) == (1234, 5678, 0o640, True)
