import math
from fractions import Fraction
from itertools import product

import networkx as nx
import pytest

import commdetect
from commdetect.core.errors import UsageError
from tests.graphs import BRIDGED_TRIANGLES, parsed, random_graph, with_values


def by_definition(graph, groups, resolution, weight):
    """Newman's sum over ordered pairs of nodes, in exact fractions."""

    def between(first, second):
        return Fraction(graph[first][second].get(weight, 1)) if graph.has_edge(first, second) else 0

    strengths = {node: sum(between(node, other) for other in graph) for node in graph}
    total = sum(strengths.values())
    pairs = [(first, second) for first, second in product(graph, graph) if groups[first] == groups[second]]
    return sum(between(u, v) - Fraction(resolution) * strengths[u] * strengths[v] / total for u, v in pairs) / total


@pytest.mark.parametrize("weight", [None, "score"])
@pytest.mark.parametrize("resolution", [0, 1, 2.5])
def test_matches_the_definition(resolution, weight):
    for seed in range(10):
        graph = with_values(random_graph(seed, 16), "score", [0.1, 1, 30], seed)
        groups = {node: node * node % 5 for node in graph}
        found = commdetect.modularity(graph, groups, resolution=resolution, weight=weight)
        assert type(found) is float
        assert found == pytest.approx(float(by_definition(graph, groups, resolution, weight)), abs=1e-12)


def test_takes_sets_a_mapping_or_a_partition():
    graph = parsed(BRIDGED_TRIANGLES)
    for partition in [set("abc"), set("def")], {node: node < "d" for node in graph}, commdetect.leiden(graph):
        assert commdetect.modularity(graph, partition) == pytest.approx(5 / 14)


def test_is_undefined_without_edges():
    assert math.isnan(commdetect.modularity(nx.empty_graph(2), [{0}, {1}]))


@pytest.mark.parametrize(
    "options", [{"resolution": -1}, {"resolution": math.nan}, {"resolution": math.inf}, {"length": "km"}]
)
def test_refuses_what_it_cannot_use(options):
    with pytest.raises(UsageError, match=f"{next(iter(options))}="):
        commdetect.modularity(with_values(nx.path_graph(2), "km", [1]), [{0, 1}], **options)
