import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import commdetect
from commdetect import InputError, UsageError, as_network

GRAPH = nx.Graph((u, v, {"weight": weight}) for u, v, weight in nx.karate_club_graph().edges(data="weight"))
FRAME = nx.to_pandas_edgelist(GRAPH)
MATRIX = nx.to_scipy_sparse_array(GRAPH, nodelist=range(34))
FORMS = {
    "frame": FRAME,
    "frame with other titles": FRAME.set_axis(["who", "whom", "weight"], axis=1),
    "frame with a counter": FRAME.set_axis(["a", "b", "weight"], axis=1).reset_index(),
    "frame of categories": FRAME.astype({"source": "category", "target": "category"}),
    "frame that is a matrix": nx.to_pandas_adjacency(GRAPH).iloc[::-1],
    "csr": MATRIX,
    "old coo": scipy.sparse.coo_matrix(scipy.sparse.triu(MATRIX)),
    "dense": MATRIX.toarray(),
    "igraph": igraph.Graph(list(GRAPH.edges), edge_attrs={"weight": FRAME.weight.tolist()}),
    "named igraph": igraph.Graph.TupleList(GRAPH.edges(data="weight"), weights=True),
    "triples": list(GRAPH.edges(data="weight")),
    "view with attributes": GRAPH.edges(data=True),
}


def edges_of(graph, **reading):
    found = as_network(graph, **reading).to_networkx()
    return {(u, v): weight for u, v, weight in found.edges(data="weight")}, list(nx.isolates(found))


@pytest.mark.parametrize("graph", FORMS.values(), ids=FORMS)
def test_every_form_is_the_same_graph(graph):
    network = as_network(graph, weight="weight")
    assert nx.utils.graphs_equal(network.to_networkx(), GRAPH)
    assert set(map(type, network.nodes)) == {int}
    strong = {tuple(sorted((u, v))) for u, v, weight in GRAPH.edges(data="weight") if weight >= 5}
    assert set(edges_of(graph, min={"weight": 5})[0]) == strong
    assert as_network(graph).weights is None


def test_a_path_takes_the_reading_keywords(tmp_path):
    (tmp_path / "g.txt").write_text("a b\nb a\nb c\n")
    assert commdetect.metrics(tmp_path / "g.txt", count=True, min_weight=2).edges.tolist() == [1]


def test_parallel_edges():
    roads = nx.MultiGraph([(1, 2, {"km": 10}), (1, 2, {"km": 14}), (2, 3, {"km": 5})])
    assert as_network(roads, length="km", merge="min").lengths.tolist() == [10, 5]
    assert as_network(roads, count=True).weights.tolist() == [2, 1]


def test_a_network_can_be_cut_down():
    network = as_network([(1, 2, 5), (2, 3, 1), (3, 4, 5), (4, 5, 5)], weight="weight")
    assert as_network(network) is as_network(network, weight="weight", merge=None) is network
    assert edges_of(network, min_weight=2, largest_component=True) == ({(3, 4): 5, (4, 5): 5}, [])


def test_a_missing_end_is_no_node():
    frame = pd.DataFrame({"source": [1, 2, 7], "target": [2, 3, None]})
    assert edges_of(frame) == ({(1, 2): None, (2, 3): None}, [7])
    assert set(map(type, as_network(frame).nodes)) == {int}


def test_a_frames_own_labels_come_before_numbers():
    frame = pd.DataFrame([[0.5, "a", "b", 7], [2, "b", "c", 7]])
    assert (
        edges_of(frame, weight=0) == edges_of(frame, weight=0, columns=(1, 2)) == ({("a", "b"): 0.5, ("b", "c"): 2}, [])
    )


def test_three_edges_are_no_matrix():
    assert list(edges_of(pd.DataFrame([(0, 5, 0.5), (5, 6, 1), (6, 0, 2)]))[0]) == [(0, 5), (0, 6), (5, 6)]
    assert as_network([]).node_count == as_network(FRAME[:0]).node_count == 0


def test_stored_zeros_and_repeats_in_a_matrix():
    matrix = scipy.sparse.coo_array(([1, 2, 0, np.nan], ([0, 0, 1, 0], [1, 1, 2, 2])), shape=(3, 3))
    assert edges_of(matrix, weight="weight") == ({(0, 1): 3}, [2])
    assert edges_of(matrix) == ({(0, 1): None}, [2]) and matrix.nnz == 4


def test_two_sides():
    assert edges_of(np.array([[1, 0, 0, 1]]), bipartite=True) == (
        {("L0", "R0"): None, ("L0", "R3"): None},
        ["R1", "R2"],
    )
    table = pd.crosstab(pd.Series(list("aabb")), pd.Series(list("xyyz")))
    assert list(edges_of(table, bipartite=True)[0]) == [("a", "x"), ("a", "y"), ("b", "y"), ("b", "z")]


CORRELATIONS = np.corrcoef(np.random.default_rng(0).normal(size=(12, 30)))


def test_correlations():
    found = as_network(CORRELATIONS, weight="weight", transform="abs", min_weight=0.2)
    assert found.edge_count == np.count_nonzero(np.triu(abs(CORRELATIONS), 1) >= 0.2)


@pytest.mark.parametrize(
    ("graph", "reading", "message"),
    [
        (CORRELATIONS, {}, "every pair.*weight=.*min="),
        (pd.DataFrame(CORRELATIONS.round(2)), {}, "every pair"),
        (np.ones((4, 5)), {}, "bipartite=True"),
        (np.array([[0, 1], [1, 2], [2, 3]]), {}, "tolist"),
        (np.array([[0, 1], [2, 0]]), {"weight": "weight"}, "merge='sum'"),
        (pd.DataFrame({"userId": [1, 1], "movieId": [1, 2]}), {}, "bipartite=True"),
        (pd.DataFrame({"x": list("abc"), "y": list("bca"), "z": list("cab")}), {}, "columns='x,y'"),
        (pd.crosstab(pd.Series(list("aabb")), pd.Series(list("xyyz"))), {}, "bipartite=True"),
        (FRAME.assign(weight="far"), {"length": "weight"}, "'far' for the edge 0 - 1"),
        (FRAME[["source"]], {}, "fewer than two columns"),
        (GRAPH, {"min": {"wieght": 1}}, "no value"),
        ([[0, 1, 1], [1, 0, 0], [1, 0, 0]], {}, "np.array"),
        (["ab", "bc"], {}, "not a pair"),
        ([("a", None)], {}, "None or NaN"),
    ],
)
def test_refuses_what_is_unclear(graph, reading, message):
    with pytest.raises(InputError, match=message):
        as_network(graph, **reading)


@pytest.mark.parametrize(
    ("graph", "reading"),
    [(FRAME, {"delimiter": ","}), (MATRIX, {"columns": "1,2"}), (as_network(GRAPH), {"count": True})],
)
def test_no_keyword_is_ignored(graph, reading):
    with pytest.raises(UsageError, match=f"no use for {next(iter(reading))}="):
        as_network(graph, **reading)


@pytest.mark.parametrize("graph", [7, {"a": ["b"]}, FRAME.source])
def test_other_things_are_no_graphs(graph):
    with pytest.raises(TypeError, match="list of pairs"):
        as_network(graph)


def test_a_pajek_graph_keeps_its_vertex_numbers(tmp_path):
    (tmp_path / "g.net").write_text('*Vertices 3\n1 "3"\n2 "1"\n3 "2"\n*Edges\n1 2\n')
    (tmp_path / "p.clu").write_text("*Vertices 3\n1\n1\n2\n")
    for graph in commdetect.read_graph(tmp_path / "g.net"), nx.read_pajek(tmp_path / "g.net"):
        assert commdetect.read_partition(tmp_path / "p.clu", graph).communities == [{"1", "3"}, {"2"}]
