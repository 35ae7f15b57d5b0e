"""Attributes from tables and graphs, labels, and `--only`."""

import copy
import io
import pickle
from pathlib import Path

import igraph
import networkx as nx
import pandas as pd
import pytest

import commdetect
from commdetect import InputError, describe, read_graph, read_network
from commdetect.cli.screen_tables import show
from tests.graphs import BRIDGED_TRIANGLES, parsed

PEOPLE = pd.DataFrame(
    {"age": [20, 31, 42], "id": list("abd"), "name": ["Zoë", "Bo, Jr", "D"], "share": [0.5, 1.25, None]}
)
EXPECTED = {
    "a": {"age": 20, "name": "Zoë", "share": 0.5},
    "b": {"age": 31, "name": "Bo, Jr", "share": 1.25},
    "d": {"age": 42, "name": "D"},
}
READERS = {"graphml": nx.read_graphml, "gexf": nx.read_gexf}


@pytest.fixture(autouse=True)
def files(cli):
    Path("g.txt").write_text(BRIDGED_TRIANGLES)
    Path("p.csv").write_text("node,community\na,0\nb,0\nc,0\nd,1\ne,1\nf,1\n")
    PEOPLE.to_csv("n.csv", index=False)


def attributes(nodes, **options):
    return {node: data for node, data in read_graph("g.txt", nodes=nodes, **options).nodes(data=True) if data}


def workbook(path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"source": ["a"], "target": ["b"]}).to_excel(book, sheet_name="one", index=False)
        PEOPLE.to_excel(book, sheet_name="two", index=False)


SAVERS = {
    "n.csv": lambda path: PEOPLE.to_csv(
        path, index=False, sep=";", decimal=",", encoding="cp1252", lineterminator="\r\n"
    ),
    "n.tsv.gz": lambda path: PEOPLE.to_csv(path, index=False, sep="\t", na_rep="NA"),
    "n.txt": lambda path: Path(path).write_text("Our people\n\n" + PEOPLE.to_csv(index=False) + ",,,\n", "utf-16"),
    "n.json": lambda path: PEOPLE.to_json(path, orient="records"),
    "n.parquet": PEOPLE.to_parquet,
    "n.xlsx": workbook,
}


@pytest.mark.parametrize("name", SAVERS)
def test_a_node_table_reads_alike_however_it_was_saved(name):
    SAVERS[name](name)
    assert attributes(name) == EXPECTED


@pytest.mark.parametrize("table", [PEOPLE, PEOPLE.set_index("id"), EXPECTED])
def test_node_tables_from_python(table):
    assert attributes(table) == EXPECTED


def test_codes_stay_text_and_later_tables_win():
    Path("more.csv").write_text("node,zip,age,ok\na,02134,21,TRUE\nb,90210,,false\n")
    found = attributes(["n.csv", "more.csv"])
    assert [(found[node]["zip"], found[node]["age"], found[node]["ok"]) for node in "ab"] == [
        ("02134", 21, True),
        ("90210", 31, False),
    ]


def test_numbered_nodes_are_not_confused_with_other_numbers():
    Path("numbers.csv").write_text(",rank,id\n0,2,3\n1,3,1\n2,1,2\n")
    for table in "numbers.csv", pd.read_csv("numbers.csv", index_col=0):
        assert describe(nx.path_graph([1, 2, 3]), [{1}, {2}, {3}], nodes=table, by="rank")["rank"].tolist() == [3, 1, 2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("id,x\na,1\na,2\n", "'a' has two rows"), ("id,x\n9.a,1\n9.b,2\n", "strip_ids"), ("id\na\nb\n", "no attributes")],
)
def test_a_table_that_cannot_be_joined(text, cause):
    Path("bad.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        attributes("bad.csv")


def test_stripped_ids_join():
    Path("dressed.csv").write_text("protein,x\n9606.a,1\n9606.b,2\n")
    assert attributes("dressed.csv", strip_ids=True) == {"a": {"x": 1}, "b": {"x": 2}}


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gexf, nx.write_gml])
def test_attributes_pass_through_with_their_types(cli, write, kind):
    graph = nx.Graph()
    graph.add_node(
        "a", code="007", size=3, big=2**40 if write != nx.write_gml else 7, x=0.1 + 0.2, note='<"&>', community=9
    )
    graph.add_node("b", size=-1)
    graph.add_edge("a", "b", kind="friend", year=1999, weight=2.5)
    graph.add_edge("b", "c", weight=1.5)
    write(graph, name := write.__name__.replace("write_", "in."))
    cli("leiden", name, "-o", f"out.{kind}")
    found = READERS[kind](f"out.{kind}")
    graph.nodes["a"]["input_community"] = graph.nodes["a"].pop("community")

    def typed(data):
        return {key: (value, type(value)) for key, value in data.items() if key not in ("community", "label", "id")}

    assert all(typed(found.nodes[node]) == typed(graph.nodes[node]) for node in graph)
    assert all(typed(found.edges[edge]) == typed(graph.edges[edge]) for edge in graph.edges)
    assert cli("modularity", name, f"out.{kind}").rows[0]["communities"] == "1"


@pytest.mark.parametrize("kind", READERS)
def test_a_tables_columns_reach_the_edges_that_its_rows_became(cli, kind):
    rows = ["b,a,B,0.9,x,1", "a,b,A,0.9,x,1", "c,b,C,0.8,y,2", "c,b,C,0.7,z,2", "c,d,C,0.1,y,3", "a,a,A,1,x,4"]
    Path("e.csv").write_text("\n".join(["from,to,from_name,score,how,year", *rows]))
    cli(
        "leiden",
        "e.csv",
        "--min",
        "score=0.5",
        "--weight",
        "score",
        "--merge",
        "max",
        "--nodes",
        "n.csv",
        "--label",
        "name",
        "-o",
        f"o.{kind}",
    )
    found = READERS[kind](f"o.{kind}")
    assert {
        tuple(sorted(ends)): [data[key] for key in ("weight", "from_name", "how", "year")]
        for *ends, data in found.edges(data=True)
    } == {
        ("a", "b"): [0.9, "A", "x", 1],
        ("b", "c"): [0.8, "C", "y; z", 2],
    }
    assert 'source="c" target="b"' in Path(f"o.{kind}").read_text()
    assert dict(found.nodes(data="label")) == {"a": "Zoë", "b": "Bo, Jr", "c": "c"}


def test_labels_name_nodes_in_pictures_summaries_and_an_extra_column(cli):
    labelled = "g.txt", "--nodes", "n.csv", "--label", "name"
    assert cli("leiden", *labelled, "--plot", "p.svg").rows[0] == {"node": "a", "community": "0", "name": "Zoë"}
    assert ">Zoë<" in Path("p.svg").read_text()
    scored = cli("betweenness", *labelled, "--top", 1)
    assert "c - D" in scored.stderr and scored.rows[0]["target_name"] == "D"
    assert "'age'" in cli("metrics", "g.txt", "--nodes", "n.csv", "--label", "nope", status=1).stderr


def test_only_keeps_communities_and_their_numbers(cli):
    assert cli("metrics", "g.txt", "--only", "p.csv:1").rows[0]["nodes"] == "3"
    (row,) = cli("describe", "g.txt", "p.csv", "--only", "p.csv:1").rows
    assert (row["leaders"], row["label"]) == ("d; e; f", "1")
    Path("s.gmt").write_text("GO:1\t\ta\tb\nx, y\t\tc\td\tq\n")
    assert [cli("metrics", "g.txt", "--only", only).rows[0]["nodes"] for only in ("s.gmt:GO:1", "s.gmt:x, y")] == [
        "2",
        "2",
    ]
    assert "'0', '1'" in cli("metrics", "g.txt", "--only", "p.csv:2", status=1).stderr
    assert "--only" in cli("metrics", "g.txt", "--only", "p.csv", status=2).stderr
    for path in "p.csv", "n.csv":
        assert (
            "also an input"
            in cli("leiden", "g.txt", "--only", "p.csv:0", "--nodes", "n.csv", "-o", path, status=1).stderr
        )
    graph = parsed(BRIDGED_TRIANGLES)
    partition = commdetect.leiden(graph)
    assert describe(graph, partition, only=(partition, [1])).leaders.tolist() == ["d; e; f"]


def test_attributes_survive_pickling_and_come_from_igraph_too():
    nx.write_gml(nx.karate_club_graph(), "k.gml")
    network = read_network("k.gml")
    for each in (
        pickle.loads(pickle.dumps(network)),
        copy.deepcopy(network),
        igraph.Graph.from_networkx(nx.karate_club_graph()),
    ):
        assert set(describe(each, commdetect.leiden(each), by="club").club) == {"Mr. Hi", "Officer"}


def test_a_terminal_shows_a_line_for_each_community(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    show(commdetect.leiden(nx.les_miserables_graph()), screen := io.StringIO())
    lines = screen.getvalue().splitlines()
    assert len(lines) == 2 + 6 + 1 and max(map(len, lines)) <= 60 and any("Valjean; " in line for line in lines)


def test_a_wide_table_keeps_its_last_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    graph = nx.ring_of_cliques(50, 4)
    show(
        commdetect.metrics.table(graph, partition=commdetect.leiden(graph, objective="cpm"), per_community=True),
        screen := io.StringIO(),
    )
    assert "conductance" in screen.getvalue() and "of 50 rows" in screen.getvalue()


def test_a_batch_makes_one_table(cli):
    Path("h.txt").write_text("a b\n")
    done = cli("metrics", "g.txt", "missing.txt", "h.txt", status=1)
    assert [(row["graph"], row["nodes"]) for row in done.rows] == [
        ("g.txt", "6"),
        ("h.txt", "2"),
    ] and "missing" in done.stderr
    assert [row["graph"] for row in cli("modularity", "g.txt", "g.txt", "p.csv").rows] == ["g.txt"] * 2
    for arguments in ["leiden"], ["betweenness", "--plot", "b.png"]:
        assert "--output-dir" in cli(*arguments, "g.txt", "h.txt", status=2).stderr


def test_a_stability_file_rates_each_community(cli):
    cli("leiden", "g.txt", "--trials", 3, "--stability", "s.csv", "-o", "found.csv")
    assert [
        row["stability"] for row in cli("describe", "g.txt", "found.csv", "--nodes", "s.csv", "--by", "stability").rows
    ] == ["1.0"] * 2
