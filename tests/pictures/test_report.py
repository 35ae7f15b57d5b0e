import html
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from commdetect import __version__
from tests.graphs import SAMPLES

MARKUP = "</script><img src=x onerror=document.title=1>"
GRAPH = f"Zoë\tb\nb\t{MARKUP}\nZoë\t{MARKUP}\nb\td\nd\te\ne\t{{{{7*7}}}}\nd\t{{{{7*7}}}}\nlone\tlone\nlorn\tlorn\n"
BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)

# A page that uses the report in a frame, as a reader would, and then replaces itself with what it saw.
READER = """<!DOCTYPE html><meta charset="utf-8"><iframe src="study.html" width="1200" onload="read(this)"></iframe>
<script>
function read(frame) {
  const page = frame.contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
  const find = (query) => {
    const box = page.getElementById("search");
    box.value = query;
    box.dispatchEvent(new Event("input"));
    return {
      rows: all("#hits tbody tr").map((row) => [...row.cells].map((cell) => cell.textContent)),
      groups: all(".group").filter((group) => !group.hidden).length,
      rings: all(".rings").map((path) => path.getAttribute("d").split("M").length - 1),
    };
  };
  const seen = Object.fromEntries(["ZOE", "<img", "lorn", "absent", ""].map((query) => [query, find(query)]));
  find("ZOE");
  all("#hits button")[0].click();
  seen.opened = all(".method[open] .group[open] .names").map((names) => names.textContent.split("\\n"));
  seen.box = page.getElementById("search").checkVisibility();
  seen.title = page.title;
  seen.pictures = all("img").map((image) => image.naturalWidth > 0);
  seen.loaded = frame.contentWindow.performance.getEntriesByType("resource").map((entry) => entry.name);
  document.body.textContent = JSON.stringify(seen);
}
</script>"""


@pytest.fixture
def report(cli):
    def run(*arguments, stdin=None):
        cli("compare", *arguments, "--report", "study.html", stdin=stdin)
        return Path("study.html").read_text("utf-8")

    return run


def section(page, name):
    return re.search(f'<section id="{name}">(.*?)</section>', page, re.DOTALL)[1]


def cells(page, name):
    return re.findall("<td[^>]*>([^<]+)</td>", section(page, name))


@pytest.mark.skipif(BROWSER is None, reason="no browser: install Chromium to test the report in one")
def test_in_a_browser(report, tmp_path):
    report("-", "--methods", "aeb-cd,leiden", stdin=GRAPH)
    Path("reader.html").write_text(READER, "utf-8")
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
        *("--disable-component-update", "--disable-sync", f"--user-data-dir={tmp_path / 'profile'}"),
        *("--allow-file-access-from-files", "--dump-dom"),
        *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
    ]
    command = [BROWSER, *flags, (tmp_path / "reader.html").as_uri()]
    page = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    seen = json.loads(html.unescape(re.search("<body>(.*)</body>", page, re.DOTALL)[1]))
    assert seen == {
        "ZOE": {"rows": [["Zoë", "0", "0"]], "groups": 2, "rings": [1, 1]},
        "<img": {"rows": [[MARKUP, "0", "0"]], "groups": 2, "rings": [1, 1]},
        "lorn": {"rows": [["lorn", "5", "3"]], "groups": 2, "rings": [1, 1]},
        "absent": {"rows": [], "groups": 0, "rings": [0, 0]},
        "": {"rows": [], "groups": 6, "rings": [0, 0]},
        "opened": [[MARKUP, "Zoë"]],
        "box": True,
        "title": "Communities in standard input",
        "pictures": [True, True],
        "loaded": [],
    }


def test_names_stay_text_and_nothing_is_fetched(report):
    page = report("-", stdin=GRAPH)
    assert MARKUP not in page
    assert html.escape(MARKUP) in page
    assert "{{7*7}}" in page
    assert all(target.startswith(("data:", "#")) for target in re.findall('(?:src|href)="([^"]*)', page))
    assert not re.search(r"https?:|url\(|@import", page)


def test_the_tables_hold_the_results(cli, report):
    arguments = SAMPLES / "karate.tsv", "--methods", "girvan-newman,aeb-cd,leiden"
    rows = cli("compare", *arguments, "--agreement", "pairs.json", "--shapes", "shapes.json").rows
    page = report(*arguments)
    expected = [float(value) for row in rows for column, value in row.items() if column != "method"]
    assert list(map(float, cells(page, "comparison"))) == pytest.approx(expected, abs=1e-4)
    pairs, shapes = (json.loads(Path(name).read_text()) for name in ("pairs.json", "shapes.json"))
    assert cells(page, "agreement") == [f"{pair[score]:.3f}" for score in ("nmi", "ari") for pair in pairs]
    assert sum(map(int, cells(page, "shapes"))) == sum(row["count"] for row in shapes)
    assert section(page, "pictures").count("<img") == 3


def test_the_command_makes_the_same_page_again_and_names_no_folder(cli, report, tmp_path):
    shutil.copy(SAMPLES / "les_miserables.tsv", "my graph.tsv")
    cli("louvain", "my graph.tsv", "-o", "given.csv")
    options = "--methods", "leiden", "--weight", "weight", "--min", "weight=1", "--header", "--seed", 3, "--threads", 1
    page = report(tmp_path / "my graph.tsv", "--partition", tmp_path / "given.csv", *options)
    assert tmp_path.name not in page
    assert f"commdetect {__version__}" in page
    Path("study.html").unlink()
    cli(*shlex.split(html.unescape(re.search("<pre>(.*)</pre>", page)[1]))[1:])
    assert Path("study.html").read_text("utf-8") == page


@pytest.mark.filterwarnings("error")
def test_without_edges(report):
    assert "1 singleton" in report("-", stdin="a a\n")


def test_a_large_network_lists_every_member(report):
    graph = "".join(f"n{node} n{node + 1}\n" for node in range(0, 7000, 2))
    lists = re.findall('<div class="names">(.*?)</div>', report("-", "--methods", "leiden", stdin=graph), re.DOTALL)
    assert sorted(" ".join(lists).split()) == sorted(graph.split())
