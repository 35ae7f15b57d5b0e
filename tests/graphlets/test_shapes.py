import random

import networkx as nx

from commdetect import graphlet_counts
from commdetect.graphlets.catalogue import GRAPHLETS
from tests.graphs import BRIDGED_TRIANGLES, parsed


def shapes(graph, **options):
    frame = graphlet_counts(graph, shapes=True, **options)
    return {name: count for name, count in zip(frame["name"], frame["count"], strict=True) if count}


def test_each_shape_is_recognised_however_its_nodes_are_named():
    pieces = [nx.Graph(graphlet.edges) for graphlet in GRAPHLETS for _ in range(graphlet.number + 1)]
    graph = nx.disjoint_union_all([*pieces, nx.empty_graph(3), nx.path_graph(6), nx.complete_graph(9)])
    graph = nx.relabel_nodes(graph, dict(enumerate(random.Random(0).sample(range(len(graph)), len(graph)))))
    assert shapes(graph) == {"single": 3, "large": 2} | {graphlet.name: graphlet.number + 1 for graphlet in GRAPHLETS}


def test_large_means_larger_than_the_size():
    graph = nx.disjoint_union_all(nx.path_graph(nodes) for nodes in range(1, 7))
    assert shapes(graph, size=3) == {"single": 1, "edge": 1, "3-path": 1, "large": 3}


def test_a_community_in_pieces_counts_as_its_pieces():
    assert shapes(parsed(BRIDGED_TRIANGLES), partition=["abf", "cde"]) == {"single": 1, "edge": 1, "3-path": 1}


def test_graphs_without_edges():
    assert shapes(nx.empty_graph(2)) == {"single": 2}
    assert shapes(nx.Graph()) == {}
