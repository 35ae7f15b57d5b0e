"""Local moving by the map equation: each node in turn joins the module that shortens the codelength most.

As in `moving/local_moving.py`, a node is looked at again only once its neighbours' moves may have used up its margin.
Logarithms are interpolated in a table. That is still one function of the partition, so moving ends, and the codelength
that is reported never uses it.
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.reporting import Advance
from commdetect.kernels.flow.map_equation import OUTSIDE, RATE, SURPLUS, TERMS, Flows, modules_of
from commdetect.kernels.moving.levels import LEAST_GAIN, look_ahead, tally_neighbours
from commdetect.kernels.moving.local_moving import narrow_margins
from commdetect.kernels.runtime.jit import inline, kernel

_TABLE_BITS = 9
_FRACTION_BITS, _EXPONENT_BIAS = 52, 1023
_KNOTS = np.log2(1 + np.arange(2**_TABLE_BITS + 1) / 2**_TABLE_BITS)
_ROUNDING = 1e-13
"""Times a rate, more than the rounding error of its `_plogp`."""
_BITS_WORTH_ANOTHER_SWEEP = 3e-3
_RIVAL_SHARE = 3
"""A module is not tried if the node has this many times more weight to its own."""
_HEAVIEST_SHARE = 8
"""Nor if it has this many times more to any other."""
_MOST_BITS_FOR_WEIGHT = 20
"""About the most by which a unit of weight to a module changes the cost of joining it."""


class _Moving(NamedTuple):
    labels: Array
    modules: Array
    index_rates: Array  # of each parent's codebook, before the Markov time
    sizes: Array
    margins: Array  # in units of weight; below 0 for a node that is due
    due: Array
    tally: Array
    touched: Array
    links: Array  # the weight to each rival module


def move_between_modules(flows: Flows, labels: Array, order: Array, advance: Advance) -> float:
    """Improve `labels` in place until a sweep saves little. Return the bits saved in all."""
    count = len(labels)
    moving = _Moving(
        labels,
        modules_of(flows, labels),
        np.zeros(flows.parent_count, np.int64),
        np.zeros(count, np.uint32),
        np.full(count, -1.0),
        np.empty(count, np.uint32),
        np.zeros(count, np.int64),
        np.empty(count + 1, np.uint32),
        np.empty(count + 1, np.int64),
    )
    _start(flows, moving)
    saved, gain = 0.0, np.inf
    # From single nodes nearly all will move, and so nearly all will be due again whatever their margins.
    keeps_margins = not moving.sizes.all()
    while gain > _BITS_WORTH_ANOTHER_SWEEP:
        gain = _sweep(flows, moving, order, keeps_margins) / flows.level.divisors[0]
        keeps_margins = True
        saved += gain
        advance(len(order))
    return saved


@inline
def _log2(value: float) -> float:
    bits = np.float64(value).view(np.int64)
    knot = np.uint64(bits >> _FRACTION_BITS - _TABLE_BITS & 2**_TABLE_BITS - 1)
    between = (bits & (1 << _FRACTION_BITS - _TABLE_BITS) - 1) * 2.0 ** (_TABLE_BITS - _FRACTION_BITS)
    below = _KNOTS[knot]
    return (bits >> _FRACTION_BITS) - _EXPONENT_BIAS + below + between * (_KNOTS[knot + np.uint64(1)] - below)


@inline
def _plogp(rate: float) -> float:
    return rate * _log2(rate)


@inline
def _cost(boundary: int, surplus: int, rate: int, markov_time: float) -> float:
    """The terms of the map equation that belong to one module."""
    leave = (boundary - surplus) * markov_time
    leaving = _plogp(leave)
    entering = _plogp((boundary + surplus) * markov_time) if surplus else leaving
    return _plogp(leave + rate) - leaving - entering


@kernel
def _start(flows: Flows, moving: _Moving) -> None:
    terms = flows.level.node_weights
    for node in range(len(moving.labels)):
        label, parent = moving.labels[node], flows.parents[node]
        moving.index_rates[parent] += terms[node * TERMS + OUTSIDE] - terms[node * TERMS + SURPLUS]
        if not moving.sizes[label]:
            module = moving.modules[label]
            module["cost"] = _cost(module["boundary"], module["surplus"], module["rate"], flows.markov_time)
            moving.index_rates[parent] += module["boundary"] + module["surplus"]
        moving.sizes[label] += 1


@kernel
def _sweep(flows: Flows, moving: _Moving, order: Array, keeps_margins: bool) -> float:
    """Give each node that is due its best module, and return the gain."""
    level, parents, _, time = flows
    labels, modules, index_rates, sizes, margins, due, tally, touched, links = moving
    due_count = 0
    for node in order:
        due[np.uint64(due_count)] = node
        due_count += (margins[node] < 0) & (level.stops[node] > level.starts[node])
    due = due[:due_count]

    gained, vacant = 0.0, 0
    for position in range(due_count):
        look_ahead(level, due, position, labels, tally, modules, 1)
        node = due[position]
        home, parent = labels[node], parents[node]
        count = tally_neighbours(level, node, labels, tally, touched, 0)
        rate, surplus = level.node_weights[node * TERMS + RATE], level.node_weights[node * TERMS + SURPLUS]
        boundary = level.node_weights[node * TERMS + OUTSIDE]
        heaviest = 0
        for index in range(count):
            boundary += tally[touched[index]]
            heaviest = max(heaviest, tally[touched[index]])
        to_home, tally[home] = tally[home], 0
        rivals, lightest = np.uint64(0), max(to_home // _RIVAL_SHARE, heaviest // _HEAVIEST_SHARE)
        for index in range(count):
            label = touched[index]
            touched[rivals], links[rivals] = label, tally[label]
            rivals += np.uint64(tally[label] > lightest)
            tally[label] = 0

        # Costs are counted from a state in which the node is in no module at all.
        left = modules[home]
        left_boundary = left["boundary"] - (boundary - 2 * to_home)
        left_cost = _cost(left_boundary, left["surplus"] - surplus, left["rate"] - rate, time)
        index_rate = index_rates[parent] - (boundary - 2 * to_home)
        staying = _plogp(index_rates[parent] * time) + left["cost"] - left_cost
        least_gain = LEAST_GAIN * (rate + boundary * time) + _ROUNDING * (index_rates[parent] * time + left["rate"])
        best, best_link, best_cost, runner_up = home, to_home, staying - least_gain, np.inf
        for rival in range(rivals):
            label, link = touched[rival], links[rival]
            other, growth = modules[label], boundary - 2 * link
            cost = _cost(other["boundary"] + growth, other["surplus"] + surplus, other["rate"] + rate, time)
            cost += _plogp((index_rate + growth) * time) - other["cost"] + _ROUNDING * other["rate"]
            runner_up = min(runner_up, max(cost, best_cost))
            best = label if cost < best_cost else best
            best_link = link if cost < best_cost else best_link
            best_cost = min(cost, best_cost)
        if sizes[home] > 1:
            alone = _plogp((index_rate + boundary) * time) + _cost(boundary, surplus, rate, time)
            runner_up = min(runner_up, max(alone, best_cost))
            if alone < best_cost:
                while sizes[vacant]:
                    vacant = (vacant + 1) % len(sizes)
                best, best_link, best_cost = np.uint32(vacant), 0, alone
        if keeps_margins:
            margins[node] = min((runner_up - best_cost) / (_MOST_BITS_FOR_WEIGHT * time), max(best_link - lightest, 0))
        if best != home:
            growth = boundary - 2 * best_link
            left["boundary"], left["cost"] = left_boundary, left_cost
            left["surplus"] -= surplus
            left["rate"] -= rate
            joined = modules[best]
            joined["boundary"] += growth
            joined["surplus"] += surplus
            joined["rate"] += rate
            joined["cost"] = _cost(joined["boundary"], joined["surplus"], joined["rate"], time)
            index_rates[parent] = index_rate + growth
            sizes[home] -= 1
            sizes[best] += 1
            labels[node] = best
            gained += staying - best_cost
            if keeps_margins:
                narrow_margins(level, node, home, labels, margins)
    return gained
