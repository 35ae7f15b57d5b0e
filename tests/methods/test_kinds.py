"""Directed, two-mode and signed networks: their modularities by definition, and what every method does with them."""

import logging
import random
from fractions import Fraction
from itertools import combinations, permutations, product

import igraph
import networkx as nx
import numpy as np
import pytest

import commdetect
from commdetect import UsageError, as_network
from commdetect.methods.registry import METHODS
from commdetect.results.objectives import ConstantPotts

KINDS = {
    "directed": {"directed": True},
    "two-mode": {"bipartite": True},
    "signed": {"signed": True},
    "directed and signed": {"directed": True, "signed": True},
    "two-mode and signed": {"bipartite": True, "signed": True},
}


def random_of(kind, seed, most_nodes=14, is_complete=False):
    rng, options = random.Random(seed), KINDS[kind]
    count, density = rng.randint(4, most_nodes), 1 if is_complete else rng.uniform(0.15, 0.6)
    if "bipartite" in options:
        graph = nx.bipartite.random_graph(count // 2, count - count // 2, density + 0.2, seed)
    else:
        graph = nx.gnp_random_graph(count, density, seed, directed="directed" in options)
    graph.add_edge(0, count - 1)
    values = [-2, -1, -1, 1, 1, 2, 3] if "signed" in options else [1] if seed % 2 else [1, 2, 5]
    nx.set_edge_attributes(graph, {edge: rng.choice(values) for edge in graph.edges}, "w")
    return graph, {**options, "weight": "w"}


def arcs_of(graph):
    """An edge is half an arc each way, or a whole one from the first side."""
    sides = nx.get_node_attributes(graph, "bipartite")
    for u, v, weight in graph.edges(data="w", default=1):
        if graph.is_directed() or sides:
            yield (v, u, Fraction(weight)) if sides.get(u) else (u, v, Fraction(weight))
        else:
            yield from ((u, v, Fraction(weight, 2)), (v, u, Fraction(weight, 2)))


def exact_modularity(graph, labels, resolution=1):
    score = total = 0
    for sign in 1, -1:
        arcs = [(u, v, sign * weight) for u, v, weight in arcs_of(graph) if sign * weight > 0]
        own = sum(weight for _, _, weight in arcs)
        inside = sum(weight for u, v, weight in arcs if labels[u] == labels[v])
        expected = sum(a * b / own for (u, _, a), (_, v, b) in product(arcs, arcs) if labels[u] == labels[v])
        score, total = score + sign * (inside - resolution * expected), total + own
    return score / total


def exact_cpm(graph, labels, resolution):
    sides = nx.get_node_attributes(graph, "bipartite")
    pairs = (permutations if graph.is_directed() else combinations)(graph, 2)
    count = sum(labels[u] == labels[v] and (not sides or sides[u] != sides[v]) for u, v in pairs)
    return sum(weight for u, v, weight in arcs_of(graph) if labels[u] == labels[v]) - resolution * count


def test_modularity_of_every_small_digraph_and_partition():
    arcs = list(permutations(range(3), 2))
    for chosen in (each for count in range(1, 7) for each in combinations(arcs, count)):
        graph = nx.empty_graph(3, nx.DiGraph)
        graph.add_edges_from(chosen)
        for labels in (0, 0, 0), (0, 0, 1), (0, 1, 0), (0, 1, 1), (0, 1, 2):
            found = commdetect.modularity(graph, dict(enumerate(labels)))
            assert found == pytest.approx(exact_modularity(graph, labels), abs=1e-15)


@pytest.mark.parametrize("kind", KINDS)
def test_scores_follow_their_definitions(kind):
    for seed in range(12):
        graph, options = random_of(kind, seed)
        labels = {node: random.Random(seed + node).randrange(3) for node in graph}
        found = commdetect.modularity(graph, labels, resolution=1.5, **options)
        assert found == pytest.approx(exact_modularity(graph, labels, Fraction(3, 2)), abs=1e-14)
        network = as_network(graph, **options)
        partition = commdetect.Partition(network, [labels[node] for node in network.nodes])
        assert partition.score(ConstantPotts(network, 0.25)) == exact_cpm(graph, labels, Fraction(1, 4))
        assert 0 <= partition.coverage <= 1


def test_directed_modularity_is_networkxs_and_igraphs():
    graph = nx.gnp_random_graph(60, 0.08, 1, directed=True)
    partition = commdetect.leiden(graph)
    assert partition.modularity == pytest.approx(nx.community.modularity(graph, partition.communities))
    other = igraph.Graph.from_networkx(graph)
    assert commdetect.modularity(other, partition.membership) == pytest.approx(other.modularity(partition.labels))


@pytest.mark.parametrize("kind, objective", [*product(KINDS, ["cpm"]), *product(list(KINDS)[:4], ["modularity"])])
def test_leiden_leaves_no_improving_move(kind, objective):
    """Signed modularity promises that only where no community can fall apart, as in a complete graph."""
    exact, resolution = (exact_cpm, Fraction(1, 4)) if objective == "cpm" else (exact_modularity, 1)
    for seed in range(8):
        graph, options = random_of(kind, seed, 10, is_complete="signed" in kind and objective != "cpm")
        labels = commdetect.leiden(graph, objective=objective, resolution=float(resolution), **options).membership
        score = exact(graph, labels, resolution)
        for node in graph:
            for label in {labels[other] for other in nx.all_neighbors(graph, node)} | {-1}:
                assert exact(graph, labels | {node: label}, resolution) <= score


def test_weights_that_cancel_do_not_hide_a_community():
    """The hub's first two edges to the clique add up to 0, and the rest repel it."""
    graph = nx.complete_graph(6)
    nx.set_edge_attributes(graph, 9, "w")
    graph.add_weighted_edges_from(((6, node, weight) for node, weight in enumerate([1, -1, -5, -5, -5, -5])), "w")
    for method, seed in product((commdetect.leiden, commdetect.louvain), range(5)):
        assert {6} in method(graph, weight="w", signed=True, resolution=0.01, seed=seed).communities


def test_directions_and_signs_can_be_all_that_tells_groups_apart():
    factions = nx.complete_graph(12)
    nx.set_edge_attributes(factions, {(u, v): 1 if u % 2 == v % 2 else -1 for u, v in factions.edges}, "w")
    for options in {}, {"resolution": "auto"}, {"objective": "cpm"}:
        found = commdetect.leiden(factions, weight="w", signed=True, **options)
        assert found.communities == [set(range(0, 12, 2)), set(range(1, 12, 2))]


def test_southern_women_reach_the_best_known_barber_modularity():
    found = commdetect.leiden(nx.davis_southern_women_graph(), bipartite=True, trials=100)
    assert round(found.modularity, 5) == 0.34554


@pytest.mark.parametrize("kind", KINDS)
def test_every_option_of_the_scale_works(kind):
    for seed in range(4):
        graph, options = random_of(kind, seed, 40)
        found = commdetect.leiden(graph, resolution="auto", max_size=4, scan=True, hierarchy=True, **options)
        assert found.sizes[0] <= 4 and np.isfinite(found.scan.description_length).all()


@pytest.mark.parametrize("kind", ["directed", "two-mode"])
def test_auto_finds_planted_groups_and_none_in_noise(kind):
    rng = np.random.default_rng(0)
    for inside, count in (0.4, 6), (0.02, 1):
        groups = np.arange(240) % 6
        matrix = rng.random((240, 240)) < np.where(groups[:, None] == groups, inside, 0.02) + 0.02
        assert len(commdetect.leiden(matrix, resolution="auto", **KINDS[kind])) == count


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_a_method_works_or_says_what_it_does_instead(method, kind, caplog):
    for seed in range(6):
        graph, options = random_of(kind, seed, 25)
        network = as_network(graph, **options)
        if network.is_signed and not method.takes_signs:
            with pytest.raises(UsageError, match=r"transform.*min"):
                method.function(network)
            continue
        caplog.clear()
        with caplog.at_level(logging.WARNING):
            found = method.function(graph, **options)
        assert found.communities == method.function(network, threads=1).communities
        drops_directions = network.directed and method.name in ("label-propagation", "complexes", "mcl")
        assert ("uses the undirected graph" in caplog.text) == drops_directions
        if drops_directions and method.name != "label-propagation":
            assert found.communities == method.function(network.undirected()).communities
        if method.result == "Partition":
            assert found.modularity == pytest.approx(exact_modularity(graph, found.membership), abs=1e-12)


@pytest.mark.parametrize("kind", ["directed", "two-mode"])
def test_each_level_of_a_dendrogram_has_the_modularity_of_its_kind(kind):
    graph, options = random_of(kind, 2)
    tree = commdetect.dendrogram(graph, **options)
    for count, modularity in zip(tree.levels.communities, tree.levels.modularity, strict=True):
        assert modularity == pytest.approx(exact_modularity(graph, tree.cut(count).membership), abs=1e-12)
