"""Local moving: each node in turn joins the community that raises the objective most (Blondel et al. 2008).

At resolution 0 that is the community to which it has most weight, which makes this label propagation as well.

A node remembers the margin of its community over the runner-up, and is looked at again only once its neighbours' moves
may have used that margin up. This prunes harder than a queue of all their neighbours (Ozaki, Tezuka and Inaba 2016).
Like the queue, it overlooks changes in the size of a community, and so it is exact at resolution 0. `settle_nodes`
allows for those changes too.
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.reporting import Advance
from commdetect.kernels.moving.levels import (
    LEAST_GAIN,
    Level,
    add_terms,
    has_signs,
    look_ahead,
    penalty_in,
    set_penalties,
    tally_neighbours,
    weight_at,
)
from commdetect.kernels.runtime.jit import inline, kernel
from commdetect.kernels.runtime.randomness import random_word


class _Moving(NamedTuple):
    labels: Array
    totals: Array  # each community's node weights
    margins: Array  # below 0 for a node that is due
    turnover: Array  # each community's node weights that came or went
    due: Array
    tally: Array
    touched: Array
    penalties: Array


def move_nodes(
    level: Level,
    labels: Array,
    order: Array,
    resolution: float,
    stream: Array,
    advance: Advance,
    tolerance: float = 1e-4,
    redraw_ties: bool = False,
) -> float:
    """Improve `labels` in place until a sweep adds no more than `tolerance`. Return what was added in all.

    Gains are shares of the total edge weight. Only the nodes in `order` move.
    On a tie a node stays where it is, unless `redraw_ties` has it draw lots in every sweep.
    `advance` is told the number of nodes after each sweep.
    """
    total_strength = float(level.strengths.sum())
    if not total_strength:
        return 0.0
    moving = _start(level, labels)
    gained, gain = 0.0, np.inf
    while gain > tolerance:
        gain = 2 * _sweep(level, moving, order, resolution, stream, redraw_ties) / total_strength
        gained += gain
        advance(len(order))
    return gained


def settle_nodes(level: Level, labels: Array, order: Array, resolution: float, stream: Array) -> bool:
    """Move nodes until no single move gains anything, and say whether any moved."""
    moving, has_moved = _start(level, labels), False
    while _sweep(level, moving, order, resolution, stream, False):
        _allow_for_turnover(level, moving, resolution)
        has_moved = True
    return has_moved


@kernel
def _allow_for_turnover(level: Level, moving: _Moving, resolution: float) -> None:
    """Narrow each margin by the most that its own community can have grown, and any other shrunk."""
    most, terms = 0, len(level.divisors)
    for turnover in moving.turnover:
        most = max(most, turnover)
    for node in range(len(moving.labels)):
        set_penalties(level, node, resolution, moving.penalties)
        for term in range(terms):
            own = moving.turnover[moving.labels[node] * terms + term]
            moving.margins[node] -= abs(moving.penalties[term]) * (own + most)
    for label in range(len(moving.turnover)):
        moving.turnover[label] = 0


@kernel
def _start(level: Level, labels: Array) -> _Moving:
    count = len(labels)
    totals, margins = np.zeros(len(level.node_weights), np.int64), np.empty(count)
    for node in range(count):
        add_terms(level, totals, labels[node], node, 1)
        margins[node] = -1
    due, touched = np.empty(count, np.uint32), np.empty(count + 1, np.uint32)
    turnover, tally = np.zeros(len(totals), np.int64), np.zeros(count, np.int64)
    return _Moving(labels, totals, margins, turnover, due, tally, touched, np.empty(len(level.divisors)))


@kernel
def _sweep(level: Level, moving: _Moving, order: Array, resolution: float, stream: Array, redraw_ties: bool) -> float:
    """Give each node that is due its best community, and return the gain."""
    labels, totals, margins, turnover, due, tally, touched, penalties = moving
    due_count = 0
    for node in order:
        due[np.uint64(due_count)] = node
        due_count += margins[node] < 0
    due = due[:due_count]

    gained, vacant = 0.0, 0
    for position in range(due_count):
        look_ahead(level, due, position, labels, tally, totals, len(level.divisors))
        node = due[position]
        home = labels[node]
        count = tally_neighbours(level, node, labels, tally, touched, 0)
        add_terms(level, totals, home, node, -1)
        first = set_penalties(level, node, resolution, penalties)
        penalty = penalty_in(level, first, penalties, totals, home)
        least_gain = LEAST_GAIN * (level.strengths[node] + abs(penalty))
        staying = tally[home] - penalty
        tally[home] = -level.strengths[node] - 1 if has_signs(level) else 0  # so that it is no rival to itself
        salt, jitter = random_word(stream), least_gain / 2**33
        best, best_score, runner_up = (
            home,
            staying + (jitter * _scrambled(home, salt) if redraw_ties else least_gain),
            0.0,
        )
        for index in range(count):
            label = touched[index]
            score = tally[label] - penalty_in(level, first, penalties, totals, label) + jitter * _scrambled(label, salt)
            tally[label] = 0
            runner_up = max(runner_up, min(score, best_score))
            best = label if score > best_score else best
            best_score = max(score, best_score)
        tally[home] = 0
        if best_score < 0:  # better off alone; as the node has company now, some label must be free
            while _is_in_use(level, totals, vacant):
                vacant = (vacant + 1) % len(labels)
            best, best_score = np.uint32(vacant), 0.0
        add_terms(level, totals, best, node, 1)
        margin = max(best_score - runner_up, 0.0)
        margins[node] = -1 if redraw_ties and margin < least_gain else margin
        if best != home:
            labels[node] = best
            add_terms(level, turnover, home, node, 1)
            add_terms(level, turnover, best, node, 1)
            gained += best_score - staying
            narrow_margins(level, node, home, labels, margins)
    return gained


@inline
def _is_in_use(level: Level, totals: Array, label: int) -> bool:
    terms, bits = len(level.divisors), 0
    for term in range(terms):
        bits |= totals[label * terms + term]
    return bits != 0


@inline
def _scrambled(label: int, salt: np.uint64) -> np.int64:
    """A number below 2**32 that breaks ties at random, without a branch."""
    return np.int64(((salt ^ np.uint64(label)) * (salt | np.uint64(1))) >> np.uint64(32))


@inline
def narrow_margins(level: Level, node: int, left: int, labels: Array, margins: Array) -> None:
    """A neighbour loses the edge's weight if a rival community gained it, and again if its own community lost it.

    A negative edge counts the other way round.
    """
    joined = labels[node]
    for slot in range(level.starts[node], level.stops[node]):
        neighbour = level.neighbours[slot]
        label, weight = labels[neighbour], weight_at(level.weights, slot)
        times = (label != joined) + (label == left)
        margins[neighbour] -= weight * (times - 2 if has_signs(level) and weight < 0 else times)
