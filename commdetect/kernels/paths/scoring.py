"""Edge scores from batches of roots: search, give every node its demand, and send that back to the roots.

Without directions each pair is seen from both ends, so credits are twice the scores. With directions they are made so:
an exact search counts double, and a sampled root, which takes only its share of a pair, is searched both ways.
"""

from commdetect.core.arrays import Array
from commdetect.kernels.paths.batches import Batches
from commdetect.kernels.paths.blocks import Blocks, is_directed
from commdetect.kernels.paths.credit import MOST_PATHS, count_parents, count_paths
from commdetect.kernels.paths.demand import count_ends, send_demand, send_scaled_demand
from commdetect.kernels.paths.hops import Goal, search_by_hops
from commdetect.kernels.paths.lengths import search_by_length
from commdetect.kernels.paths.ratios import count_unbounded_paths
from commdetect.kernels.paths.walkers import send_walkers
from commdetect.kernels.paths.workspace import Measured, Search, Workspace
from commdetect.kernels.runtime.jit import flag, kernel, lean, signed
from commdetect.kernels.runtime.lanes import filled, where


@lean
def find_arcs(
    blocks: Blocks,
    block: int,
    roots: Array,
    head_starts: Array,
    search: Search,
    measured: Measured | None,
    with_distances: bool,
    backward: bool,
    goal: Goal | None,
) -> int:
    if measured is None:
        return search_by_hops(blocks, block, roots, head_starts, search, with_distances, backward, goal)
    return search_by_length(blocks, block, roots, search, measured, backward)


@kernel
def score_batches(
    blocks: Blocks,
    batches: Batches,
    first: int,
    stop: int,
    workspace: Workspace,
    powers: Array | None,
    samples: int | None,
    by_load: bool | None,
    credits: Array,
    ends: Array,
    first_position: int,
) -> bool:
    for batch in range(first, stop):
        if not score_batch(blocks, batches, batch, workspace, powers, samples, by_load, credits, ends, first_position):
            return False
    return True


@lean
def score_batch(
    blocks: Blocks,
    batches: Batches,
    batch: int,
    workspace: Workspace,
    powers: Array | None,
    samples: int | None,
    by_load: bool | None,
    credits: Array,
    ends: Array,
    first_position: int,
) -> bool:
    """Add one batch's credit into `credits`, which starts at `first_position`.

    Unless `ends` is empty, each stored node gets there the part of its edges' credit that starts or stops at it.

    Returns False if path counts overflow; call again with rows of `powers`. Where `powers`, `samples` or `by_load` is
    None, numba does not even compile what depends on it.
    """
    tails, path_counts, deltas = blocks.links.tails, workspace.path_counts, workspace.deltas
    block, start = signed(batches.blocks[batch]), batches.starts[batch]
    roots, node_count = batches.roots[start : batches.starts[batch + 1]], signed(blocks.node_counts[block])
    weights, head_starts = blocks.weights[2 * block : 2 * block + node_count], blocks.head_starts[2 * block :]
    is_sampled, search = flag(samples is not None and node_count > samples), workspace.search
    root_weights = filled(path_counts, 0.0)
    for lane in range(len(roots)):
        root_weights = where(1 << lane, batches.weights[start + lane], root_weights)
    pair_weights = root_weights * (1 + is_directed(blocks))

    for way in range(1 + (is_sampled and is_directed(blocks))):
        # Walkers head for the root, so their search runs against the arcs.
        backward = flag(way != (by_load is not None and by_load))
        arc_count = find_arcs(blocks, block, roots, head_starts, search, workspace.measured, is_sampled, backward, None)
        arcs = search.arcs[:arc_count]
        if len(ends):
            first_node = 2 * (block - first_position)
            count_ends(roots, pair_weights, workspace, not is_sampled, ends[first_node : first_node + node_count])
        if by_load is not None and by_load and backward:
            count_parents(arcs, tails, roots, node_count, workspace.short_counts, path_counts)
            send_walkers(arcs, tails, pair_weights, weights, path_counts, deltas, credits, first_position)
            if not is_sampled:
                return True
        if powers is not None:
            count_unbounded_paths(arcs, tails, roots, node_count, path_counts, powers)
        elif not count_paths(arcs, tails, roots, node_count, workspace.short_counts, path_counts, MOST_PATHS):
            return False
        if by_load is not None and by_load and backward:
            # A pair's load differs by direction, so it cannot be scaled as betweenness is. But the scaled betweenness
            # less the plain one has mean 0 and nearly the opposite of load's error, which makes it a control variate.
            send_demand(arcs, tails, 0.0 - pair_weights, weights, workspace, powers, credits, first_position)
        if samples is not None and is_sampled:
            send_scaled_demand(
                arcs, blocks, block, roots, backward, root_weights, workspace, powers, credits, first_position
            )
        else:
            send_demand(arcs, tails, pair_weights, weights, workspace, powers, credits, first_position)
    return True
