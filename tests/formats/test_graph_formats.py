import datetime
import io
import json
import re

import igraph
import networkx as nx
import openpyxl
import pytest
import scipy.io

from commdetect import InputError, read_network
from tests.graphs import random_graph, with_values

MARKET = "%%MatrixMarket matrix "
GRAPHML = '<graphml><key id="w" for="edge" attr.name="weight"><default>4</default></key><graph>{}</graph></graphml>'
WEIGHT = {"weight": "weight"}


@pytest.mark.parametrize(
    ("name", "text", "options", "graph"),
    [
        ("g.sif", "a pp b c\nd\n", {}, "a~b; a~c; d"),
        ("g.sif", "New York\tinteracts with\tb\nSan Jose\n", {}, "New York~b; San Jose"),
        ("g.sif", "source\tinteraction\ttarget\na\tpp\tb\n", {}, "a~b"),
        ("g.sif", "a,1 pp b,1\n", {}, "a,1~b,1"),
        ("g.adjlist", "# note\nC# Java Go\nJava\nz\n", {}, "C#~Go; C#~Java; z"),
        ("g.adjlist", "a: b c\nb:\n", {}, "a~b; a~c"),
        ("g.adjlist", "a: b, c\nb: c\n", {}, "a~b; a~c; b~c"),
        ("g.adjlist", "a,b,,c\nb,c\n", {}, "a~b; a~c; b~c"),
        ("g.adjlist", "#a b\nc #a\n", {}, "#a~b; #a~c"),
        ("g.graph", "% note\n4 1\n3\n\n1\n\n", {}, "1~3; 2; 4"),
        ("g.graph", "3 1\n2\n1\n", {}, "1~2; 3"),
        ("g.metis", "2 1 011 2\n7 7 2 5\n7 7 1 5\n", WEIGHT, "1~2=5"),
        ("g.mtx", MARKET + "coordinate real symmetric\n% x\n3 3 1\n2 1 1e-05\n", WEIGHT, "1~2=1e-05; 3"),
        ("g.mtx", MARKET + "array integer general\n2 2\n0\n3\n3\n0\n", {"weight": 3}, "1~2=3"),
        ("g.mtx", MARKET + "array real symmetric\n3 3\n0\n0\n2\n0\n5\n0\n", WEIGHT, "1~3=2; 2~3=5"),
        ("g.mtx", "%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n", {}, "1~2; 2~3"),
        ("g.mtx", "% 3 3 2\n0 1\n1 2\n", {}, "0~1; 1~2"),
        (
            "g.net",
            '*Vertices 3\n1 "a b" 0.1 0.2\n2 c\n3 "d"\n*Arcs\n1 2 2.5\n*Edges\n2 3 c Red\n',
            WEIGHT,
            "a b~c=2.5; c~d=1",
        ),
        ("g.net", '*vertices 3\n1 "x"\n2 "x"\n3 "y"\n*edgeslist\n1 2 3\n', {}, "1~2; 1~3"),
        ("g.txt", "*Network n\n*Vertices 3\n*Matrix\n0 2 0\n2 0 0\n0 0 0\n", WEIGHT, "1~2=2; 3"),
        ("g.net", "*Vertices 3 1\n*Matrix\n1 1\n*Partition p\n*Vertices 3\n1\n1\n2\n", {}, "1~2; 1~3"),
        ("g.net", "a b\n", {}, "a~b"),
        ("g.gml", "graph[node[id 5]node[id 7]edge[source 5 target 7 w 1e-05]]", {"weight": "w"}, "5~7=1e-05"),
        (
            "g.gml",
            'graph [ # note\n node [ id 0 label "A&amp;B [x]" graphics [ id 9 ] ] node [ id 1 label "R&D&#233;" ]'
            "\n edge [ source 0 target 1 ] edge [ source 1 target 0 ] ]",
            {},
            "A&B [x]~R&Dé",
        ),
        ("g.gml", 'graph [ node [ id 0 label "x" ] node [ id 1 label "x" ] ]', {}, "0; 1"),
        ("g.xml", GRAPHML.format('<node id="a"/><edge source="a" target="b"/><node id="b"/>'), WEIGHT, "a~b=4"),
        (
            "g.graphml",
            GRAPHML.format('<node id="n0"><data key="g"><y:NodeLabel>a</y:NodeLabel></data></node>'),
            {},
            "a",
        ),
        (
            "g.graphml",
            b'<?xml version="1.0" encoding="ISO-8859-2"?><graphml><graph><node id="\xa3"/></graph></graphml>',
            {},
            "Ł",
        ),
        (
            "g.gexf",
            '<gexf><graph><nodes><node id="0" label="a"/><node id="1" label="b"/><node id="2" label="c"/></nodes>'
            '<edges><edge source="0" target="1"/><edge source="1" target="2" weight="2"/></edges></graph></gexf>',
            WEIGHT,
            "a~b=1; b~c=2",
        ),
        ("g.json", '[{"from": 1, "to": "007", "w": 0.1}]', {"weight": "w"}, "007~1=0.1"),
        ("g.json", '{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 0, "target": 1}]}', {}, "a~b"),
    ],
)
def test_reads(drawn, name, text, options, graph):
    assert drawn(text, name, **options) == graph


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("g.sif", "a pp b\nb c\n", {}, "g.sif:2: a SIF row"),
        ("g.graph", "1 2\n2 3\n3 1\n", {}, "--input-format edgelist"),
        ("g.graph", "3 2\n2\n1 4\n", {}, "g.graph:3: expected a node's number from 1 to 3, not '4'"),
        ("g.graph", "3 3\n2 3\n", {}, "cut short"),
        ("g.mtx", MARKET + "coordinate pattern general\n2 3 1\n1 1\n", {}, "2 by 3"),
        ("g.mtx", MARKET + "coordinate pattern general\n3 3 2\n1 2\n", {}, "declares 2 entries but has 1"),
        ("g.mtx", MARKET + "coordinate pattern general\n3 3 1\n1 2\n", WEIGHT, "has no column 'weight'"),
        ("g.net", "*Vertices 2\n*Edges\n1 3\n", {}, "g.net:3: expected a vertex's number"),
        ("g.gml", "graph [\nnode [ id 0 ]\nnode [ id 1", {}, "g.gml:3: this list is never closed"),
        ("g.gml", "graph [\nnode [ id 0 ]\nnode [ id 0 ] ]", {}, "g.gml:3: two nodes have the id"),
        ("g.gml", "graph [\nedge [ source 0 target 1 w -1 ] ]", {"weight": "w"}, "g.gml:2: column w has '-1'"),
        ("g.gml", "graph [ node [ id 0 ] ]", {"delimiter": ","}, "no use for --delimiter"),
        ("g.graphml", "<graphml>\n<graph>", {}, "g.graphml:2: is not sound XML"),
        ("g.graphml", "<graphml><graph/><graph/></graphml>", {}, "second graph"),
        ("g.graphml", GRAPHML.format("<hyperedge/>"), {}, "hyperedge"),
        ("g.graphml", '<!DOCTYPE g [<!ENTITY a "aa">]><graphml>&a;</graphml>', {}, "entities"),
        ("g.gexf", '<!DOCTYPE g [<!ENTITY a SYSTEM "other.txt">]><gexf>&a;</gexf>', {}, "entities"),
        ("g.json", '{"communities": [["a"]]}', {}, "no list of edges"),
        ("g.json", "[" * 100_000, {}, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_refuses(read, name, text, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(text, name, **options)


def write_with_igraph(graph, path):
    copy = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    copy.write(str(path), format=path.suffix[1:])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("g.gml", nx.write_gml),
        ("g.graphml", nx.write_graphml),
        ("g.gexf", nx.write_gexf),
        ("g.net", nx.write_pajek),
        ("g.json", lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph, edges="links")))),
        ("g.cyjs", lambda graph, path: path.write_text(json.dumps(nx.cytoscape_data(graph)))),
        ("g.csv", lambda graph, path: nx.to_pandas_adjacency(graph).to_csv(path)),
        ("g.xlsx", lambda graph, path: nx.to_pandas_adjacency(graph).to_excel(path)),
        ("g.gml", write_with_igraph),
        ("g.graphml", write_with_igraph),
    ],
)
def test_names_and_weights_survive_other_programs(tmp_path, name, write):
    graph = nx.relabel_nodes(with_values(random_graph(4), "weight", [1e-05, 0.1, 2.0, 35.5]), "node é {}".format)
    if write is write_with_igraph:
        graph = nx.relabel_nodes(graph, lambda node: node.replace("é", "e"))
    write(graph, tmp_path / name)
    assert nx.utils.graphs_equal(read_network(tmp_path / name, weight="weight").to_networkx(), graph)


@pytest.mark.parametrize("dense", [False, True])
def test_matrix_market_from_scipy(tmp_path, dense):
    graph = with_values(random_graph(5), "weight", [0.5, 3.0])
    matrix = nx.to_scipy_sparse_array(graph)
    scipy.io.mmwrite(tmp_path / "g.mtx", matrix.toarray() if dense else matrix)
    found = read_network(tmp_path / "g.mtx", weight="weight").to_networkx()
    assert nx.utils.graphs_equal(found, nx.relabel_nodes(graph, lambda node: str(node + 1)))


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def test_workbooks(drawn, read, caplog):
    edges = [["A title"], [], [None, "From", "To", "w"], [None, " a ", 7.0, 0.5], [None, "#b", "two\tparts", 2]]
    book = workbook(Notes=[["read me"]], Nodes=[["id", "size"], ["a", 1]], Edges=edges)
    assert drawn(book, "g.xlsx", weight="w") == "#b~two\tparts=2; 7~a=0.5"
    assert "read the sheet 'Edges' and not 'Nodes'" in caplog.text
    assert drawn(workbook(One=[["#node1", "node2"], ["a", "b"], ["#c", "a"], ["# note"]])) == "#c~a; a~b"
    read(workbook(One=[["TP53", datetime.datetime(2024, 9, 2)]]))
    assert "SEPT2" in caplog.text
    with pytest.raises(InputError, match=r"g\.xlsx:3: column 3"):
        read(workbook(One=[["a", "b", 1, "two\nlines"], [], ["b", "c", "#DIV/0!"]]), "g.xlsx", weight=3)


def test_pajek_labels_as_igraph_escapes_them(drawn):
    assert drawn('*Vertices 2\n1 "5&#34; disk"\n2 "R&D"\n*Edges\n1 2\n') == '5" disk~R&D'


def test_a_stray_tab_does_not_decide_how_sif_is_split(drawn):
    assert drawn("a pp b\t\nb pp c\n", "g.sif") == "a~b; b~c"


def test_pajek_as_infomap_writes_it(drawn):
    assert drawn('# a note\n*Vertices 2\n1 "a"\n2 "b"\n*Links\n1 2 0.5\n', weight="weight") == "a~b=0.5"


def test_an_uncalculated_formula_is_not_taken_for_an_empty_cell(tmp_path):
    book = openpyxl.Workbook()
    for row in ["a", "b"], ["c", "=A1"]:
        book.active.append(row)
    book.save(tmp_path / "g.xlsx")
    with pytest.raises(InputError, match=r"g\.xlsx:2: cell B2 holds a formula"):
        read_network(tmp_path / "g.xlsx")
