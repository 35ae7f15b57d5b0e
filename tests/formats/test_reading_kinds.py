"""Directions, sides and signs, from files and Python values and back to files."""

import json
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pytest

from commdetect import InputError, Network, UsageError, as_network, read_network

pytestmark = pytest.mark.usefixtures("cli")  # for its empty folder

ARCS = nx.DiGraph([("a", "b"), ("b", "a"), ("c", "b")])
WRITERS = {
    "g.graphml": nx.write_graphml,
    "g.gexf": nx.write_gexf,
    "g.gml": nx.write_gml,
    "g.net": nx.write_pajek,
    "g.json": lambda graph, path: Path(path).write_text(json.dumps(nx.node_link_data(graph, edges="links"))),
}
TEXTS = {
    "konect.tsv": "% asym unweighted\na b\nb a\nc b\n",
    "snap.txt": "# Directed graph: g.txt\n# FromNodeId\tToNodeId\na\tb\nb\ta\nc\tb\n",
    "gephi.csv": "Source,Target,Id,Label,Type\na,b,0,,Undirected\nc,b,1,,Directed\n",
    "matrix.csv": ",a,b,c\na,0,1,0\nb,1,0,0\nc,0,1,0\n",
    "mixed.net": '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Arcs\n3 2\n*Edges\n1 2\n',
}


def arcs_in(network):
    assert network.directed
    return set(network.to_networkx().edges)


@pytest.mark.parametrize("name", [*WRITERS, *TEXTS])
def test_declared_directions_are_kept_on_request_and_never_dropped_in_silence(name, caplog):
    WRITERS[name](ARCS, name) if name in WRITERS else Path(name).write_text(TEXTS[name])
    assert arcs_in(read_network(name, directed=True)) == set(ARCS.edges)
    assert read_network(name, directed=False).edge_count == 2 and not caplog.text
    assert not read_network(name).directed
    assert "1 one-way arc" in caplog.text and "--directed" in caplog.text and "--undirected" in caplog.text


@pytest.mark.parametrize("name", WRITERS)
def test_no_warning_without_one_way_arcs(name, caplog):
    for graph in nx.Graph(ARCS), nx.Graph(ARCS).to_directed():
        WRITERS[name](graph, name)
        assert read_network(name).edge_count == 2 and not caplog.text


def test_an_edge_that_is_declared_undirected_is_an_arc_each_way():
    both = set(nx.Graph(ARCS).to_directed().edges)
    nx.write_graphml(with_weights := nx.Graph([("a", "b", {"w": 2}), ("b", "c", {"w": 3})]), "g.graphml")
    for graph in "g.graphml", with_weights, as_network(with_weights, weight="w"):
        network = as_network(graph, weight="w", directed=True)
        assert arcs_in(network) == both and network.weights.tolist() == [2, 2, 3, 3]
    Path("g.mtx").write_text("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n")
    assert arcs_in(read_network("g.mtx", directed=True)) == {("1", "2"), ("2", "1")}


def test_opposite_arcs_have_values_of_their_own_and_only_repeats_merge(cli):
    rows = "a b 1\nb a 5\na b 2\n"
    assert "listed 2 times" in cli("metrics", "-", "--directed", "--weight", 3, stdin=rows, status=1).stderr
    Path("g.txt").write_text(rows)
    network = read_network("g.txt", directed=True, weight=3, merge="sum")
    assert network.weights.tolist() == [3, 5] and network.undirected().weights.tolist() == [8]
    assert read_network("g.txt", directed=True, count=True).weights.tolist() == [2, 1]
    assert as_network(network, directed=False, merge="max").weights.tolist() == [5]
    assert arcs_in(as_network(network, min_weight=4)) == {("b", "a")}


def test_graph_objects_bring_their_directions():
    for graph in ARCS, nx.MultiDiGraph(ARCS), igraph.Graph.TupleList(ARCS.edges, directed=True):
        assert arcs_in(as_network(graph)) == set(ARCS.edges)
        assert not as_network(graph, directed=False).directed


def second_side(network):
    return set(network.nodes[network.sides])


def test_sides_come_from_the_columns_an_attribute_or_the_edges():
    assert second_side(as_network([(1, 1), (2, 1), (2, 2)], bipartite=True)) == {"R1", "R2"}
    assert second_side(as_network(np.ones((1, 2)), bipartite=True)) == {"R0", "R1"}
    graph = nx.Graph([("p", "x"), ("p", "y"), ("z", "q")])
    assert second_side(as_network(graph, bipartite=True)) == {"x", "y", "q"}
    graph.add_node("lone")
    nx.set_node_attributes(graph, {node: node not in "pq" for node in graph}, "type")
    network = as_network(graph, bipartite=True)
    assert second_side(network) == {"x", "y", "z", "lone"} and as_network(network) is network
    assert second_side(as_network(network, largest_component=True)) == {"x", "y"}
    assert as_network(network, bipartite=False).sides is None
    with pytest.raises(InputError, match="odd length"):
        as_network(nx.cycle_graph(5), bipartite=True)


def test_signs_are_kept_and_a_least_weight_goes_by_size():
    edges = [("a", "b", -0.9), ("b", "c", 0.1), ("c", "d", 0.5), ("a", "d", -0.2), ("a", "c", 0)]
    assert as_network(edges, weight="weight", signed=True, min_weight=0.3).weights.tolist() == [-0.9, 0.5]
    with pytest.raises(InputError, match="--signed keeps"):
        as_network(edges, weight="weight")


@pytest.mark.parametrize(
    "options", [{"signed": True}, {"signed": True, "length": "weight"}, {"directed": True, "bipartite": True}]
)
def test_contradictions_are_refused(options):
    with pytest.raises(UsageError):
        as_network([("a", "b", 1)], **options)


@pytest.mark.parametrize(
    "kind", [{"sides": [0, 0]}, {"sides": [0]}, {"sides": [0, 1], "directed": True}, {"lengths": [-1]}]
)
def test_a_network_checks_its_kind(kind):
    with pytest.raises(InputError):
        Network("ab", [0], [1], **kind)


@pytest.mark.parametrize("name, read", [("g.graphml", nx.read_graphml), ("g.gexf", nx.read_gexf)])
def test_graph_files_keep_the_kind(cli, name, read):
    rows = "from,to,w,why\nb,a,-2,spite\na,b,1,love\nc,b,3,money\n"
    cli("leiden", "-", "--directed", "--signed", "--weight", "w", "-o", name, stdin=rows)
    written = {(u, v): (data["weight"], data["why"]) for u, v, data in read(name).edges(data=True)}
    assert written == {("b", "a"): (-2, "spite"), ("a", "b"): (1, "love"), ("c", "b"): (3, "money")}
    cli("leiden", "-", "--bipartite", "-o", name, stdin="user,film\nz,a\nb,y\n")
    assert dict(read(name).nodes(data="bipartite")) == {"z": 0, "b": 0, "a": 1, "y": 1}
    assert second_side(read_network(name, bipartite=True)) == {"a", "y"}


def test_enemies_do_not_pass_for_friends_in_silence(cli):
    rows = "from,to,sign\na,b,1\nb,c,-1\nc,d,1\n"
    assert "--weight sign --signed" in cli("leiden", "-", "-q", stdin=rows).stderr
    compared = cli("compare", "-", "--weight", "sign", "--signed", "--report", "r.html", stdin=rows)
    assert [row["method"] for row in compared.rows] == ["louvain", "leiden"]
