import random
from math import comb

import networkx as nx
import numpy as np
import pytest

from commdetect import InputError, graphlet_counts, orbit_counts
from commdetect.core.errors import UsageError
from commdetect.graphlets import counts
from commdetect.graphlets.census import take_census
from commdetect.graphlets.formulas import Maps
from commdetect.inputs.graphs import as_network
from commdetect.kernels.graphlets import bicliques, ranking
from commdetect.kernels.graphlets import tallies as sweep
from tests.graphlet_reference import orbits_by_brute_force, totals_of, with_twins
from tests.graphs import BRIDGED_TRIANGLES, connected_graphs, parsed, random_graph, shuffled

KARATE_GRAPHLETS = """78 393 45 681 1098 36 452 85 11 1583 3117 2472 648 682 1381 20 486 637 73 130
    22 139 122 115 49 13 44 1 4 2"""
KARATE_ORBITS = [
    """16 17 102 18 81 197 13 352 10 6 34 171 2 30 7 64 864 39 314 74 146 921 6 754 38 6 282 41 70 118 165 7 27 640 9 10
    82 17 97 1 3 32 262 1 56 15 7 21 36 1 4 15 10 26 0 18 1 28 52 2 6 7 1 1 3 0 0 25 0 1 0 3 2""",
    """9 19 24 12 73 56 33 32 6 8 80 27 2 18 7 100 281 16 281 87 47 73 43 23 34 44 121 46 22 158 21 19 187 30 10 13 46
    13 17 4 17 128 24 31 0 10 1 1 22 0 1 8 11 19 0 16 1 61 13 1 6 0 1 1 1 0 6 15 0 0 0 3 2""",
]


def orbit_rows(graph, **options):
    return orbit_counts(graph, **options).drop(columns="node").to_numpy().tolist()


def totals(graph, **options):
    return graphlet_counts(graph, **options)["count"].tolist()


def check_against_brute_force(graph):
    expected = orbits_by_brute_force(graph)
    assert orbit_rows(graph) == expected
    assert totals(graph) == totals_of(expected)
    assert orbit_rows(graph, size=4) == [row[:15] for row in expected]
    assert totals(graph, size=4) == totals_of(expected)[:9]


def check_with_twins(graph, sizes):
    network, firsts = with_twins(graph, sizes)
    expected = orbits_by_brute_force(graph, sizes)
    table = orbit_counts.table(network)
    for orbit in range(73):
        column = table[f"o{orbit}"]
        assert column[firsts].tolist() == [row[orbit] for row in expected], f"orbit {orbit}"
        assert np.array_equal(column, np.repeat(column[firsts], sizes))
    assert totals(network) == totals_of(expected, sizes)
    assert totals(network, size=4) == totals_of(expected, sizes)[:9]


def twin_graph(seed):
    """Neighbourhoods of several words, with both cliques and independent sets in them."""
    rng = random.Random(seed)
    graph = nx.gnp_random_graph(7, 0.65, seed=seed)
    graph.add_edges_from((node, node) for node in range(7) if rng.random() < 0.5)
    return graph, [rng.choice([1, 2, 5, 30, 64, 70]) for _ in graph]


def test_every_connected_graph_of_up_to_six_nodes():
    for graph in connected_graphs(6):
        check_against_brute_force(graph)


@pytest.mark.parametrize("seed", range(25))
def test_random_graphs(seed):
    check_against_brute_force(random_graph(seed, most_nodes=18))


def test_the_numbering_is_orcas():
    karate = nx.karate_club_graph()
    assert totals(karate) == list(map(int, KARATE_GRAPHLETS.split()))
    assert orbit_rows(karate)[:2] == [list(map(int, row.split())) for row in KARATE_ORBITS]


@pytest.mark.parametrize("seed", range(6))
def test_large_neighbourhoods(seed):
    check_with_twins(*twin_graph(seed))


@pytest.mark.parametrize("matrix_limit", [0, 100])
@pytest.mark.parametrize("hubs", [0, 1, 3, 6, 14])
def test_any_choice_of_hubs_gives_the_same_counts(hubs, matrix_limit, monkeypatch):
    monkeypatch.setattr(bicliques, "choose_hubs", lambda graph: bicliques.Hubs(graph.node_count - hubs, 1, 1))
    monkeypatch.setattr(bicliques, "MATRIX_LIMIT", matrix_limit)
    for seed, density in enumerate([0.3, 0.5, 0.8]):
        check_against_brute_force(nx.gnp_random_graph(14, density, seed=seed))
    check_with_twins(*twin_graph(hubs))


def test_more_hubs_than_a_word_has_bits(monkeypatch):
    graph = nx.gnp_random_graph(200, 0.15, seed=1)
    expected = orbit_rows(graph)
    monkeypatch.setattr(bicliques, "choose_hubs", lambda graph: bicliques.Hubs(50, 1, 1))
    assert orbit_rows(graph) == expected


@pytest.mark.parametrize(
    ("edges", "sizes"),
    [
        pytest.param([(0, 1)], [1, 150_000], id="star"),
        pytest.param([(0, 1)], [3, 70_000], id="three hubs"),
        pytest.param([(0, 1), (0, 0)], [2, 130_000], id="book"),
        pytest.param([(0, 1), (1, 2), (2, 3), (1, 1)], [60_000, 2, 1, 140_000], id="unequal hubs"),
        pytest.param([(0, 1)], [150, 200], id="biclique"),
        pytest.param([(0, 0)], [200], id="clique"),
    ],
)
def test_hubs_and_dense_blocks_are_exact(edges, sizes):
    check_with_twins(nx.Graph(edges), sizes)


@pytest.mark.parametrize("leaves", [55_108, 55_111, 121_977, 121_978, 150_000])
def test_only_counts_past_int64_become_python_integers(leaves):
    star, _ = with_twins(nx.Graph([(0, 1)]), [1, leaves])
    stars = comb(leaves, 4)
    orbits, graphlets = orbit_counts(star), graphlet_counts(star)
    assert int(orbits["o23"][0]) == int(graphlets["count"][11]) == stars
    assert orbits["o23"].dtype == graphlets["count"].dtype == (np.int64 if stars < 2**63 else object)
    assert set(orbits.drop(columns=["node", "o23"]).dtypes) == {np.dtype(np.int64)}


def test_the_estimates_follow_the_same_formulas():
    network = as_network(nx.powerlaw_cluster_graph(300, 8, 0.6, seed=1))
    ranked, _ = ranking.rank_by_degree(network.node_count, network.sources, network.targets)
    tallies = take_census(ranked, 5, True, 1)
    exact, rough = Maps(ranked, tallies, np.uint64), Maps(ranked, tallies, float)
    for orbit in range(73):
        assert exact[orbit].any() and np.array_equal(exact[orbit], rough[orbit]), f"orbit {orbit}"


def test_a_degree_beyond_exactness_is_refused(monkeypatch):
    monkeypatch.setattr(counts, "_DEGREE_LIMIT", 10)
    with pytest.raises(InputError, match="size=4"):
        graphlet_counts(nx.star_graph(11))


def test_threads_chunks_and_input_order_change_nothing(monkeypatch):
    graph = nx.powerlaw_cluster_graph(1500, 6, 0.7, seed=2)
    expected = orbit_rows(graph, threads=1)
    monkeypatch.setattr(sweep, "_STEPS_PER_CHUNK", 2_000)
    assert orbit_rows(shuffled(graph), threads=3) == expected
    assert totals(shuffled(graph), threads=3) == totals_of(expected)


@pytest.mark.parametrize(("size", "graphlets", "orbits"), [(2, 1, 1), (3, 3, 4), (4, 9, 15)])
def test_smaller_sizes_are_the_first_rows_and_columns(size, graphlets, orbits):
    graph = nx.les_miserables_graph()
    assert graphlet_counts(graph, size=size).equals(graphlet_counts(graph)[:graphlets])
    assert orbit_counts(graph, size=size).equals(orbit_counts(graph).iloc[:, : orbits + 1])


@pytest.mark.parametrize("nodes", [0, 1, 4])
def test_graphs_without_edges(nodes):
    assert totals(nx.empty_graph(nodes)) == [0] * 30
    assert orbit_rows(nx.empty_graph(nodes)) == [[0] * 73] * nodes


def test_a_partition_keeps_the_edges_inside_communities():
    graph = parsed(BRIDGED_TRIANGLES)
    assert totals(graph, partition=["abc", "def"]) == [6, 0, 2] + [0] * 27
    frame = orbit_counts(graph, size=2, partition=["abc", "de", "f"])
    assert dict(zip(frame["node"], frame["o0"], strict=True)) == {"a": 2, "b": 2, "c": 2, "d": 1, "e": 1, "f": 0}


@pytest.mark.parametrize("options", [{"size": 1}, {"size": 6}, {"size": "4"}, {"size": 4.0}, {"threads": 0}])
@pytest.mark.parametrize("count", [graphlet_counts, orbit_counts])
def test_options_out_of_range(count, options):
    with pytest.raises(UsageError):
        count(nx.path_graph(3), **options)
