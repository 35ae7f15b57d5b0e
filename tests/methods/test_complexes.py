import networkx as nx
import numpy as np
import pytest

from commdetect import UsageError, complexes, match
from tests.graphs import shuffled, with_values
from tests.planted import cliques, planted_cover


@pytest.fixture(scope="module")
def noisy():
    return with_values(planted_cover(120, (5, 30), density=0.7, noise=2)[0], "w", [0.3, 0.7, 0.9])


@pytest.mark.parametrize(
    "groups",
    [
        ["abcdx", "efghx"],
        ["abcdxy", "efghxy"],
        ["abx", "efx"],
        ["abcdx", "efghx", "ijklx"],
        ["abcdefghijkx", "lmnx"],
        ["abc", "def"],
    ],
)
def test_a_shared_subunit_is_in_each_of_its_complexes(groups):
    for seed in range(5):
        assert complexes(cliques(*groups), seed=seed).members() == list(map(list, groups))


@pytest.mark.parametrize(("density", "noise", "least"), [(1, 0, 0.95), (0.7, 2, 0.85)])
def test_finds_planted_overlapping_groups(density, noise, least):
    graph, groups = planted_cover(100, (5, 25), density, noise, seed=3)
    scores = match(complexes(graph), groups, summary=True).iloc[0]
    assert min(scores.f_measure, scores.recall, scores.mmr + 0.1) > least


@pytest.mark.parametrize("density", [0.4, 0.9])
def test_a_large_complex_stays_whole_among_small_ones(density):
    graph, _ = planted_cover(80, (3, 8), noise=1)
    large = range(len(graph), len(graph) + 90)
    graph.add_edges_from((large[a], large[b]) for a, b in nx.gnp_random_graph(90, density, seed=0).edges)
    graph.add_edges_from(zip(large, range(90), strict=True))
    assert match(complexes(graph), [set(large)]).overlap[0] > 0.95


def test_a_lone_clique_is_certain_and_chance_is_not():
    assert complexes(nx.complete_graph(6)).support.tolist() == [1]
    assert complexes(nx.gnm_random_graph(500, 3000, seed=0)).support.max() < 0.5


def test_weights_count():
    graph = with_values(nx.complete_graph(12), "w", [0.01])
    nx.set_edge_attributes(graph, dict.fromkeys(cliques(range(6), range(6, 12)).edges, 1), "w")
    assert complexes(graph, weight="w").members() == [list(range(6)), list(range(6, 12))]


def test_ignores_input_order_threads_and_the_unit_of_the_weights(noisy):
    expected = complexes(noisy, weight="w", threads=1).to_frame()
    scaled = shuffled(noisy)
    nx.set_edge_attributes(scaled, {(a, b): 1000 * w for a, b, w in noisy.edges(data="w")}, "w")
    assert complexes(scaled, weight="w", threads=3).to_frame().equals(expected)


@pytest.mark.parametrize(("min_size", "min_support"), [(3, 0.5), (8, 0.15), (3, 1)])
def test_raising_a_limit_only_takes_groups_away(noisy, min_size, min_support):
    usual = complexes(noisy)
    kept = np.flatnonzero((usual.sizes >= min_size) & (usual.support >= min_support))
    assert len(kept) < len(usual)
    assert complexes(noisy, min_size=min_size, min_support=min_support).communities == [usual[each] for each in kept]


def test_groups_are_connected_and_unlike_each_other(noisy):
    cover = complexes(noisy)
    assert all(nx.is_connected(noisy.subgraph(group)) for group in cover)
    assert max(len(a & b) / len(a | b) for at, a in enumerate(cover) for b in cover.communities[:at]) < 0.6


@pytest.mark.parametrize("graph", [nx.empty_graph(0), nx.empty_graph(3), nx.path_graph(2)])
def test_there_may_be_none(graph):
    assert complexes(graph).to_frame().shape == (0, 3)
    assert len(complexes(graph, min_size=2)) == graph.size()


@pytest.mark.parametrize("options", [{"min_size": 1}, {"min_support": 1.5}, {"min_support": np.nan}, {"length": "w"}])
def test_refuses_what_it_cannot_use(noisy, options):
    with pytest.raises(UsageError, match=next(iter(options))[-4:]):
        complexes(noisy, **options)
