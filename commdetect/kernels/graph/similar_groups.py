"""Find the groups that are alike, by their Jaccard index, through an inverted index from nodes to their groups.

Only groups that share a node are ever compared, so the work is the sum over nodes of their squared number of groups.
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array, offsets_of, stable_order
from commdetect.kernels.graph.adjacency import Adjacency
from commdetect.kernels.runtime.jit import helper, inline, kernel


class Pool(NamedTuple):
    """Group g's `members` start at `offsets[g]`, and node v's `groups` at `node_offsets[v]`."""

    members: Array
    offsets: Array
    groups: Array
    node_offsets: Array


class Scratch(NamedTuple):
    """By group. `shared` is all 0 between calls."""

    shared: Array
    touched: Array


def pool_of(members: Array, sizes: Array) -> Pool:
    groups = np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes)[stable_order(members)]
    return Pool(members, offsets_of(sizes), groups, offsets_of(np.bincount(members)))


def new_scratch(pool: Pool) -> Scratch:
    return Scratch(*np.zeros((2, len(pool.offsets)), np.uint32))


@inline
def _count_shared(pool: Pool, group: int, scratch: Scratch) -> int:
    """List the groups that meet this one, itself included, and return how many they are."""
    count = 0
    for row in range(pool.offsets[group], pool.offsets[group + 1]):
        node = pool.members[row]
        for entry in range(pool.node_offsets[node], pool.node_offsets[node + 1]):
            other = scratch.touched[np.uint64(count)] = pool.groups[np.uint64(entry)]
            count += scratch.shared[other] == 0
            scratch.shared[other] += 1
    return count


@inline
def _take_jaccard(pool: Pool, group: int, other: int, scratch: Scratch) -> float:
    shared, scratch.shared[other] = scratch.shared[other], 0
    return shared / (_size(pool, group) + _size(pool, other) - shared)


@kernel
def recurrences(
    pool: Pool, runs: Array, run_count: int, alike: float, first: int, stop: int, scratch: Scratch
) -> Array:
    """For the groups from `first` to `stop`: the mean over the runs of the best Jaccard index that is `alike`."""
    means, best = np.zeros(stop - first), np.zeros(run_count)
    for group in range(first, stop):
        for index in range(_count_shared(pool, group, scratch)):
            other = scratch.touched[index]
            jaccard = _take_jaccard(pool, group, other, scratch)
            if jaccard >= alike:
                best[runs[other]] = max(best[runs[other]], jaccard)
        for run in range(run_count):
            means[group - first] += best[run] / run_count
            best[run] = 0
    return means


@kernel
def unlike_groups(pool: Pool, order: Array, alike: float, scratch: Scratch) -> Array:
    """Marks each group in `order` that is not `alike` to an earlier one that was marked."""
    is_kept, is_alike = np.zeros(len(pool.offsets) - 1, np.bool_), np.zeros(len(pool.offsets) - 1, np.bool_)
    for group in order:
        if not is_alike[group]:
            is_kept[group] = True
            for index in range(_count_shared(pool, group, scratch)):
                other = scratch.touched[index]
                is_alike[other] |= _take_jaccard(pool, group, other, scratch) >= alike
    return is_kept


@kernel
def shares_in_parts(
    pool: Pool, by_size: Array, adjacency: Adjacency, support: Array, size_ratio: float, support_ratio: float
) -> Array:
    """For each group, the share of its edges that its parts hold. `by_size` lists the groups from the smallest up.

    A part is a group with at most `size_ratio` of its size, and more than `support_ratio` of its support.
    """
    shares, marks = np.zeros(len(by_size)), np.full(len(adjacency.offsets), -1)
    firmest = np.zeros(len(adjacency.edges))  # by slot: the highest support of a small enough group with that edge
    slots, part = np.empty(len(adjacency.edges) + 1, np.uint32), 0
    for group in by_size:
        while _size(pool, by_size[part]) <= size_ratio * _size(pool, group):
            for slot in slots[: _list_inside(pool, by_size[part], adjacency, marks, slots)]:
                firmest[slot] = max(firmest[slot], support[by_size[part]])
            part += 1
        count = _list_inside(pool, group, adjacency, marks, slots)
        for slot in slots[:count]:
            shares[group] += firmest[slot] > support_ratio * support[group]
        shares[group] /= count
    return shares


@helper
def _list_inside(pool: Pool, group: int, adjacency: Adjacency, marks: Array, slots: Array) -> int:
    """Fill `slots` with those of the edges inside a group, and return how many they are."""
    members, count = pool.members[pool.offsets[group] : pool.offsets[group + 1]], 0
    for node in members:
        marks[node] = group
    for node in members:
        for slot in range(adjacency.offsets[node], adjacency.offsets[node + 1]):
            slots[np.uint64(count)] = slot
            count += marks[adjacency.neighbours[slot]] == group
    return count


@inline
def _size(pool: Pool, group: int) -> int:
    return pool.offsets[group + 1] - pool.offsets[group]
