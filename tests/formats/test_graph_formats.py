import datetime
import io
import json
import re

import igraph
import networkx as nx
import openpyxl
import pandas as pd
import pytest
import scipy.io

from commdetect import InputError, read_network
from commdetect.formats.read.networks import read_listing
from commdetect.formats.read.settings import Settings
from tests.graphs import random_graph, with_values

MARKET = "%%MatrixMarket matrix "
GRAPHML = '<graphml><key id="w" for="edge" attr.name="weight"><default>4</default></key><graph>{}</graph></graphml>'
WEIGHT = {"weight": "weight"}
TWO_NETWORKS = "*Network old\n*Vertices 2\n*Edges\n1 2\n*Network new\n*Vertices 3\n*Edges\n1 3\n"
TWO_RELATIONS = '*Vertices 3\n*Arcs :1 "likes"\n1 2\n*Arcs :2 "hates"\n2 3\n'
TWO_LEVELS = "DL\nN=2 NM=2\nFORMAT = FULLMATRIX DIAGONAL PRESENT\nLEVEL LABELS:\nA\nB\nDATA:\n0 0\n0 0\n0 1\n1 0\n"
OVER_TIME = (
    '<gexf><graph><attributes class="edge"><attribute id="weight" title="Weight" type="double"/></attributes><edges>'
    '<edge source="b" target="c" weight="4"/><edge source="a" target="b"><attvalues>'
    '<attvalue for="weight" value="9"/><attvalue for="weight" value="2"/></attvalues></edge></edges></graph></gexf>'
)
CX2 = json.dumps(
    [
        {"CXVersion": "2.0", "hasFragments": True},
        {"attributeDeclarations": [{"nodes": {"name": {"a": "n"}}, "edges": {"score": {"d": "double", "v": 2}}}]},
        {"nodes": [{"id": number, "v": {"n": name}} for number, name in enumerate("abc")]},
        {"edges": [{"id": 0, "s": 0, "t": 1}]},
        {"edges": [{"id": 1, "s": 1, "t": 2, "v": {"score": 0.5}}]},
    ]
)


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
        ("g.mtx", MARKET + "coordinate real general\n3 3 2\n1 2 5\n2 3 0\n", {}, "1~2; 3"),
        ("g.mtx", MARKET[1:] + "coordinate pattern symmetric\n3 3 1\n2 1\n", {}, "1~2; 3"),
        ("g.mtx", MARKET + "coordinate pattern general\n1 2 1\n1 1\n", {"bipartite": True}, "L1~R1; R2"),
        ("g.txt", '*Vertices\n#id name flow\n0 "a" 0.5\n7 "b" 0.5\n*Edges\n0 7 1\n', {}, "a~b"),
        ("g.txt", "# made today\n*Links\n0 5 2\n", WEIGHT, "0~5=2"),
        ("g.net", "*Vertices 3\n*Bipartite 3\n1 3\n", WEIGHT, "1~3=1; 2"),
        ("g.net", "*Vertices 2\n1 New York 0.1 0.2 ic Red\n2 New Haven\n*Edges\n1 2\n", {}, "New Haven~New York"),
        ("g.net", "*Vertices 2\n1 Apollo 11\n2 Apollo 12\n*Edges\n1 2\n", {}, "Apollo 11~Apollo 12"),
        ("g.net", "*Vertices 2\n1 a 1\n2 b c 1\n*Edges\n1 2\n", {}, "a~b c"),
        ("g.paj", "*Partition p\n*Vertices 2\n1\n1\n*Network n\n*Vertices 2\n*Edges\n1 2\n", {}, "1~2"),
        ("g.paj", TWO_NETWORKS, {"part": "new"}, "1~3; 2"),
        ("g.net", TWO_RELATIONS, {"part": "hates"}, "2~3; 1"),
        ("g.net", TWO_RELATIONS, {"part": "all"}, "1~2; 2~3"),
        ("g.txt", "DL N = 3\nData:\n0 2 0 2\n0 0 0 0 0\n", WEIGHT, "1~2=2; 3"),
        ("g.dl", 'dl n=3 format=lowerhalf diagonal absent\nlabels:\n"a a",b,c\ndata:\n1\n0,1\n', {}, "a a~b; b~c"),
        ("g.dl", "dl n=2 format=uh\nlabels embedded\ndata:\na b\na 0 4\nb 0\n", WEIGHT, "a~b=4"),
        (
            "g.dl",
            "dl n=3\nformat=edgelist1\nlabels:\nAl Bo, Cy, Di\ndata:\n1 2 0.5\n2 3\n",
            WEIGHT,
            "Al Bo~Cy=0.5; Cy~Di=1",
        ),
        ("g.dl", "DL n=4\nformat = nodelist1\nlabels embedded:\ndata:\na b c\nd\n", {}, "a~b; a~c; d"),
        ("g.dl", "dl nr=1, nc=2\nrow labels:\na\ncolumn labels:\nx y\ndata:\n0 1\n", {}, "a~y; x"),
        ("g.dl", "dl nr=1 nc=2 format=edgelist2\ndata:\n1 1\n", {}, "L1~R1; R2"),
        ("g.dl", TWO_LEVELS, {"part": "B"}, "1~2"),
        ("g.dl", "dl n=3 nm=2 format=el1\ndata:\n1 2\n!\n2 3\n", {"part": "2"}, "2~3; 1"),
        ("g.json", '[["a", "b", 2], ["b", "c", {"weight": 3}]]', WEIGHT, "a~b=2; b~c=3"),
        ("g.json", '[{"x": "a", "kind": "k", "y": "b"}]', {"columns": "x,y"}, "a~b"),
        ("g.json", '{"edges": [{"start": 7, "end": 8, "source": 1, "target": 2}]}', {}, "1~2"),
        ("g.json", '{"nodes": [{"id": "1"}, {"id": "2"}], "links": [{"source": 0, "target": 1}]}', {}, "1~2"),
        ("g.json", '{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": "b", "target": "a"}]}', {}, "a~b"),
        ("g.json", '{"graph": {"nodes": {"a": {}, "z": {}}, "edges": [{"source": "a", "target": "a"}]}}', {}, "a; z"),
        (
            "g.json",
            '{"attributes": {}, "nodes": [{"key": "1", "attributes": {"label": "a"}}, {"key": "2", "attributes": '
            '{"label": "b"}}], "edges": [{"key": "0", "source": "1", "target": "2", "attributes": {"weight": 2}}]}',
            WEIGHT,
            "a~b=2",
        ),
        (
            "g.json",
            '{"network": {"items": [{"id": 1, "label": "a"}, {"id": 2, "label": "b"}], '
            '"links": [{"source_id": 1, "target_id": 2, "strength": 3}]}}',
            {"weight": "strength"},
            "a~b=3",
        ),
        (
            "g.json",
            '[{"data": {"id": "a"}}, {"data": {"id": "b"}}, {"data": {"id": "e", "source": "a", "target": "b"}}]',
            {},
            "a~b",
        ),
        ("g.cx2", CX2, {"weight": "score"}, "a~b=2; b~c=0.5"),
        ("g.gexf", OVER_TIME, WEIGHT | {"merge": "sum"}, "a~b=11; b~c=4"),
        ("g.gexf", OVER_TIME, {}, "a~b; b~c"),
        (
            "g.graphml",
            "<!DOCTYPE graphml [<!ELEMENT a (b)>]><graphml><!-- <node id='x'/> --><?pi <node>?><graph>"
            "<node id = 'a&amp;&#233;'><data key='label'><![CDATA[<a>&amp;]]></data></node>"
            '<node id=">"><graph><node id="c"><data key="label">c<!-- x --></data></node></graph>'
            '<data key="label">\n  b\n</data></node><edge source="a&#38;é" target="&gt;" /></graph></graphml>',
            {},
            "<a>&amp;~b; c",
        ),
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
        ("g.graphml", "<graphml>" + " " * 5000 + "<graph>\n</node></graphml>", {}, "g.graphml:2: is not sound XML"),
        ("g.graphml", "<graphml>" + " " * 5000 + '<graph><node id="&a;"/></graph></graphml>', {}, "entities"),
        ("g.graphml", "<graphml><graph/><graph/></graphml>", {}, "more than one graph"),
        ("g.graphml", GRAPHML.format("<hyperedge/>"), {}, "hyperedge"),
        ("g.graphml", '<!DOCTYPE g [<!ENTITY a "aa">]><graphml>&a;</graphml>', {}, "entities"),
        ("g.gexf", '<!DOCTYPE g [<!ENTITY a SYSTEM "other.txt">]><gexf>&a;</gexf>', {}, "entities"),
        ("g.json", '{"communities": [["a"]]}', {}, "no list of edges"),
        ("g.json", '{"nodes": [{"id": "a"}], "links": [{"source": "x", "target": "y"}]}', {}, "no node has such an id"),
        ("g.json", "[[0, 1, 1], [1, 0, 0], [1, 0, 0]]", {}, "no list of edges"),
        ("g.json", '[{"numberVerification": []}, {"nodes": []}]', {}, "CX version 1"),
        ("g.gexf", OVER_TIME, WEIGHT, "--merge"),
        ("g.paj", TWO_NETWORKS, {}, "more than one network ('old', 'new'); choose one with --part"),
        ("g.net", TWO_RELATIONS, {}, "'likes', 'hates', 'all'"),
        ("g.net", "*Vertices 2\n*States\n1 1\n*Links\n", {}, "'*states', which is not read"),
        ("g.txt", "*Vertices 3\n1\n1\n2\n", {}, "as a partition would"),
        ("g.dl", TWO_LEVELS, {}, "more than one matrix ('A', 'B')"),
        ("g.dl", "dl n=90000\ndata:\n0 1\n", {}, "and has 2"),
        ("g.txt", "a b\n", {"part": "x"}, "has no table 'x'"),
        ("g.gml", "graph [ node [ id 0 ] ]", {"header": True}, "no use for --header"),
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
        ("g.json", lambda graph, path: path.write_text(json.dumps(nx.adjacency_data(graph)))),
        ("g.parquet", lambda graph, path: nx.to_pandas_edgelist(graph).to_parquet(path)),
        ("g.parquet", lambda graph, path: nx.to_pandas_adjacency(graph).to_parquet(path)),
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
    assert drawn(workbook(One=[["a", "b"], ["c", "#N/A"], ["#REF!", "a"]])) == "a~b; c"
    years = workbook(Old=[["a", "b"]], New=[["c", "d"]])
    assert drawn(years, part="New") == "c~d"
    with pytest.raises(InputError, match=r"more than one sheet \('Old', 'New'\); choose one with --part"):
        read(years)
    read(workbook(One=[["TP53", "MDM2"], ["TP53", datetime.datetime(2024, 9, 2)]]))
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


def test_a_formula_that_xlsxwriter_left_at_zero(tmp_path):
    pd.DataFrame({"source": ["a"], "target": ["b"], "w": ["=2*3"]}).to_excel(tmp_path / "g.xlsx", engine="xlsxwriter")
    with pytest.raises(InputError, match="cell D2 holds a formula"):
        read_network(tmp_path / "g.xlsx")


@pytest.mark.parametrize(
    ("name", "text", "format"),
    [
        ("g.txt", "*Node data\nID age\n1 30\n*Tie data\nfrom to\n1 2\n", "VNA"),
        ("g.nnf", "net\nnet a pp b\n", "NNF"),
        ("g.txt", "# made today\nDigraph G {\na -> b;\n}\n", "DOT"),
        ("g.txt", "c flows\np max 3 2\nn 1 s\na 1 2 5\n", "DIMACS"),
        ("g.txt", "<NUMBER OF ZONES> 24\n<END OF METADATA>\n1 2 5 ;\n", "TNTP"),
        ("g.txt", "1 First\n2 Second\n#\n1 2\n", "TGF"),
        ("g.txt", "# a\nb 1\nc 2\n# b\nc\n", "LGL"),
        ("g.txt", "(mclheader\nmcltype matrix\n)\n", "MCL"),
        ("g.txt", b"\xe2\x9b\xbe gt\1\0", "graph-tool"),
        ("g.txt", b"\x80\x04\x95\0", "pickle"),
        ("g.txt", b"edges.tsv".ljust(257, b"\0") + b"ustar\0", "unpack it"),
        ("g.txt", '1:1 0.5 "a" 1\n1:2 0.5 "b" 2\n', "groups of nodes"),
    ],
)
def test_formats_that_are_not_read_are_named(read, name, text, format):
    with pytest.raises(InputError, match=format):
        read(text, name)


@pytest.mark.parametrize(
    ("name", "write", "types"),
    [
        ("g.graphml", nx.write_graphml, ["long", "string", "double"]),
        ("g.gexf", nx.write_gexf, ["long", "string", "double"]),
        (
            "g.json",
            lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph))),
            ["long", "string", "double"],
        ),
        ("g.gml", nx.write_gml, [None] * 3),
    ],
)
def test_attributes_stay_within_reach(tmp_path, name, write, types):
    graph = nx.Graph([("a", "b", {"km": 0.5}), ("b", "c", {})])
    graph.add_nodes_from([("a", {"age": 7, "code": "007"}), ("c", {"code": "x&y"})])
    write(graph, tmp_path / name)
    listing, _ = read_listing(tmp_path / name, Settings())
    nodes, edges = listing.node_columns, listing.columns
    assert [listing.names[node] for node in listing.declared] == ["a", "b", "c"]
    assert [nodes.by_title()[title]().texts() for title in ("age", "code")] == [["7", "", ""], ["007", "", "x&y"]]
    assert edges.by_title()["km"]().texts() == ["0.5", ""]
    assert [nodes.types.get("age"), nodes.types.get("code"), edges.types.get("km")] == types
