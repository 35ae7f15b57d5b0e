"""Orbit counts by looking at every set of nodes."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations
from math import comb, prod

import numpy as np

from commdetect import Network
from commdetect.graphlets.catalogue import GRAPHLETS


@cache
def _orbits_by_edges():
    """For each way to number a graphlet's nodes: which pairs are edges, and the nodes' orbits."""
    orbits = {}
    for graphlet in GRAPHLETS:
        edges = set(map(frozenset, graphlet.edges))
        for order in permutations(range(graphlet.node_count)):
            pairs = tuple(frozenset(pair) in edges for pair in combinations(order, 2))
            orbits[pairs] = [graphlet.orbits[node] for node in order]
    return orbits


def orbits_by_brute_force(graph, sizes=None):
    """Each node's 73 counts. With `sizes`, node v stands for that many twins, which a self-loop makes adjacent."""
    neighbours = {node: set(graph[node]) for node in graph}
    counts = {node: [0] * 73 for node in sorted(graph)}
    choose = combinations_with_replacement if sizes else combinations
    for size in range(2, 6):
        for nodes in choose(graph, size):
            if orbits := _orbits_by_edges().get(tuple(v in neighbours[u] for u, v in combinations(nodes, 2))):
                ways = prod(comb(sizes[node], taken) for node, taken in Counter(nodes).items()) if sizes else 1
                for node, orbit in zip(nodes, orbits, strict=True):
                    counts[node][orbit] += ways
    return [[count // (sizes[node] if sizes else 1) for count in row] for node, row in counts.items()]


def totals_of(rows, sizes=None):
    """The count of each graphlet that rows of orbit counts imply."""
    sums = np.dot(np.array(sizes or [1] * len(rows), object), np.array(rows, object))
    return [sum(sums[orbit] for orbit in set(each.orbits)) // each.node_count for each in GRAPHLETS]


def with_twins(graph, sizes):
    """The network that `graph` and `sizes` stand for, and the first twin of each node."""
    starts = np.cumsum([0, *sizes])
    keys = []
    for u, v in map(sorted, graph.edges):
        sources, targets = np.meshgrid(np.arange(starts[u], starts[u + 1]), np.arange(starts[v], starts[v + 1]))
        keys.append((sources << 32 | targets)[sources < targets])
    keys = np.sort(np.concatenate(keys))
    return Network(np.arange(starts[-1]), keys >> 32, keys & 0xFFFFFFFF), starts[:-1]
