"""The weighted graphs that Louvain and Leiden climb through, and the aggregation that makes one from another.

Weights are integers, so that no sum drifts however often nodes move. Edges to one community are added up in a dense
tally with a list of the entries in use, and each thread writes its rows into space set aside for it (Sahu 2024,
"GVE-Leiden").
"""

from collections.abc import Callable
from itertools import pairwise
from math import frexp
from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array, offsets_of
from commdetect.core.parallel import map_chunks
from commdetect.kernels.graph.adjacency import Adjacency
from commdetect.kernels.runtime.bits import bit_length, prefetch
from commdetect.kernels.runtime.jit import inline, kernel
from commdetect.kernels.runtime.randomness import random_below

LEAST_GAIN = 1e-9
"""The share of a node's strength and penalty that a move must gain. It is far above the rounding of weights and scores,
so every move is a true gain, no partition can come round again, and moving always ends."""
SIGNED_TERMS = 4
_WEIGHT_BITS = 60
_DROPPED_BITS = 18  # of a float's 53
_SLOTS_WORTH_A_THREAD = 200_000
_FEWEST_RUNS = 4096
_LONGEST_RUN = 64
_FEWEST_TIERED_NODES = 1000
_NODES_THAT_STAY_IN_CACHE = 100_000


class Level(NamedTuple):
    """Node v owns the slots `starts[v]` up to `stops[v]`, each with a neighbour and a weight.

    `weights` is empty if all are 1. Edges inside a node have no slots, but count towards its strength, which adds up
    the sizes of weights.

    The null model has a term for each of the `divisors`, and `node_weights` has a node's terms side by side. It expects
    two nodes to share the sum, over the terms, of one's weight times the other's in the mirrored term, over the
    divisor. One term is a plain network's strengths; two are out and in; four put negative ones between those. The
    length of a tuple is known when compiling, so a plain network pays nothing for the others.
    """

    starts: Array
    stops: Array
    neighbours: Array
    weights: Array
    strengths: Array
    node_weights: Array
    divisors: tuple[float, ...]

    def singletons(self) -> Array:
        """The labels that put each node in a community of its own."""
        return np.arange(len(self.starts), dtype=np.uint32)


class Groups(NamedTuple):
    """Group g has the nodes `members[offsets[g]]` up to `members[offsets[g + 1]]`; `labels` gives each node's group.

    `slots_before[g]` counts the slots of the groups before g.
    """

    labels: Array
    members: Array
    offsets: Array
    slots_before: Array

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    def of_first(self, values: Array) -> Array:
        """For each group, the value of its first node."""
        return values.take(self.members.take(self.offsets[:-1]))


def base_level(adjacency: Adjacency, edge_weights: Array | None) -> Level:
    """With modularity's null model."""
    starts, stops = adjacency.offsets[:-1], adjacency.offsets[1:]
    if edge_weights is None or (edge_weights == np.abs(edge_weights[:1])).all():
        weights, strengths = np.empty(0, np.int64), (stops - starts).astype(np.int64)
    else:
        weights = sizes = as_integers(np.abs(edge_weights))[adjacency.edges]
        if edge_weights.min() < 0:
            sizes = sizes + (sizes & 1)  # see `tally_neighbours`
            weights = np.where(edge_weights[adjacency.edges] < 0, -sizes, sizes)
        strengths = np.diff(offsets_of(sizes)[adjacency.offsets])
    return Level(starts, stops, adjacency.neighbours, weights, strengths, strengths, (float(strengths.sum() or 1),))


def with_null_model(level: Level, terms: Array, divisors: Array) -> Level:
    """`terms` has a row of node weights for each divisor. Their quotients are in the units of the level's weights."""
    unit = 2.0 ** (_WEIGHT_BITS - frexp(terms.sum())[1])
    unit = unit if (terms % 1).any() else min(unit, 1)
    node_weights = np.ceil(terms.T.ravel() * unit).astype(np.int64)
    return level._replace(node_weights=node_weights, divisors=tuple((divisors * unit * unit).tolist()))


def as_integers(weights: Array) -> Array:
    """Scale so that the total is just under 2**60. No edge is rounded away.

    Shares of the largest weight, without their last bits, are the same in whatever unit the weights were given.
    """
    shares = weights / weights.max()
    bits = shares.view(np.int64)
    bits += 1 << _DROPPED_BITS - 1
    bits &= -1 << _DROPPED_BITS
    shares *= 2.0 ** (_WEIGHT_BITS - frexp(shares.sum())[1])
    return np.ceil(np.maximum(shares, 1, out=shares), out=shares).astype(np.int64)


@inline
def weight_at(weights: Array, slot: int) -> int:
    return weights[slot] if len(weights) else 1


@inline
def has_signs(level: Level) -> bool:
    return len(level.divisors) == SIGNED_TERMS


@inline
def add_terms(level: Level, totals: Array, label: int, node: int, sign: int) -> None:
    """Add a node's weights to the totals of a label, or with a `sign` of -1 take them away."""
    terms = len(level.divisors)
    for term in range(terms):
        totals[label * terms + term] += sign * level.node_weights[node * terms + term]


@inline
def set_penalties(level: Level, node: int, resolution: float, penalties: Array) -> float:
    """What the node pays for each unit of a community's total in each term. The first is returned, for a register."""
    terms = len(level.divisors)
    for term in range(terms):
        penalties[terms - 1 - term] = resolution * (level.node_weights[node * terms + term] / level.divisors[term])
    return penalties[0]


@inline
def penalty_in(level: Level, first: float, penalties: Array, totals: Array, label: int) -> float:
    terms = len(level.divisors)
    penalty = first * totals[label * terms]
    for term in range(1, terms):
        penalty += penalties[term] * totals[label * terms + term]
    return penalty


@inline
def tally_neighbours(level: Level, node: int, labels: Array, tally: Array, touched: Array, count: int) -> int:
    """Add the node's edges to `tally` by the label at their far end. New labels extend the `count` in `touched`.

    Signed weights could add up to 0 and look new again. So they are even, and their tallies are kept odd.
    """
    for slot in range(level.starts[node], level.stops[node]):
        label = labels[level.neighbours[slot]]
        so_far = tally[label]
        touched[np.uint64(count)] = label
        count += so_far == 0
        tally[label] = (so_far | has_signs(level)) + weight_at(level.weights, slot)
    return count


@inline
def look_ahead(
    level: Level, nodes: Array, position: int, labels: Array, tally: Array, totals: Array, stride: int
) -> None:
    """Start the loads that the next few `nodes` will need, which no processor could foresee.

    Each load needs the one before, so they are staged: bounds, slots, the neighbours' labels, and what those index.
    `totals` has `stride` items for each label.
    """
    node = _ahead(nodes, position, 12)
    prefetch(level.starts, node)
    prefetch(level.stops, node)
    node = _ahead(nodes, position, 6)
    prefetch(level.neighbours, level.starts[node])
    if len(level.weights):
        prefetch(level.weights, level.starts[node])
    if len(labels) < _NODES_THAT_STAY_IN_CACHE:
        return
    prefetch(level.neighbours, level.stops[node])
    node = _ahead(nodes, position, 3)
    prefetch(level.strengths, node)
    for slot in range(level.starts[node], level.stops[node]):
        prefetch(labels, level.neighbours[slot])
    node = _ahead(nodes, position, 1)
    for slot in range(level.starts[node], level.stops[node]):
        label = labels[level.neighbours[slot]]
        prefetch(tally, label)
        prefetch(totals, label * stride)


@inline
def _ahead(nodes: Array, position: int, distance: int) -> int:
    return nodes[np.uint64(min(position + distance, len(nodes) - 1))]


@kernel
def visiting_order(level: Level, stream: Array, hubs_last: bool) -> Array:
    """The nodes in random order. A large level is shuffled in short runs, whose slots lie together in memory.

    With `hubs_last`, that order holds only among degrees with equally many binary digits. A hub then chooses between
    groups that have formed around it, and not between single neighbours that all look alike. A small level
    stays fully random even so, since varied trials are what finds its best partition.
    """
    node_count = len(level.starts)
    run_length = min(node_count // _FEWEST_RUNS + 1, _LONGEST_RUN)
    runs = np.zeros(-(-node_count // run_length), np.uint32)
    for run in range(len(runs)):
        other = random_below(stream, run + 1)
        runs[run] = runs[other]
        runs[other] = run
    tiered = hubs_last and node_count >= _FEWEST_TIERED_NODES
    tiers = np.zeros(node_count, np.uint32)
    cursors = np.zeros(34, np.uint32)
    for node in range(node_count):
        tiers[node] = bit_length(level.stops[node] - level.starts[node]) * tiered
        cursors[tiers[node] + 1] += 1
    for tier in range(1, len(cursors)):
        cursors[tier] += cursors[tier - 1]
    order = np.empty(node_count, np.uint32)
    for run in range(len(runs)):
        for node in range(runs[run] * run_length, min((runs[run] + 1) * run_length, node_count)):
            order[cursors[tiers[node]]] = node
            cursors[tiers[node]] += 1
    return order


@kernel
def group_nodes(level: Level, labels: Array, order: Array) -> Groups:
    """Number the labels in use by their first appearance in `order`, and list each one's nodes in that order."""
    numbers = np.zeros(len(labels), np.uint32)
    renumbered = np.empty(len(labels), np.uint32)
    offsets = np.zeros(len(labels) + 2, np.uint32)
    slots_before = np.zeros(len(labels) + 1, np.uint32)
    count = 0
    for node in order:
        label = labels[node]
        if numbers[label] == 0:
            count += 1
            numbers[label] = count
        number = numbers[label]
        renumbered[node] = number - 1
        offsets[number + 1] += 1
        slots_before[number] += level.stops[node] - level.starts[node]
    for group in range(count):
        offsets[group + 2] += offsets[group + 1]
        slots_before[group + 1] += slots_before[group]
    members = np.empty(len(labels), np.uint32)
    for node in order:
        cursor = renumbered[node] + 1
        members[offsets[cursor]] = node
        offsets[cursor] += 1
    return Groups(renumbered, members, offsets[: count + 1], slots_before[: count + 1])


def over_groups(groups: Groups, work: Callable[[int, int], None], threads: int) -> None:
    """Call `work(first, stop)` on ranges of groups with about equally many slots. Groups must not affect each other."""
    slots = int(groups.slots_before[-1])
    shares = min(threads, slots // _SLOTS_WORTH_A_THREAD)
    if shares < 2:
        return work(0, groups.size)
    cuts = groups.slots_before.searchsorted(np.arange(shares, dtype=np.uint32) * (slots // shares)).tolist()
    list(map_chunks(lambda bounds: work(*bounds), list(pairwise([*cuts, groups.size])), threads))


def aggregate(level: Level, groups: Groups, threads: int) -> Level:
    """The level that has a node for each group."""
    room = int(groups.slots_before[-1])
    starts, stops = np.empty((2, groups.size), np.uint32)
    slots = np.empty(room, np.uint32), np.empty(room, np.int64)
    sums = np.empty(groups.size, np.int64), np.zeros(groups.size * len(level.divisors), np.int64)
    coarse = Level(starts, stops, *slots, *sums, level.divisors)
    over_groups(groups, lambda first, stop: _aggregate(level, groups, first, stop, coarse), threads)
    return coarse


@kernel
def _aggregate(level: Level, groups: Groups, first: int, stop: int, coarse: Level) -> None:
    tally = np.zeros(len(coarse.starts), np.int64)
    touched = np.empty(len(coarse.starts) + 1, np.uint32)
    slot = np.uint64(groups.slots_before[first])
    for group in range(first, stop):
        tally[group] = 1  # as if already listed, which leaves out the edges inside
        count = strength = 0
        for position in range(groups.offsets[group], groups.offsets[group + 1]):
            look_ahead(level, groups.members, position, groups.labels, tally, tally, 1)
            node = groups.members[position]
            strength += level.strengths[node]
            add_terms(level, coarse.node_weights, group, node, 1)
            count = tally_neighbours(level, node, groups.labels, tally, touched, count)
        tally[group] = 0
        coarse.starts[group] = slot
        for index in range(count):
            neighbour = touched[index]
            coarse.neighbours[slot] = neighbour
            coarse.weights[slot] = tally[neighbour] - has_signs(level)
            tally[neighbour] = 0
            slot += np.uint64(1)
        coarse.stops[group] = slot
        coarse.strengths[group] = strength
