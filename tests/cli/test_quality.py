import csv
import io
from pathlib import Path

import pytest
from rich.cells import cell_len

import commdetect
from commdetect.cli.screen_tables import show_table
from tests.graphs import BRIDGED_TRIANGLES, parsed

HALVES = "node,community\na,0\nb,0\nc,0\nd,1\ne,1\nf,1\n"


@pytest.fixture(autouse=True)
def files(cli):
    Path("g.txt").write_text(BRIDGED_TRIANGLES)
    Path("p.csv").write_text(HALVES)


def numbers(row):
    return pytest.approx({name: float(value) for name, value in row.items()})


def test_modularity_at_a_resolution(cli):
    result = cli("modularity", "g.txt", "-", "--resolution", 2, stdin=HALVES)
    assert numbers(*result.rows) == {"communities": 2, "modularity": -1 / 7, "coverage": 6 / 7}
    assert "modularity 0.3571 (-0.1429 at resolution 2)" in result.stderr


def test_modularity_per_community(cli):
    _, row = cli("modularity", "g.txt", "p.csv", "--per-community").rows
    assert numbers(row) == {"community": 1, "nodes": 3, "edges": 3, "expected_edges": 1.75, "modularity": 5 / 28}
    assert row["edges"] == "3"


def test_weighted_modularity_of_groups_on_lines(cli):
    Path("w.txt").write_text("a b 10\nb c 1\nc d 10\nd a 1\n")
    (row,) = cli("modularity", "w.txt", "-", "--weight", 3, "--groups", stdin="a b\nc d\n").rows
    assert numbers(row) == {"communities": 2, "modularity": 9 / 22, "coverage": 10 / 11}


def test_the_null_model_adds_its_columns(cli):
    (row,) = cli("modularity", "g.txt", "p.csv", "--null-model", 20).rows
    assert list(row) == [
        "communities",
        "modularity",
        "coverage",
        "null_mean",
        "null_sd",
        "z_score",
        "p_value",
        "null_resolution",
    ]
    assert 0 < float(row["null_mean"]) < float(row["modularity"])


def test_metrics_of_the_community_network(cli):
    (row,) = cli("metrics", "g.txt", "--partition", "-", "--paths", stdin=HALVES).rows
    assert [row[name] for name in ("edges", "components", "diameter", "assortativity")] == ["6", "2", "1", ""]


def test_metrics_per_community_and_per_node(cli):
    row, _ = cli("metrics", "g.txt", "--partition", "p.csv", "--per-community").rows
    assert (row["community"], row["cut_edges"], float(row["conductance"])) == ("0", "1", pytest.approx(1 / 7))
    rows = cli("metrics", "g.txt", "--per-node").rows
    assert [row["node"] + row["degree"] for row in rows] == ["a2", "b2", "c3", "d3", "e2", "f2"]


def test_compare_with_every_extra(cli):
    extras = "--partition", "p.csv", "--truth", "-", "--agreement", "pairs.csv", "--shapes", "shapes.csv"
    rows = cli("compare", "g.txt", "--methods", "leiden", *extras, stdin=HALVES).rows
    assert [(row["method"], float(row["ari"])) for row in rows] == [("leiden", 1), ("p.csv", 1)]
    (pair,), shapes = (
        list(csv.DictReader(Path(name).read_text().splitlines())) for name in ("pairs.csv", "shapes.csv")
    )
    assert (pair["method_a"], pair["method_b"], float(pair["nmi"])) == ("leiden", "p.csv", 1)
    found = [(row["method"], row["name"], row["count"]) for row in shapes if row["count"] != "0"]
    assert found == [("leiden", "triangle", "2"), ("p.csv", "triangle", "2")]


def test_one_row_has_no_pairs(cli):
    cli("compare", "g.txt", "--methods", "none", "--partition", "p.csv", "--agreement", "pairs.csv")
    assert Path("pairs.csv").read_text() == "method_a,method_b,nmi,ari\n"


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("metrics g.txt --per-community", "--partition"),
        ("metrics g.txt --groups", "--partition"),
        ("metrics g.txt --partition p.csv --per-community --per-node", "not both"),
        ("modularity g.txt p.csv --per-community --null-model 5", "drop"),
        ("modularity g.txt p.csv --resolution inf", "finite"),
        ("compare g.txt --groups", "--truth"),
        ("metrics g.txt h.txt --partition - --output-dir out", "only once"),
        ("compare g.txt --methods walktrap", "leiden"),
    ],
)
def test_contradictions_are_usage_errors(cli, line, remedy):
    assert remedy in cli(*line.split(), status=2).stderr


def test_a_narrow_terminal_shows_every_column_of_a_short_table(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    table, screen = commdetect.compare.table(parsed(BRIDGED_TRIANGLES), methods="louvain,leiden"), io.StringIO()
    screen.isatty = lambda: True
    show_table(table, screen)
    assert all(name in screen.getvalue() for name in table) and screen.getvalue().count("louvain") == 2


def test_a_plain_table_is_complete_and_aligned(cli):
    edges = "".join(f"{name},{number}\n" for number in range(50) for name in ("漢字", "[b]"))
    lines = cli("metrics", "-", "--per-node", "--format", "table", stdin=edges).stdout.splitlines()
    assert len(lines) == 2 + 52 and len(set(map(cell_len, lines))) == 1
    assert [line.split()[:2] for line in lines[-2:]] == [["[b]", "50"], ["漢字", "50"]]


@pytest.mark.parametrize(
    ("line", "headline"),
    [
        ("metrics", "1 component, 2 triangles"),
        ("metrics --per-node", "1 component, 2 triangles"),
    ],
)
def test_the_headline_follows_the_account(cli, line, headline):
    assert cli(*line.split(), "-", stdin=BRIDGED_TRIANGLES).stderr.splitlines()[1:] == [headline]


def test_shares_of_extreme_weights_keep_their_unit(cli):
    Path("p.csv").write_text("node,community\na,0\nb,0\nc,1\nd,1\n")
    rows = cli("modularity", "-", "p.csv", "--weight", 3, "--per-community", stdin="a b 1e308\nc d 1e308").rows
    assert [list(map(float, row.values()))[2:] for row in rows] == [[1e308, 5e307, 0.25]] * 2
