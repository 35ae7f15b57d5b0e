"""How locally redundant an edge is: its ends' common neighbours, and its span (Granovetter 1973).

The span comes from two breadth-first searches, one from each end, of which the cheaper grows until they meet.
"""

import numpy as np

from commdetect.core.arrays import Array, frozen
from commdetect.kernels.graph.adjacency import Adjacency
from commdetect.kernels.runtime.jit import kernel, lean, signed


def common_and_span(adjacency: Adjacency, sources: Array, targets: Array) -> Array:
    """Two rows, for edges that each lie on a cycle."""
    node_count = len(adjacency.offsets) - 1
    found = np.empty((2, len(sources)), np.int64)
    marks, queues = np.zeros(node_count, np.uint8), np.empty((2, node_count), np.uint32)
    _measure(adjacency, frozen(sources, np.int32), frozen(targets, np.int32), marks, queues, found)
    return found


@kernel
def _measure(adjacency: Adjacency, sources: Array, targets: Array, marks: Array, queues: Array, found: Array) -> None:
    for row in range(len(sources)):
        source, target = signed(sources[row]), signed(targets[row])
        common = found[0, row] = _count_common(adjacency, source, target)
        found[1, row] = 2 if common else _span(adjacency, source, target, marks, queues)


@lean
def _count_common(adjacency: Adjacency, few: int, many: int) -> int:
    """Look the shorter sorted list up in the longer, by bisection."""
    offsets, neighbours, _ = adjacency
    if offsets[few + 1] - offsets[few] > offsets[many + 1] - offsets[many]:
        few, many = many, few
    common = 0
    for slot in range(offsets[few], offsets[few + 1]):
        at, size = signed(offsets[many]), signed(offsets[many + 1] - offsets[many])
        while size > 1:
            at += (size >> 1) * (neighbours[at + (size >> 1)] <= neighbours[slot])
            size -= size >> 1
        common += neighbours[at] == neighbours[slot]
    return common


@lean
def _span(adjacency: Adjacency, source: int, target: int, marks: Array, queues: Array) -> int:
    offsets, neighbours, _ = adjacency
    queues[0, 0], queues[1, 0], marks[source], marks[target] = source, target, 1, 2
    # The growing side's queue has its frontier from `start` to `stop`; the other side's figures wait their turn.
    side, start, stop, cost = 0, 0, 1, signed(offsets[source + 1] - offsets[source])
    other_start, other_stop, other_cost = 0, 1, signed(offsets[target + 1] - offsets[target])
    hops, have_met = 0, False
    while not have_met:
        if other_cost < cost:
            side, cost, other_cost = 1 - side, other_cost, cost
            start, stop, other_start, other_stop = other_start, other_stop, start, stop
        hops += 1
        frontier, start, cost = range(start, stop), stop, 0
        for index in frontier:
            node = queues[side, index]
            for slot in range(offsets[node], offsets[node + 1]):
                neighbour = neighbours[slot]
                if not marks[neighbour]:
                    queues[side, stop], marks[neighbour] = neighbour, side + 1
                    stop += 1
                    cost += signed(offsets[neighbour + 1] - offsets[neighbour])
                elif marks[neighbour] != side + 1 and (index or neighbour != queues[1 - side, 0]):
                    have_met = True
            if have_met:
                break
    for index in range(stop):
        marks[queues[side, index]] = 0
    for index in range(other_stop):
        marks[queues[1 - side, index]] = 0
    return hops
