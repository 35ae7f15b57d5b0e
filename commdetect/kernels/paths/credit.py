"""Count shortest paths forwards along the arcs, and send flow backwards along them (Brandes 2001, 2008).

A node's *share* is its flow divided by its number of paths. An arc's credit is then the parent's paths times the
child's share, and a parent's share is its own demand's plus its children's, so no arc costs a division.
"""

import numpy as np

from commdetect.arrays import Array
from commdetect.kernels.jit import lean
from commdetect.kernels.lanes import filled, less, load, store, total, where
from commdetect.kernels.paths.links import HALF, ONE

MOST_PATHS = 1e280
"""Above this a count is about to overflow, or its share to lose digits."""


@lean
def count_paths(arcs: Array, tails: Array, roots: Array, node_count: int, paths: Array) -> None:
    for node in range(node_count):
        store(paths, node, 0.0)
    for lane in range(len(roots)):
        store(paths, roots[lane], where(1 << lane, 1.0, filled(paths, 0.0)))
    for arc in arcs:
        parent, child = tails[arc >> HALF], tails[arc >> HALF ^ ONE]
        store(paths, child, load(paths, child) + where(arc, load(paths, parent), 0.0))


@lean
def send_credit(arcs: Array, tails: Array, paths: Array, shares: Array, credits: Array, first_place: int) -> None:
    """Add to `credits`, which starts at `first_place`, the flow that `shares` was seeded with."""
    for index in range(len(arcs)):
        arc = arcs[len(arcs) - 1 - index]
        parent, child = tails[arc >> HALF], tails[arc >> HALF ^ ONE]
        share = where(arc, load(shares, child), 0.0)
        store(shares, parent, load(shares, parent) + share)
        credits[(arc >> HALF >> ONE) - np.uint64(first_place)] += total(load(paths, parent) * share)


@lean
def has_too_many(paths: Array, node_count: int, limit: float) -> bool:
    lanes = np.uint64(0)
    for node in range(node_count):
        lanes |= less(limit, load(paths, node))
    return lanes != 0
