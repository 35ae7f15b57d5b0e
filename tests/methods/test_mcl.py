import logging

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import commdetect
from commdetect.kernels.flow import markov
from commdetect.methods.flow import mcl as driver
from tests.graphs import random_graph, with_values


def textbook(graph, inflation, weight=None):
    """Dense and without pruning. Gives each node the first attractor that its flow reaches."""
    flow = nx.to_numpy_array(graph, sorted(graph), weight=weight)
    flow += np.diag(np.where(flow.any(axis=0), flow.max(axis=0), 1))
    flow /= flow.sum(axis=0)
    for _ in range(80):
        flow = (flow @ flow) ** inflation
        flow /= flow.sum(axis=0)
        flow[flow < 1e-100] = 0
    return (flow > flow.max(axis=0) / 2).argmax(axis=0)


@pytest.mark.parametrize("inflation", [1.4, 2, 3.5])
def test_gives_the_textbook_clusters(inflation):
    rng = np.random.default_rng(0)
    for seed in range(25):
        # Distinct weights, so that rounding decides no tie.
        graph = with_values(random_graph(seed, 50), "w", rng.uniform(0.2, 1, 5000).tolist(), seed)
        found = commdetect.mcl(graph, weight="w", inflation=inflation)
        assert adjusted_rand_score(textbook(graph, inflation, "w"), found.labels) == 1


def test_pruning_keeps_close_to_the_textbook():
    graph = nx.powerlaw_cluster_graph(500, 4, 0.7, seed=1)
    expected = textbook(graph, 1.7)
    assert 10 < len(set(expected)) < 250
    assert adjusted_rand_score(expected, commdetect.mcl(graph, inflation=1.7).labels) > 0.98


def test_threads_change_nothing_over_several_chunks():
    network = commdetect.as_network(nx.powerlaw_cluster_graph(2000, 3, 0.5, seed=2))
    assert (commdetect.mcl(network, threads=1).labels == commdetect.mcl(network, threads=3).labels).all()


def test_a_column_is_bounded_even_where_all_its_entries_tie():
    network = commdetect.as_network(nx.star_graph(3000))
    matrix, sizes = markov.walk_matrix(network.adjacency, np.ones(3000)), np.empty(20, np.int64)
    markov.iterate(matrix, 0, sizes, 1.1, markov.Scratch.sized(3001, 20))
    assert sizes.max() == markov.MOST_ENTRIES
    assert len(commdetect.mcl(network)) == 1


def test_a_node_between_two_clusters_joins_the_first():
    assert commdetect.mcl(nx.path_graph(7)).communities == [{0, 1, 2, 3}, {4, 5, 6}]


@pytest.mark.parametrize("inflation", [1.0001, 60, 1e300])
def test_ends_at_any_inflation(inflation):
    for graph in nx.karate_club_graph(), nx.cycle_graph(12), nx.complete_bipartite_graph(3, 4):
        assert nx.community.is_partition(graph, commdetect.mcl(graph, inflation=inflation).communities)


def test_says_when_it_had_to_stop(monkeypatch, caplog):
    monkeypatch.setattr(driver, "_MOST_ITERATIONS", 2)
    commdetect.mcl(nx.karate_club_graph())
    assert "had not settled after 2 iterations" in caplog.text


@pytest.mark.parametrize(("inflation", "words"), [(1.1, ["collapsed"]), (2, []), (20, ["shattered"])])
def test_says_when_inflation_is_too_low_or_too_high(cli, inflation, words):
    edges = "".join(f"{a} {b}\n" for a, b in nx.connected_watts_strogatz_graph(60, 6, 0.2, seed=1).edges)
    said = cli("mcl", "-", "--inflation", inflation, stdin=edges).stderr
    assert [word for word in ("collapsed", "shattered") if word in said] == words


def test_small_components_are_not_shards(caplog):
    with caplog.at_level(logging.WARNING):
        assert len(commdetect.mcl([(2 * pair, 2 * pair + 1) for pair in range(20)])) == 20
    assert not caplog.text


@pytest.mark.parametrize("inflation", [1, 0, -2, float("nan"), float("inf"), "2"])
def test_refuses_an_inflation_that_sharpens_nothing(inflation):
    with pytest.raises(commdetect.UsageError, match="inflation"):
        commdetect.mcl(nx.path_graph(3), inflation=inflation)


def test_drops_directions_and_says_so(caplog):
    graph = nx.ring_of_cliques(4, 5)
    assert commdetect.mcl(nx.DiGraph(list(graph.edges))).communities == commdetect.mcl(graph).communities
    assert "uses the undirected graph" in caplog.text
