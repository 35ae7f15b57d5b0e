"""Metrics, descriptions, comparisons and the null model of directed, two-mode and signed networks."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest

import commdetect
from commdetect import as_network
from commdetect.analysis.random_networks import RandomNetworks
from commdetect.kernels.runtime.randomness import random_stream
from tests.graphs import with_values
from tests.methods.test_kinds import KINDS, random_of


@pytest.mark.parametrize("length", [None, "km"])
@pytest.mark.parametrize("seed", range(6))
def test_directed_metrics_are_networkxs(seed, length):
    graph = with_values(nx.gnp_random_graph(25, 0.04 + seed / 40, seed, directed=True), "km", [1, 2, 4.5])
    row = commdetect.metrics(graph, paths=True, length=length).iloc[0]
    reach = dict(nx.shortest_path_length(graph, weight=length))
    distances = [value for node, each in reach.items() for other, value in each.items() if other != node]
    expected = {
        "edges": graph.size(),
        "components": nx.number_weakly_connected_components(graph),
        "density": nx.density(graph),
        "reciprocity": nx.reciprocity(graph),
        "transitivity": nx.transitivity(nx.Graph(graph)),
        "assortativity": nx.degree_assortativity_coefficient(graph),
        "diameter": max(distances),
        "average_path_length": np.mean(distances),
    }
    assert row[list(expected)].to_dict() == pytest.approx(expected)
    nodes = commdetect.metrics(graph, per_node=True, paths=True, length=length).set_index("node")
    assert nodes.in_degree.to_dict() == dict(graph.in_degree) and nodes.out_degree.to_dict() == dict(graph.out_degree)
    assert nodes.eccentricity.to_dict() == {node: max(each.values()) for node, each in reach.items()}


def test_a_community_is_a_directed_graph_of_its_own():
    graph = nx.gnp_random_graph(40, 0.2, 0, directed=True)
    partition = commdetect.leiden(graph)
    parts = [graph.subgraph(members) for members in partition]
    rows = commdetect.metrics(graph, partition=partition, per_community=True)
    assert rows.reciprocity.tolist() == pytest.approx(list(map(nx.reciprocity, parts)))
    assert commdetect.describe(graph, partition).density.tolist() == pytest.approx(list(map(nx.density, parts)))


def test_two_mode_density_counts_only_pairs_across_the_sides():
    graph = nx.complete_bipartite_graph(3, 5)
    assert commdetect.metrics(graph, bipartite=True)[["density", "second_side_nodes"]].iloc[0].tolist() == [1, 5]
    assert commdetect.describe(graph, [{0, 3, 4}, {1, 2, 5, 6, 7}], bipartite=True).density.tolist() == [1, 1]
    assert commdetect.compare(graph, methods="none", partition=[set(graph)], bipartite=True).inside_density[0] == 1


def test_leaders_receive_and_do_not_send():
    votes = [("voter", each) for each in "abcde"] + [("a", "b"), ("c", "b"), ("d", "c")]
    assert commdetect.describe(votes, [{"voter", *"abcde"}], directed=True).leaders[0] == "b; c; a"


def test_enemies_neither_lead_nor_connect():
    edges = [("a", "b", 2), ("c", "d", 2), ("b", "c", 1), ("a", "c", -1), ("b", "d", -3)]
    options = {"weight": "weight", "signed": True}
    assert commdetect.describe(edges, [{"a", "b"}, {"c", "d"}], **options).conductance.tolist() == [0.2, 0.2]
    assert commdetect.describe(edges, [set("abcd")], **options).leaders[0] == "c; a; b"
    roles = commdetect.describe(edges, [{"a", "b"}, {"c", "d"}], per_node=True, **options)
    assert roles.participation.tolist() == pytest.approx([0, 4 / 9, 4 / 9, 0])
    assert commdetect.metrics(edges, **options)[["negative_edges", "total_weight"]].iloc[0].tolist() == [2, 1]
    assert commdetect.compare(edges, **options).method.tolist() == ["louvain", "leiden"]
    with pytest.raises(commdetect.UsageError, match="negative"):
        commdetect.compare(edges, methods="aeb-cd", **options)


def test_graphlets_count_the_undirected_graph_and_say_so(caplog):
    graph = nx.gnp_random_graph(15, 0.3, 0, directed=True)
    assert commdetect.graphlet_counts(graph).equals(commdetect.graphlet_counts(nx.Graph(graph)))
    assert caplog.text.count("uses the undirected graph") == 1


@pytest.mark.parametrize("kind", KINDS)
def test_rewiring_keeps_every_kind_of_degree(kind):
    def degrees(network):
        roles = ("out", "in") if network.is_oriented else ("any", "any")
        ends = zip(roles, network.oriented_ends(), strict=True)
        return Counter((role, *each) for role, end in ends for each in zip(end, network.weights < 0, strict=True))

    changed = 0
    for seed in range(6):
        graph, options = random_of(kind, seed, 30)
        network = as_network(graph, **options)
        drawn = RandomNetworks(network).draw(random_stream(seed))
        arrays = drawn.nodes, drawn.sources, drawn.targets, drawn.weights
        checked = commdetect.Network(*arrays, directed=drawn.directed, sides=drawn.sides)
        assert degrees(checked) == degrees(network) and sorted(drawn.weights) == sorted(network.weights)
        changed += set(checked.to_networkx().edges) != set(network.to_networkx().edges)
    assert changed >= 4


@pytest.mark.parametrize("kind", KINDS)
def test_the_null_model_tells_groups_from_noise(kind):
    rng, groups = np.random.default_rng(1), np.arange(150) % 5
    for inside, bounds in (0.04, (-4, 4)), (0.4, (10, np.inf)):
        matrix = (rng.random((150, 150)) < np.where(groups[:, None] == groups, inside, 0.04)) * 1.0
        if "signed" in kind:
            matrix[(matrix == 0) & (rng.random(matrix.shape) < 0.02)] = -1
        network = as_network(np.triu(matrix) if kind == "signed" else matrix, weight="weight", **KINDS[kind])
        score = commdetect.modularity_significance(network, commdetect.leiden(network), null_model=20).z_score[0]
        assert bounds[0] < score < bounds[1]
