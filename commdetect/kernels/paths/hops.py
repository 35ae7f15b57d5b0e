"""Breadth-first search from a batch of roots at once, with one bit a root (Then et al. 2014).

A level is found from whichever side has fewer edges to look at: the frontier, or the nodes that some lane has still
to reach (Beamer et al. 2012). The result is a flat list of arcs, so later passes need no inner loops to mispredict.

Lanes share an arc only if they cross it at the same level. Each root therefore has a head start of some levels. Any
head starts give the same answer; with each root's distance from the bulk of the graph, lanes run in step.
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.paths.blocks import Blocks, first_lists, is_directed
from commdetect.kernels.paths.links import HALF, HIGH, LOW, ONE, REVERSED, ZERO
from commdetect.kernels.paths.workspace import Search
from commdetect.kernels.runtime.bits import lowest_bit
from commdetect.kernels.runtime.jit import inline, lean, signed
from commdetect.kernels.runtime.lanes import RUN, equal, filled, load, store, store_run, where

FAR_HOPS = 1 << 29
"""The distance of a node that no directed path reaches."""


class Goal(NamedTuple):
    """Lets a search stop early, after which what it has not reached counts as out of reach. Either may be empty."""

    leader: int  # a mask of one lane out of two: go on only while it reaches some node before the other does
    targets: Array  # go on only until every lane has reached these


@lean
def search_by_hops(
    blocks: Blocks,
    block: int,
    roots: Array,
    head_starts: Array,
    search: Search,
    with_distances: bool,
    backward: bool,
    goal: Goal | None,
) -> int:
    """Fill `search.arcs`, and `search.distances` if asked. Returns the number of arcs."""
    starts, stops, slots, tails = blocks.links
    arcs, distances, unseen, fresh, frontier, waiting = search
    ahead, behind = first_lists(blocks, block, backward)
    node_count = signed(blocks.node_counts[block])
    for node in range(node_count):
        unseen[node] = (1 << len(roots)) - 1
        waiting[node] = node
    for node in range(node_count if with_distances and is_directed(blocks) else 0):
        store(distances, node, FAR_HOPS)
    level, lane_head_starts = signed(-head_starts[roots[0]]), filled(distances, 0)
    for lane in range(len(roots)):
        level = -head_starts[roots[lane]] if -head_starts[roots[lane]] < level else level
        lane_head_starts = where(1 << lane, head_starts[roots[lane]], lane_head_starts)

    frontier_size, waiting_size = 0, node_count
    waiting_slots = (2 - is_directed(blocks)) * signed(blocks.edge_counts[block])
    arc_count, unstarted = 0, np.uint64((1 << len(roots)) - 1)
    while frontier_size or unstarted:
        starting = unstarted & equal(lane_head_starts, -level)
        unstarted ^= starting
        while starting:
            root = frontier[frontier_size] = roots[lowest_bit(starting)]
            frontier_size += fresh[root] == 0
            fresh[root] |= ONE << np.uint64(lowest_bit(starting))
            starting &= starting - ONE

        frontier_slots = 0
        for index in range(frontier_size):
            node = frontier[index]
            unseen[node] ^= fresh[node]
            degree = signed(stops[ahead + node] - starts[ahead + node])
            frontier_slots += degree
            if behind != ahead:
                degree = signed(stops[behind + node] - starts[behind + node])
            waiting_slots -= degree * (unseen[node] == 0)
            if with_distances:
                store(distances, node, where(fresh[node], lane_head_starts + level, load(distances, node)))

        if goal is not None and not unstarted and _is_met(goal, search, frontier_size):
            for index in range(frontier_size):
                fresh[frontier[index]] = 0
            break

        level_start = arc_count
        if frontier_slots <= waiting_slots:
            nodes, size, own_lanes, other_lanes, turn, base = frontier, frontier_size, fresh, unseen, ZERO, ahead
        else:
            waiting_size = _still_waiting(waiting, waiting_size, unseen)
            nodes, size, own_lanes, other_lanes, turn, base = waiting, waiting_size, unseen, fresh, REVERSED, behind
        # List the nodes' slots several at a time, so that a low degree takes no loop; then keep those that lanes cross.
        listed = arc_count
        for index in range(size):
            node = nodes[index]
            at, item = listed, np.uint64(starts[base + node]) << HALF | own_lanes[node]
            listed += signed(stops[base + node] - starts[base + node])
            store_run(arcs, at, item)
            while at + RUN < listed:
                at, item = at + RUN, item + np.uint64(RUN << 32)
                store_run(arcs, at, item)
        for at in range(level_start, listed):
            word = slots[arcs[at] >> HALF]
            crossing = arcs[at] & other_lanes[word & LOW]
            arcs[arc_count] = (word & HIGH ^ turn) | crossing
            arc_count += crossing != 0

        for index in range(frontier_size):
            fresh[frontier[index]] = 0
        frontier_size = 0
        for arc in range(level_start, arc_count):
            child = tails[arcs[arc] >> HALF ^ ONE]
            frontier[frontier_size] = child
            frontier_size += fresh[child] == 0
            fresh[child] |= arcs[arc] & LOW
        level += 1
    return arc_count


@inline
def _is_met(goal: Goal, search: Search, frontier_size: int) -> bool:
    if goal.leader:
        for node in search.frontier[:frontier_size]:
            if search.fresh[node] == goal.leader and search.unseen[node]:
                return False
        return True
    for target in goal.targets:
        if search.unseen[target]:
            return False
    return len(goal.targets) > 0


@lean
def _still_waiting(waiting: Array, size: int, unseen: Array) -> int:
    kept = 0
    for index in range(size):
        node = waiting[kept] = waiting[index]
        kept += unseen[node] != 0
    return kept
