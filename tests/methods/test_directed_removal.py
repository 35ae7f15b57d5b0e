import networkx as nx
import pytest

from benchmarks.suites.girvan_newman import follows_igraph
from commdetect import aeb_cd, alcde, dendrogram, girvan_newman
from commdetect.core.errors import UsageError
from tests import reference
from tests.digraphs import chain_of_diamonds, random_digraph, small_digraphs
from tests.graphs import with_values


@pytest.mark.parametrize("options", [{}, {"weight": "w"}, {"length": "w"}])
def test_girvan_newman_follows_the_definition(options):
    for seed, graph in enumerate([*small_digraphs()[1:], *(random_digraph(seed, 12) for seed in range(20))]):
        graph = with_values(graph, "w", [0.1, 0.2, 0.3, 0.5], seed)
        levels = dendrogram(graph, **options).levels.itertuples()
        for row, (arc, score, components) in zip(levels, reference.girvan_newman(graph, **options), strict=True):
            assert (row.source, row.target, row.communities) == (*arc, len(components))
            assert row.betweenness == pytest.approx(score, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("length", [None, "w"])
def test_larger_graphs_follow_igraph_on_any_number_of_threads(length):
    lattice = nx.convert_node_labels_to_integers(nx.grid_2d_graph(9, 9)).to_directed()
    planted = nx.random_partition_graph([60] * 5, 0.12, 0.003, seed=1, directed=True)
    for graph in lattice, planted, chain_of_diamonds(30), nx.gnm_random_graph(200, 300, seed=2, directed=True):
        graph = with_values(graph, "w", [1, 2, 3])
        tree = dendrogram(graph, length=length, threads=1)
        assert follows_igraph(tree)
        assert tree.levels.equals(dendrogram(graph, length=length, threads=3).levels)


def test_path_counts_may_overflow():
    graph = chain_of_diamonds(480)
    tree = dendrogram(graph)
    assert follows_igraph(tree, steps=20)


def test_the_best_level_is_that_of_directed_modularity():
    graph = nx.random_partition_graph([12] * 3, 0.4, 0.02, seed=3, directed=True)
    tree, best = dendrogram(graph), girvan_newman(graph)
    levels = [nx.community.modularity(graph, tree.cut(k).communities) for k in range(1, len(graph) + 1)]
    assert best.modularity == pytest.approx(max(levels))


def test_samples_find_the_arcs_between_groups():
    graph = nx.disjoint_union(*[nx.gnm_random_graph(30, 200, seed=0, directed=True)] * 2)
    graph.add_edges_from([(0, 30), (31, 1)])
    levels = dendrogram(graph, samples=10).levels
    assert set(zip(levels.source[:2], levels.target[:2], strict=True)) == {(0, 30), (31, 1)}
    assert len(levels) == graph.size()


@pytest.mark.parametrize(("method", "scorer"), [(aeb_cd, reference.betweenness), (alcde, reference.load)])
def test_each_round_removes_the_arcs_that_reach_the_mean(method, scorer):
    for seed in range(15):
        graph = with_values(random_digraph(seed), "w", [1, 2, 4], seed)
        left = graph.copy()
        for rounds in 1, 2:
            scores = {arc: score / graph.edges[arc]["w"] for arc, score in scorer(left).items()}
            left.remove_edges_from(arc for arc in scores if scores[arc] * len(scores) >= sum(scores.values()))
            found = method(graph, weight="w", rounds=rounds).communities
            assert set(map(frozenset, found)) == set(map(frozenset, nx.weakly_connected_components(left)))


@pytest.mark.parametrize("method", [girvan_newman, dendrogram, aeb_cd, alcde])
def test_negative_weights_are_refused(method):
    with pytest.raises(UsageError, match="negative weights"):
        method(nx.Graph([(0, 1, {"w": -1}), (1, 2, {"w": 1})]), weight="w", signed=True)
