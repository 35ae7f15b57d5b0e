"""Count shortest paths forwards along the arcs, and send flow backwards along them (Brandes 2001, 2008).

A node's *share* is its flow divided by its number of paths. An arc's credit is then the parent's paths times the
child's share, and a parent's share is its own demand's plus its children's, so no arc costs a division.
"""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.paths.links import HALF, ONE
from commdetect.kernels.runtime.jit import lean, signed
from commdetect.kernels.runtime.lanes import add_capped, equal, filled, less, load, store, total, where

MOST_PATHS = 1e280
"""Above this a count is about to overflow, or its share to lose digits."""

_FEW_PATHS = np.iinfo(np.int16).max


@lean
def count_paths(
    arcs: Array,
    tails: Array,
    roots: Array,
    node_count: int,
    few_paths: Array,
    paths: Array,
    limit: float,
    parents_only: bool,
) -> bool:
    """Fill `paths`, and say whether all are within `limit`. With `parents_only`, count just the last hop.

    Most counts fit 16 bits, which is a quarter of the work.
    """
    add_up_paths(arcs, tails, roots, node_count, few_paths, parents_only)
    too_many = np.uint64(0)
    for node in range(node_count):
        too_many |= equal(load(few_paths, node), _FEW_PATHS)
        store(paths, node, load(few_paths, node))
    if not too_many:
        return True
    add_up_paths(arcs, tails, roots, node_count, paths, parents_only)
    too_many = np.uint64(0)
    for node in range(node_count):
        too_many |= less(limit, load(paths, node))
    return not too_many


@lean
def add_up_paths(arcs: Array, tails: Array, roots: Array, node_count: int, paths: Array, parents_only: bool) -> None:
    for node in range(node_count):
        store(paths, node, 0)
    for lane in range(len(roots)):
        store(paths, roots[lane], where(1 << lane, 1, filled(paths, 0)))
    count, previous = filled(paths, 0), -1
    for arc in arcs:
        parent, child = tails[arc >> HALF], signed(tails[arc >> HALF ^ ONE])
        # Rather than wait for the store just made, go on from `count` and read the spare last row instead.
        repeats, previous = -signed(child == previous), child
        count = where(repeats, count, load(paths, child & ~repeats | node_count & repeats))
        count = add_capped(count, where(arc, filled(paths, 1) if parents_only else load(paths, parent), 0))
        store(paths, child, count)


@lean
def send_credit(arcs: Array, tails: Array, paths: Array, shares: Array, credits: Array, first_place: int) -> None:
    """Add to `credits`, which starts at `first_place`, the flow that `shares` was seeded with."""
    for index in range(len(arcs)):
        arc = arcs[len(arcs) - 1 - index]
        parent, child = tails[arc >> HALF], tails[arc >> HALF ^ ONE]
        share = where(arc, load(shares, child), 0.0)
        store(shares, parent, load(shares, parent) + share)
        credits[(arc >> HALF >> ONE) - np.uint64(first_place)] += total(load(paths, parent) * share)
