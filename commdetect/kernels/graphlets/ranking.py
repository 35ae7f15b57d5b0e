"""A graph renumbered by degree.

No node has more than sqrt(2m) higher neighbours, and scanning a lower neighbour's list costs no more than scanning
one's own (Chiba and Nishizeki 1985). Every kernel rests on one of the two, which is what keeps hubs cheap.
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array, stable_order
from commdetect.kernels.graph.adjacency import build_adjacency


class Ranked(NamedTuple):
    """An `Adjacency` whose degrees ascend. Node v's higher neighbours start at the slot `splits[v]`."""

    offsets: Array
    splits: Array
    neighbours: Array
    edges: Array
    degrees: Array

    @property
    def node_count(self) -> int:
        return len(self.degrees)

    @property
    def edge_count(self) -> int:
        return len(self.edges) // 2

    @property
    def top_degree(self) -> int:
        return int(self.degrees[-1]) if self.node_count else 0

    @property
    def higher_degrees(self) -> Array:
        """How many higher neighbours each node has, as floats for estimating work."""
        return (self.offsets[1:] - self.splits).astype(float)

    @property
    def triangle_steps(self) -> float:
        """Roughly the work of listing the triangles."""
        return np.sum(self.higher_degrees**2) + 10 * self.edge_count


def rank_by_degree(node_count: int, sources: Array, targets: Array) -> tuple[Ranked, Array]:
    """The renumbered graph, and each node's new number."""
    degrees = np.bincount(sources, minlength=node_count) + np.bincount(targets, minlength=node_count)
    order = stable_order(degrees)
    ranks = np.empty(node_count, np.uint32)
    ranks[order] = np.arange(node_count)
    first, second = ranks.take(sources), ranks.take(targets)
    keys = np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second)
    keys.sort()
    lower_ends = keys >> 32
    offsets, neighbours, edges = build_adjacency(node_count, lower_ends, keys.astype(np.int32))
    splits = (offsets[1:] - np.bincount(lower_ends, minlength=node_count)).astype(np.uint32)
    return Ranked(offsets, splits, neighbours, edges, np.diff(offsets)), ranks
