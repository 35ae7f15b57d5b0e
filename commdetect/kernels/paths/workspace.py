"""The memory that one thread needs to search a block from a batch of roots."""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.paths.links import FAR
from commdetect.kernels.runtime.jit import inline
from commdetect.kernels.runtime.lanes import RUN, lane_rows


class Search(NamedTuple):
    """All by node, except `arcs`."""

    arcs: Array  # every lane's shortest-path arcs, each after all those into its tail
    distances: Array  # vectors
    unseen: Array  # masks of the lanes that have not yet reached the node
    fresh: Array  # masks of the lanes that have just reached it; all 0 between searches
    frontier: Array
    waiting: Array


class Measured(NamedTuple):
    """What a search by length needs besides."""

    lengths: Array  # by edge of the graph
    keys: Array  # by node: the distance under which it waits, or FAR
    tight: Array  # by half-edge of the block: the lanes in which it lies on a shortest path


class Workspace(NamedTuple):
    search: Search
    measured: Measured | None
    path_counts: Array  # vectors: the number of shortest paths from each root
    short_counts: Array  # the same in 16 bits
    deltas: Array  # vectors: the flow that enters the node, for each of those paths


class WorkspaceSize(NamedTuple):
    """The most nodes and the most edges in any block, and the number of lanes."""

    nodes: int
    edges: int
    width: int

    def most_bytes(self) -> int:
        return 8 * self.width * (3 * self.nodes + self.edges)


def new_workspace(size: WorkspaceSize, lengths: Array | None) -> Workspace:
    node_count, edge_count, width = size
    # A lane crosses an edge at most once, and a level is listed before it is sifted.
    # Real searches share most arcs, and never touch most of this memory.
    arcs = np.empty((min(width, node_count) + 2) * edge_count + RUN, np.uint64)
    distances = lane_rows(node_count, np.int32 if lengths is None else np.int64, width)
    search = Search(arcs, distances, *np.zeros((4, node_count + 1), np.uint32))
    measured = None
    if lengths is not None:
        measured = Measured(lengths, np.full(node_count, FAR), np.empty(2 * edge_count, np.uint32))
    path_counts, deltas = (lane_rows(node_count + 1, np.float64, width) for _ in range(2))
    return Workspace(search, measured, path_counts, lane_rows(node_count + 1, np.int16, width), deltas)


@inline
def unit_length(measured: Measured | None) -> int:
    """1 where every edge is one hop long, else 0."""
    return 1 if measured is None else 0
