"""Count shortest paths forwards along the arcs, and send flow backwards along them (Brandes 2001, 2008).

A node's *delta* is its flow, which is its demand plus its dependency, divided by its path count. An arc's credit is
then the parent's count times the child's delta, and a parent adds up its children's deltas, so no arc costs a division.
"""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.paths.links import HALF, ONE
from commdetect.kernels.runtime.jit import flag, inline, lean, signed
from commdetect.kernels.runtime.lanes import add_capped, equal, filled, less, load, store, total, where

MOST_PATHS = 1e280
"""Above this a count is about to overflow, or its delta to lose digits."""

_FEW_PATHS = np.iinfo(np.int16).max


@inline
def count_paths(
    arcs: Array, tails: Array, roots: Array, node_count: int, short_counts: Array, path_counts: Array, limit: float
) -> bool:
    """Fill `path_counts`, and say whether all are within `limit`."""
    return _count(arcs, tails, roots, node_count, short_counts, path_counts, limit, flag(False))


@inline
def count_parents(arcs: Array, tails: Array, roots: Array, node_count: int, short_counts: Array, counts: Array) -> None:
    """Fill `counts` with the number of arcs into each node, which is 1 for the root."""
    _count(arcs, tails, roots, node_count, short_counts, counts, MOST_PATHS, flag(True))


@lean
def _count(
    arcs: Array,
    tails: Array,
    roots: Array,
    node_count: int,
    short_counts: Array,
    path_counts: Array,
    limit: float,
    parents_only: bool,
) -> bool:
    """Most counts fit 16 bits, which is a quarter of the work."""
    add_up_paths(arcs, tails, roots, node_count, short_counts, parents_only)
    too_many = np.uint64(0)
    for node in range(node_count):
        too_many |= equal(load(short_counts, node), _FEW_PATHS)
        store(path_counts, node, load(short_counts, node))
    if not too_many:
        return True
    add_up_paths(arcs, tails, roots, node_count, path_counts, parents_only)
    too_many = np.uint64(0)
    for node in range(node_count):
        too_many |= less(limit, load(path_counts, node))
    return not too_many


@lean
def add_up_paths(
    arcs: Array, tails: Array, roots: Array, node_count: int, path_counts: Array, parents_only: bool
) -> None:
    for node in range(node_count):
        store(path_counts, node, 0)
    for lane in range(len(roots)):
        store(path_counts, roots[lane], where(1 << lane, 1, filled(path_counts, 0)))
    count, previous = filled(path_counts, 0), -1
    for arc in arcs:
        parent, child = tails[arc >> HALF], signed(tails[arc >> HALF ^ ONE])
        # Rather than wait for the store just made, go on from `count` and read the spare last row instead.
        repeats, previous = -signed(child == previous), child
        count = where(repeats, count, load(path_counts, _select(repeats, node_count, child)))
        count = add_capped(count, where(arc, filled(path_counts, 1) if parents_only else load(path_counts, parent), 0))
        store(path_counts, child, count)


@inline
def _select(mask: int, if_set: int, if_clear: int) -> int:
    """Choose by a mask of all ones or all zeros, where a branch would be mispredicted."""
    return if_clear & ~mask | if_set & mask


@lean
def send_credit(
    arcs: Array, tails: Array, path_counts: Array, deltas: Array, credits: Array, first_position: int
) -> None:
    """Add to `credits`, which starts at `first_position`, the flow that `deltas` was seeded with."""
    for index in range(len(arcs)):
        arc = arcs[len(arcs) - 1 - index]
        parent, child = tails[arc >> HALF], tails[arc >> HALF ^ ONE]
        delta = where(arc, load(deltas, child), 0.0)
        store(deltas, parent, load(deltas, parent) + delta)
        credits[(arc >> HALF >> ONE) - np.uint64(first_position)] += total(load(path_counts, parent) * delta)
