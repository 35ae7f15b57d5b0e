"""Distances from one root in the whole graph, by Dijkstra's method (1959)."""

import numpy as np

from commdetect.arrays import Array
from commdetect.kernels.adjacency import Adjacency
from commdetect.kernels.jit import kernel, signed
from commdetect.kernels.paths.lengths import FAR, queue_by, take_nearest
from commdetect.kernels.tournament import ABSENT, new_tournament


def distances_from(adjacency: Adjacency, lengths: Array, root: int) -> Array:
    """The distances by integer `lengths`, and FAR where there is no path."""
    distances = np.full(len(adjacency.offsets) - 1, FAR)
    _relax(adjacency, lengths, root, distances, new_tournament(len(distances)))
    return distances


@kernel
def _relax(adjacency: Adjacency, lengths: Array, root: int, distances: Array, queue: Array) -> None:
    distances[root] = 0
    queue_by(queue, root, distances[root])
    while queue[1] > ABSENT:
        node = take_nearest(queue)
        for slot in range(adjacency.offsets[node], adjacency.offsets[node + 1]):
            neighbour, offered = signed(adjacency.neighbours[slot]), distances[node] + lengths[adjacency.edges[slot]]
            if offered < distances[neighbour]:
                distances[neighbour] = offered
                queue_by(queue, neighbour, offered)
