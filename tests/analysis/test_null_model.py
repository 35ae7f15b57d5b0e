import math
from collections import Counter

import networkx as nx
import numpy as np
import pytest

import commdetect
from commdetect import Network
from commdetect.analysis.random_networks import RandomNetworks
from commdetect.kernels.runtime.randomness import random_stream
from tests.graphs import random_graph, with_values


def significance(graph, **options):
    return commdetect.modularity_significance(graph, commdetect.leiden(graph), **options).iloc[0]


def test_rewiring_keeps_degrees_and_weights_in_a_simple_graph():
    for seed, graph in enumerate([nx.barabasi_albert_graph(2000, 4, seed=0), *map(random_graph, range(40))]):
        network = Network.from_networkx(with_values(graph, "score", [1, 2, 3], seed), weight="score")
        random = RandomNetworks(network).draw(random_stream(seed))
        assert (random.sources < random.targets).all()
        assert dict(random.to_networkx().degree) == dict(graph.degree)
        assert sorted(random.weights) == sorted(network.weights)


def test_rewiring_draws_every_graph_equally_often():
    network = Network.from_networkx(nx.cycle_graph(6))
    draws = Counter(
        frozenset(RandomNetworks(network).draw(random_stream(seed)).to_networkx().edges) for seed in range(3500)
    )
    assert len(draws) == 70  # 60 hexagons and 10 pairs of triangles
    assert sum((count - 50) ** 2 / 50 for count in draws.values()) < 111  # chi-squared with 69 degrees, at 0.001


def test_tells_structure_from_sparseness():
    structured = significance(nx.ring_of_cliques(8, 5), null_model=39)
    assert structured.z_score == pytest.approx((structured.modularity - structured.null_mean) / structured.null_sd)
    assert structured.z_score > 10 and structured.p_value == 1 / 40
    sparse = significance(nx.gnm_random_graph(300, 400, seed=2), null_model=39)
    assert sparse.modularity > 0.6 and abs(sparse.z_score) < 3 and sparse.p_value > 1 / 40


def test_depends_on_the_seed_and_not_on_threads():
    graph = nx.gnm_random_graph(600, 2500, seed=0)
    first, same, other = (significance(graph, null_model=4, seed=s, threads=t) for s, t in [(0, 1), (0, 3), (1, 3)])
    assert first.equals(same) and first.null_mean != other.null_mean


@pytest.mark.parametrize("graph", [nx.path_graph(2), nx.star_graph(5), nx.complete_graph(5)])
def test_a_graph_that_its_degrees_determine_has_no_z_score(graph):
    row = significance(graph, null_model=5)
    assert (row.null_sd, row.p_value) == (0, 1) and math.isnan(row.z_score)


def test_is_undefined_without_edges():
    assert significance(nx.empty_graph(3)).drop("communities").isna().all()


WEIGHTINGS = {
    "cosine": lambda a, b, fitness, rng: (a * b) ** -0.5,
    "product": lambda a, b, fitness, rng: (a * b) ** 0.5,
    "sum": lambda a, b, fitness, rng: a + b,
    "smaller": lambda a, b, fitness, rng: 1 / np.minimum(a, b),
    "fitness": lambda a, b, fitness, rng: fitness,
    "independent": lambda a, b, fitness, rng: rng.lognormal(0, 1.5, len(a)),
}


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_weights_that_follow_their_ends_are_not_taken_for_structure(weighting):
    rng = np.random.default_rng(0)
    plain = RandomNetworks(Network.from_networkx(nx.barabasi_albert_graph(1500, 3, seed=0))).draw(random_stream(9))
    ends, fitness = np.array([plain.sources, plain.targets]), rng.lognormal(0, 1, plain.node_count)
    network = plain.derived(weights=WEIGHTINGS[weighting](*plain.degrees[ends], fitness[ends].prod(axis=0), rng))
    assert abs(significance(network, null_model=30).z_score) < 3.5
    if weighting != "independent":
        strengths = RandomNetworks(network).draw(random_stream(1)).strengths
        assert np.corrcoef(np.log(network.strengths), np.log(strengths))[0, 1] > 0.6


def test_structure_that_only_the_weights_show_is_found():
    graph = nx.gnm_random_graph(200, 3000, seed=0)
    nx.set_edge_attributes(graph, {(a, b): 1 + 4 * (a % 4 == b % 4) for a, b in graph.edges}, "w")
    assert significance(Network.from_networkx(graph, "w"), null_model=20).z_score > 10


def test_a_partition_is_judged_at_its_own_resolution():
    network = Network.from_networkx(nx.random_partition_graph([10] * 100, 0.7, 0.005, seed=0))
    fine, usual = (commdetect.leiden(network, resolution=value) for value in (8, 1))

    def judged(partition, **options):
        return commdetect.modularity_significance(network, partition, null_model=5, **options).iloc[0]

    assert judged(fine).null_resolution == 8 and judged(fine).modularity == fine.modularity
    assert 3 < judged(fine.communities).null_resolution < 40 and judged(fine.communities).z_score > 20
    assert judged(usual.communities).null_resolution == judged(fine, resolution=1).null_resolution == 1
