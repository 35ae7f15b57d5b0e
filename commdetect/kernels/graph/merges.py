"""Join nodes edge by edge, as Kruskal's method does, and note what each join adds to modularity.

The cluster with fewer edges is always the one that is scanned and relabelled, so the work is O(m log m).
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array, frozen
from commdetect.kernels.graph.adjacency import Adjacency
from commdetect.kernels.runtime.jit import kernel


class Merges(NamedTuple):
    """A row for each edge that joined two clusters. Cluster i is node i, or, from n on, the result of row i - n."""

    positions: Array  # in the list of edges that was given
    firsts: Array  # the cluster of the edge's source
    seconds: Array
    between: Array  # the weight of all the graph's edges between the two
    products: Array  # for each term of the null model, one's total times the other's in the mirrored term


def merge_along(adjacency: Adjacency, weights: Array, terms: Array, sources: Array, targets: Array) -> Merges:
    """Join `sources[i]` and `targets[i]` in turn. `weights` are those of the edges, and `terms` those of the nodes."""
    count = terms.shape[1]
    positions, firsts, seconds = np.empty((3, count), np.int64)
    merges = Merges(positions, firsts, seconds, np.empty(count), np.empty((count, len(terms))))
    leaders, next_members, clusters = np.tile(np.arange(count, dtype=np.uint32), (3, 1))
    volumes = np.diff(adjacency.offsets)
    ends = frozen(sources, np.int32), frozen(targets, np.int32)
    weights = frozen(weights, float)
    rows = _merge(adjacency, weights, *ends, terms.T.copy(), volumes, leaders, next_members, clusters, merges)
    return Merges(*(column[:rows] for column in merges))


@kernel
def _merge(
    adjacency: Adjacency,
    weights: Array,
    sources: Array,
    targets: Array,
    totals: Array,
    volumes: Array,
    leaders: Array,
    next_members: Array,
    clusters: Array,
    merges: Merges,
) -> int:
    row = 0
    for position in range(len(sources)):
        small, large = leaders[sources[position]], leaders[targets[position]]
        if small == large:
            continue
        merges.positions[row], merges.firsts[row], merges.seconds[row] = position, clusters[small], clusters[large]
        if volumes[small] > volumes[large]:
            small, large = large, small
        between, member = 0.0, small
        while True:  # the members form a ring
            for slot in range(adjacency.offsets[member], adjacency.offsets[member + 1]):
                if leaders[adjacency.neighbours[slot]] == large:
                    between += weights[adjacency.edges[slot]]
            member = next_members[member]
            if member == small:
                break
        while leaders[member] != large:
            leaders[member] = large
            member = next_members[member]
        next_members[small], next_members[large] = next_members[large], next_members[small]
        merges.between[row] = between
        for term in range(totals.shape[1]):
            merges.products[row, term] = totals[small, term] * totals[large, -1 - term]
        for term in range(totals.shape[1]):
            totals[large, term] += totals[small, term]
        volumes[large] += volumes[small]
        clusters[large] = len(leaders) + row
        row += 1
    return row
