"""Local moving: each node in turn joins the community that raises modularity most (Blondel et al. 2008).

At resolution 0 that is the community to which it has most weight, which makes this label propagation as well.

A node remembers the lead of its community over the runner-up, and is looked at again only once its neighbours' moves
may have used that lead up. This prunes harder than a queue of all their neighbours (Ozaki, Tezuka and Inaba 2016).
Like the queue, it overlooks changes in the size of a community, and so it is exact at resolution 0.
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.reporting import Advance
from commdetect.kernels.moving.levels import Level, look_ahead, tally_neighbours, weight_at
from commdetect.kernels.runtime.jit import inline, kernel
from commdetect.kernels.runtime.randomness import random_word

# The share of a node's strength that a move must gain. It is far above the rounding error of a score, so every move
# is a true gain, no partition can come round again, and moving always ends.
_LEAST_GAIN = 1e-12


class _Moving(NamedTuple):
    labels: Array
    totals: Array  # each community's strength
    leads: Array  # below 0 for a node that is due
    due: Array
    tally: Array
    touched: Array


def move_nodes(
    level: Level,
    labels: Array,
    order: Array,
    resolution: float,
    stream: Array,
    advance: Advance,
    tolerance: float = 1e-4,
    restless: bool = False,
) -> float:
    """Improve `labels` in place until a sweep adds no more than `tolerance`. Return the modularity added in all.

    On a tie a node stays where it is, unless it is `restless` and draws lots in every sweep; that needs a tolerance.
    `advance` is told the number of nodes after each sweep.
    """
    total = float(level.strengths.sum())
    if not total:
        return 0.0
    moving = _start(level, labels)
    gained, gain = 0.0, np.inf
    while gain > tolerance:
        gain = 2 * _sweep(level, moving, order, resolution, total, stream, restless) / total
        gained += gain
        advance(len(order))
    return gained


@kernel
def _start(level: Level, labels: Array) -> _Moving:
    count = len(labels)
    totals, leads = np.zeros(count, np.int64), np.empty(count, np.int64)
    for node in range(count):
        totals[labels[node]] += level.strengths[node]
        leads[node] = -1
    due, touched = np.empty(count, np.uint32), np.empty(count + 1, np.uint32)
    return _Moving(labels, totals, leads, due, np.zeros(count, np.int64), touched)


@kernel
def _sweep(
    level: Level, moving: _Moving, order: Array, resolution: float, total: float, stream: Array, restless: bool
) -> float:
    """Give each node that is due its best community, and return the weight gained over chance."""
    labels, totals, leads, due, tally, touched = moving
    due_count = 0
    for node in order:
        due[np.uint64(due_count)] = node
        due_count += leads[node] < 0
    due = due[:due_count]

    gained, vacant = 0.0, 0
    for position in range(due_count):
        look_ahead(level, due, position, labels, tally, totals)
        node = due[position]
        home, strength = labels[node], level.strengths[node]
        count = tally_neighbours(level, node, labels, tally, touched, 0)
        totals[home] -= strength
        crowding = resolution * (strength / total)
        margin = _LEAST_GAIN * (1 + resolution) * strength
        staying = tally[home] - crowding * totals[home]
        tally[home] = 0
        salt, jitter = random_word(stream), margin / 2**33
        best, best_score, runner_up = home, staying + (jitter * _scrambled(home, salt) if restless else margin), 0.0
        for index in range(count):
            label = touched[index]
            score = tally[label] - crowding * totals[label] + jitter * _scrambled(label, salt)
            tally[label] = 0
            runner_up = max(runner_up, min(score, best_score))
            best = label if score > best_score else best
            best_score = max(score, best_score)
        if best_score < 0:  # better off alone; as the node has company now, some label must be free
            while totals[vacant]:
                vacant = (vacant + 1) % len(totals)
            best, best_score = np.uint32(vacant), 0.0
        totals[best] += strength
        lead = max(best_score - runner_up, 0.0)
        leads[node] = -1 if restless and lead < margin else lead
        if best != home:
            labels[node] = best
            gained += best_score - staying
            _shorten_leads(level, node, home, labels, leads)
    return gained


@inline
def _scrambled(label: int, salt: np.uint64) -> np.int64:
    """A number below 2**32 that breaks ties at random, without a branch."""
    return np.int64(((salt ^ np.uint64(label)) * (salt | np.uint64(1))) >> np.uint64(32))


@inline
def _shorten_leads(level: Level, node: int, left: int, labels: Array, leads: Array) -> None:
    """A neighbour loses the edge's weight if a rival community gained it, and again if its own community lost it."""
    joined = labels[node]
    for slot in range(level.starts[node], level.stops[node]):
        neighbour = level.neighbours[slot]
        label = labels[neighbour]
        leads[neighbour] -= weight_at(level.weights, slot) * ((label != joined) + (label == left))
