import igraph
import networkx as nx
import numpy as np
import pytest

from commdetect import edge_betweenness
from commdetect.core.errors import UsageError
from tests import reference
from tests.digraphs import chain_of_diamonds, random_digraph, small_digraphs
from tests.graphs import by_edge, with_values

DEFINITIONS = {"shortest-path": reference.betweenness, "load": reference.load}
LENGTHS = [0.1, 0.2, 0.3, 0.5]


def by_node(table):
    return dict(zip(table.node, table.betweenness, strict=True))


def web(node_count, seed=0):
    """Hubs, sources, sinks, pendant nodes and a core."""
    graph = nx.DiGraph(nx.scale_free_graph(node_count, 0.2, 0.7, 0.1, delta_in=1, delta_out=1, seed=seed))
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    graph.add_edges_from([(v, u) for u, v in list(graph.edges)[::4]])
    return graph


@pytest.mark.parametrize("length", [None, "w"])
@pytest.mark.parametrize("measure", DEFINITIONS)
def test_arcs_and_nodes_follow_the_definition(measure, length):
    assert len(small_digraphs()) == 218
    for seed, graph in enumerate([*small_digraphs()[1:], *map(random_digraph, range(25))]):
        graph = with_values(graph, "w", LENGTHS, seed)
        expected = DEFINITIONS[measure](graph, length)
        assert by_edge(edge_betweenness(graph, measure=measure, length=length)) == pytest.approx(expected)
        passing = {v: sum(expected[arc] for arc in graph.in_edges(v)) - len(nx.ancestors(graph, v)) for v in graph}
        assert by_node(edge_betweenness(graph, measure=measure, length=length, per_node=True)) == pytest.approx(passing)


@pytest.mark.parametrize("length", [None, "w"])
def test_large_graphs_agree_with_igraph_on_any_number_of_threads(length):
    graph = with_values(nx.disjoint_union_all([web(1500), web(700, 1), chain_of_diamonds(200)]), "w", [1, 2, 3])
    peer = igraph.Graph(len(graph), list(graph.edges), directed=True)
    lengths = length and [value for *_, value in graph.edges(data="w")]
    table = edge_betweenness(graph, length=length, threads=1)
    assert by_edge(table) == pytest.approx(dict(zip(graph.edges, peer.edge_betweenness(weights=lengths), strict=True)))
    assert table.equals(edge_betweenness(graph, length=length, threads=3))
    nodes = by_node(edge_betweenness(graph, length=length, per_node=True))
    assert nodes == pytest.approx(dict(enumerate(peer.betweenness(weights=lengths))))


def test_load_on_a_large_graph_is_networkx_load_of_the_reversed_graph():
    graph = web(600)
    expected = nx.load_centrality(graph.reverse(), normalized=False)
    assert by_node(edge_betweenness(graph, measure="load", per_node=True)) == pytest.approx(expected)


def test_normalized_scores_and_networkx_load_agree_with_networkx():
    graph = web(60)
    assert by_edge(edge_betweenness(graph, normalize=True)) == pytest.approx(nx.edge_betweenness_centrality(graph))
    nodes = by_node(edge_betweenness(graph, normalize=True, per_node=True))
    assert nodes == pytest.approx(nx.betweenness_centrality(graph))
    loads = nx.edge_load_centrality(graph)
    assert by_edge(edge_betweenness(graph, measure="networkx-load")) == pytest.approx(
        {a: loads[a] for a in graph.edges}
    )


def test_path_counts_may_exceed_a_float():
    graph = chain_of_diamonds(1100)
    scores, last = by_edge(edge_betweenness(graph)), len(graph) - 1
    for first in 0, 1500, last - 3:  # a middle node is reached by all before it, and carries half of what goes past
        assert scores[first, first + 1] == pytest.approx((first + 1) * (1 + (last - first - 2) / 2))


@pytest.mark.parametrize("length", [None, "w"])
def test_the_credits_of_all_roots_add_up_to_the_scores(length):
    graph = with_values(web(25), "w", LENGTHS)
    totals = dict.fromkeys(graph.edges, 0.0)
    for root in graph:
        for row in edge_betweenness(graph, root=root, length=length).itertuples():
            totals[row.parent, row.child] += row.credit
    assert totals == pytest.approx(reference.betweenness(graph, length))


@pytest.mark.parametrize("options", [{}, {"length": "w"}, {"measure": "load"}, {"per_node": True}])
def test_samples_average_to_the_exact_scores(options):
    graph, read = with_values(web(40), "w", [1, 2]), by_node if "per_node" in options else by_edge
    exact = read(edge_betweenness(graph, **options))
    draws = [read(edge_betweenness(graph, samples=20, seed=seed, **options)) for seed in range(200)]
    errors = np.array([[draw[key] - exact[key] for key in exact] for draw in draws]) / sum(exact.values())
    assert np.abs(errors.mean(axis=0)).sum() < 0.03 < np.abs(errors[0]).sum()


def test_what_has_no_directed_definition_says_so(cli):
    arcs = "a b\nb a\nb c\nc a\nd c\n"
    walk = cli("betweenness", "-", "--directed", "--measure", "random-walk", stdin=arcs)
    assert walk.rows == cli("betweenness", "-", "--measure", "random-walk", stdin=arcs).rows
    ties = cli("betweenness", "-", "--directed", "--ties", stdin=arcs)
    spans = {row["source"] + row["target"]: (float(row["overlap"]), row["span"]) for row in ties.rows}
    assert spans == {"ab": (1, "2"), "ba": (1, "2"), "bc": (0.5, "2"), "ca": (0.5, "2"), "dc": (0, "")}
    assert "undirected graph" in walk.stderr and "undirected graph" in ties.stderr


def test_negative_weights_are_refused():
    with pytest.raises(UsageError, match="negative weights"):
        edge_betweenness(
            nx.Graph([(0, 1, {"w": -1}), (1, 2, {"w": 1})]), measure="random-walk", weight="w", signed=True
        )
