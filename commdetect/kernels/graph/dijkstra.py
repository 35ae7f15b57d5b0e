"""Distances from one root, by Dijkstra's method (1959), with a tournament tree as its queue."""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.graph.adjacency import Adjacency
from commdetect.kernels.graph.tournament import ABSENT, enter, first_reaching, new_tournament
from commdetect.kernels.runtime.jit import kernel, signed

Space = tuple[Array, Array, Array]
"""Each node's distance, the queue, and the nodes in the order in which they were settled."""


def new_space(node_count: int, unreached: float) -> Space:
    """The distances are integers or floats, as `unreached` is."""
    return np.full(node_count, unreached), new_tournament(node_count), np.empty(node_count, np.uint32)


@kernel
def settle_from(root: int, adjacency: Adjacency, slot_lengths: Array, space: Space) -> int:
    """Lower the distance of each node that `root` reaches, and return how many those are."""
    distances, queue, settled = space
    distances[root] = count = 0
    enter(queue, root, 0.0)
    while queue[1] > ABSENT:
        node = settled[count] = first_reaching(queue, queue[1])
        enter(queue, node, ABSENT)
        count += 1
        here = distances[node]
        for slot in range(adjacency.offsets[node], adjacency.offsets[node + 1]):
            neighbour, offered = adjacency.neighbours[slot], here + slot_lengths[slot]
            if offered < distances[neighbour]:
                distances[neighbour] = offered
                enter(queue, signed(neighbour), -float(offered))
    return count
