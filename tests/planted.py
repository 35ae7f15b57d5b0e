"""Generated graphs whose groups are known."""

from itertools import combinations

import networkx as nx
import numpy as np


def cliques(*groups):
    return nx.Graph([pair for group in groups for pair in combinations(group, 2)])


def planted_cover(count, sizes, density=1.0, noise=0.0, shared=0.15, seed=0):
    """Groups with about a share of their members in an earlier one too, and `noise` random edges for each node."""
    rng, groups, nodes = np.random.default_rng(seed), [], 0
    for size in np.rint(sizes[0] * (sizes[1] / sizes[0]) ** rng.random(count) ** 2).astype(int).tolist():
        old = rng.binomial(size, shared) if len(groups) > 5 else 0
        groups.append({*rng.integers(max(nodes, 1), size=old).tolist(), *range(nodes, nodes + size - old)})
        nodes += size - old
    graph = nx.empty_graph(nodes)
    graph.add_edges_from(pair for group in groups for pair in combinations(group, 2) if rng.random() < density)
    graph.add_edges_from(
        pair for pair in rng.integers(nodes, size=(int(noise * nodes), 2)).tolist() if len(set(pair)) > 1
    )
    return graph, groups
