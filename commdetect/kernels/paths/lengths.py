"""Shortest paths by integer length from a batch of roots at once.

Distances come from a multi-source label-correcting search (Yanagisawa 2010): a node waits in the queue under its
smallest improved distance, and passes all its lanes on together. That settles at least one lane a visit, as Dijkstra's
order would, and usually many. A second pass of the same kind lists the tight edges, parents before children.
"""

import numpy as np

from commdetect.arrays import Array
from commdetect.kernels.jit import inline, lean, signed
from commdetect.kernels.lanes import equal, less, load, smallest, store, where
from commdetect.kernels.paths.blocks import Blocks
from commdetect.kernels.paths.links import HALF, HIGH, LOW, ONE, REVERSED
from commdetect.kernels.paths.sweep import Measured, Search
from commdetect.kernels.tournament import ABSENT, enter, entered_value, first_reaching

FAR = 1 << 61
"""Beyond every path's length, and small enough that three of them add up without overflow."""


@lean
def search_by_length(blocks: Blocks, block: int, roots: Array, search: Search, measured: Measured) -> int:
    """Fill `search.arcs` and `search.distances`. Returns the number of arcs."""
    _find_distances(blocks, block, roots, search.distances, measured)
    starts, stops, slots, tails = blocks.links
    arcs, distances, unseen = search.arcs, search.distances, search.unseen
    lengths, queue, tight = measured
    base, in_use = np.uint64(2 * block), np.uint64((1 << len(roots)) - 1)
    for index in range(blocks.edge_counts[block]):
        place = block + index
        gap = load(distances, tails[2 * place + 1]) - load(distances, tails[2 * place])
        length = lengths[blocks.edges[place]]
        tight[2 * index], tight[2 * index + 1] = equal(gap, length), equal(gap, -length)
    for node in range(blocks.node_counts[block]):
        unseen[node] = in_use
    for root in roots:
        enter(queue, signed(root), 0.0)

    arc_count = 0
    while queue[1] > ABSENT:
        node = take_nearest(queue)
        first, stop = starts[2 * block + node], stops[2 * block + node]
        ready = unseen[node] & ~less(FAR - 1, load(distances, node))
        for slot in range(first, stop):
            word = slots[slot]
            ready &= ~np.uint64(tight[(word >> HALF ^ ONE) - base] & unseen[word & LOW])
        unseen[node] ^= ready
        for slot in range(first, stop):
            word = slots[slot]
            crossing = tight[(word >> HALF ^ ONE) - base] & ready
            arcs[arc_count] = (word & HIGH ^ REVERSED) | crossing
            arc_count += crossing != 0
            onward = tight[(word >> HALF) - base] & ready
            if onward:
                queue_by(queue, signed(word & LOW), smallest(where(onward, load(distances, word & LOW), FAR)))
    return arc_count


@lean
def _find_distances(blocks: Blocks, block: int, roots: Array, distances: Array, measured: Measured) -> None:
    starts, stops, slots, _ = blocks.links
    for node in range(blocks.node_counts[block]):
        store(distances, node, FAR)
    for lane in range(len(roots)):
        store(distances, roots[lane], where(1 << lane, 0, load(distances, roots[lane])))
        enter(measured.queue, signed(roots[lane]), 0.0)
    while measured.queue[1] > ABSENT:
        node = take_nearest(measured.queue)
        here = load(distances, node)
        for slot in range(starts[2 * block + node], stops[2 * block + node]):
            neighbour, place = slots[slot] & LOW, slots[slot] >> HALF >> ONE
            offered, known = here + measured.lengths[blocks.edges[place]], load(distances, neighbour)
            better = less(offered, known)
            if better:
                store(distances, neighbour, where(better, offered, known))
                queue_by(measured.queue, signed(neighbour), smallest(where(better, offered, FAR)))


@inline
def queue_by(queue: Array, node: int, distance: int) -> None:
    if -distance > entered_value(queue, node):
        enter(queue, node, -np.float64(distance))


@inline
def take_nearest(queue: Array) -> int:
    node = first_reaching(queue, queue[1])
    enter(queue, node, ABSENT)
    return node
