"""Distances from one root in the whole graph, by Dijkstra's method (1959)."""

import numpy as np

from commdetect.arrays import Array
from commdetect.kernels.adjacency import Adjacency
from commdetect.kernels.jit import kernel, signed
from commdetect.kernels.paths.links import FAR
from commdetect.kernels.tournament import ABSENT, enter, first_reaching, new_tournament


def distances_from(adjacency: Adjacency, lengths: Array, root: int) -> Array:
    """The distances by integer `lengths`, and FAR where there is no path."""
    distances = np.full(len(adjacency.offsets) - 1, FAR)
    _relax(adjacency, lengths, root, distances, new_tournament(len(distances)))
    return distances


@kernel
def _relax(adjacency: Adjacency, lengths: Array, root: int, distances: Array, queue: Array) -> None:
    distances[root] = 0
    enter(queue, root, 0.0)
    while queue[1] > ABSENT:
        node = first_reaching(queue, queue[1])
        enter(queue, node, ABSENT)
        for slot in range(adjacency.offsets[node], adjacency.offsets[node + 1]):
            neighbour, offered = signed(adjacency.neighbours[slot]), distances[node] + lengths[adjacency.edges[slot]]
            if offered < distances[neighbour]:
                distances[neighbour] = offered
                enter(queue, neighbour, -float(offered))
