"""Edge scores from batches of roots: search, give every node its demand, and send that back to the roots.

A pair's credit may be shared between its two ends in any way that adds up to the whole. Where the roots are a sample,
a root's share grows linearly along the path, which keeps its luck in being drawn off its own edges (Geisberger,
Sanders and Schultes 2008). By hops it runs from nothing on the first edge to all on the last.
"""

from typing import Any

from commdetect.arrays import Array
from commdetect.kernels.jit import flag, kernel, lean, signed
from commdetect.kernels.lanes import filled, less, load, store, where
from commdetect.kernels.paths.batches import Batches
from commdetect.kernels.paths.blocks import Blocks
from commdetect.kernels.paths.credit import MOST_PATHS, count_paths, send_credit
from commdetect.kernels.paths.hops import search_by_hops
from commdetect.kernels.paths.lengths import search_by_length
from commdetect.kernels.paths.links import HALF, LOW, ONE
from commdetect.kernels.paths.ratios import count_unbounded_paths, send_by_ratio
from commdetect.kernels.paths.sweep import Measured, Search, Sweep, unit_length
from commdetect.kernels.paths.walkers import send_walkers


@lean
def find_arcs(
    blocks: Blocks,
    block: int,
    roots: Array,
    leads: Array,
    search: Search,
    measured: Measured | None,
    with_distances: bool,
) -> int:
    if measured is None:
        return search_by_hops(blocks, block, roots, leads, search, with_distances)
    return search_by_length(blocks, block, roots, search, measured)


@kernel
def score_batches(
    blocks: Blocks,
    batches: Batches,
    first: int,
    stop: int,
    sweep: Sweep,
    powers: Array | None,
    samples: int,
    by_load: bool,
    credits: Array,
    first_place: int,
) -> bool:
    for batch in range(first, stop):
        if not score_batch(blocks, batches, batch, sweep, powers, samples, by_load, credits, first_place):
            return False
    return True


@lean
def score_batch(
    blocks: Blocks,
    batches: Batches,
    batch: int,
    sweep: Sweep,
    powers: Array | None,
    samples: int,
    by_load: bool,
    credits: Array,
    first_place: int,
) -> bool:
    """Add one batch's credit into `credits`, which starts at `first_place`.

    Returns False if path counts overflow; call again with rows of `powers`.
    """
    tails, paths, shares = blocks.links.tails, sweep.paths, sweep.shares
    block, start = signed(batches.blocks[batch]), batches.starts[batch]
    roots, node_count = batches.roots[start : batches.starts[batch + 1]], signed(blocks.node_counts[block])
    weights, is_sampled = blocks.weights[2 * block : 2 * block + node_count], node_count > samples
    leads = blocks.leads[2 * block :]
    arcs = sweep.search.arcs[: find_arcs(blocks, block, roots, leads, sweep.search, sweep.measured, is_sampled)]
    root_weights = filled(paths, 0.0)
    for lane in range(len(roots)):
        root_weights = where(1 << lane, batches.weights[start + lane], root_weights)

    if by_load:
        count_paths(arcs, tails, roots, node_count, sweep.few_paths, paths, MOST_PATHS, by_load)
        send_walkers(arcs, tails, root_weights, weights, paths, shares, credits, first_place)
        if not is_sampled:
            return True
    if powers is not None:
        count_unbounded_paths(arcs, tails, roots, node_count, paths, powers)
    elif not count_paths(arcs, tails, roots, node_count, sweep.few_paths, paths, MOST_PATHS, flag(False)):
        return False
    if by_load:
        # A pair's load differs by direction, so it cannot be scaled as betweenness is. But the scaled betweenness less
        # the plain one has mean 0 and nearly the opposite of load's error, which makes it a control variate.
        _send_demand(arcs, tails, 0.0 - root_weights, weights, sweep, powers, flag(False), credits, first_place)
    _send_demand(arcs, tails, root_weights, weights, sweep, powers, is_sampled, credits, first_place)
    if is_sampled and unit_length(sweep.measured):
        # A path of one hop has no slope to scale along, so its ends share it equally.
        starts, stops, slots, _ = blocks.links
        for lane in range(len(roots)):
            for slot in range(starts[2 * block + roots[lane]], stops[2 * block + roots[lane]]):
                place, neighbour = signed(slots[slot] >> HALF >> ONE), slots[slot] & LOW
                credits[place - first_place] += batches.weights[start + lane] * weights[neighbour]
    return True


@lean
def _send_demand(
    arcs: Array,
    tails: Array,
    root_weights: Any,
    weights: Array,
    sweep: Sweep,
    powers: Array | None,
    scaled: bool,
    credits: Array,
    first_place: int,
) -> None:
    """Add the flow between the roots and nodes of the given `weights`. Scaling it spoils `sweep.paths`."""
    paths, distances, unit = sweep.paths, sweep.search.distances, unit_length(sweep.measured)
    by_ratio = powers is not None or (scaled and not unit)
    for node in range(len(weights)):
        demand = root_weights * weights[node]
        if scaled:
            demand = where(less(unit, load(distances, node)), demand / (load(distances, node) - unit), 0.0)
        if not by_ratio:
            demand = demand / load(paths, node)
            if scaled:
                store(paths, node, load(paths, node) * (2 * load(distances, node)))
        store(sweep.shares, node, demand)
    if by_ratio:
        send_by_ratio(arcs, tails, sweep, powers, scaled, credits, first_place)
    else:
        send_credit(arcs, tails, paths, sweep.shares, credits, first_place)
