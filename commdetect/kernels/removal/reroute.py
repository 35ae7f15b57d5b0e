"""The change in edge betweenness when one edge, u-v, leaves a block that stays connected.

Only pairs with one end nearer u and the other nearer v can have used the edge. For such a pair, let f be the fraction
of its shortest paths that did. That much flow now takes the shortest paths that are left, and the rest stays as it
was. So one search of the smaller graph from each node of the smaller side finds f and adds the new routes. The old
routes all ran to u, across, and on from v: one search from each of those two takes them away for all pairs at once.

With directions, side 0 is the nodes whose way to v took the arc, and side 1 those to which u's way did. They come from
two searches, against and along the arcs, and a node may be on both. Roots on side 1 are searched against the arcs. The
block need not stay connected: a pair with no path left loses its old route and gets no new one.
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.paths.batches import Batches
from commdetect.kernels.paths.blocks import Blocks, is_directed
from commdetect.kernels.paths.credit import MOST_PATHS, count_paths, send_credit
from commdetect.kernels.paths.hops import Goal
from commdetect.kernels.paths.links import HALF, HIGH, ONE
from commdetect.kernels.paths.scoring import find_arcs
from commdetect.kernels.paths.workspace import Workspace
from commdetect.kernels.runtime.jit import flag, inline, lean, signed
from commdetect.kernels.runtime.lanes import equal, filled, less, load, pick, store, total, where

PIVOT_WIDTH = 2

PIVOT = np.dtype([(name, np.int64) for name in ("length", "near_lane", "target_count")])


class Pivot(NamedTuple):
    """The removed edge, as seen by a search from its ends: u in lane 0 and v in lane 1."""

    sides: tuple[Workspace, Workspace]  # the searches that find each side; one and the same without directions
    arc_counts: Array  # by search
    targets: Array  # the larger side
    head_starts: Array  # each root's distance from its own end, which brings all lanes to the other side in step
    facts: Array  # one PIVOT record; the near lane is that of the smaller side's end


@lean
def search_from_ends(blocks: Blocks, block: int, position: int, pivot: Pivot) -> bool:
    """Search the block, without the edge at `position`, from that edge's ends. Says if it can be rerouted."""
    ends, head_starts = blocks.links.tails[2 * position : 2 * position + 2], blocks.head_starts[2 * block :]
    for side in range(1 + is_directed(blocks)):
        # A side has nodes at every level up to its last, so a search for just one side can stop there.
        workspace, goal = pivot.sides[side], Goal(is_directed(blocks) * (1 << side), pivot.targets[:0])
        pivot.arc_counts[side] = find_arcs(
            blocks, block, ends, head_starts, workspace.search, workspace.measured, flag(True), side == 0, goal
        )
    return is_directed(blocks) or pivot.sides[0].search.unseen[ends[0]] == 0


@lean
def choose_sides(blocks: Blocks, block: int, position: int, length: int, pivot: Pivot, chosen: Array) -> bool:
    """Choose the smaller side as roots, and list the other as targets. Returns False if path counts overflow."""
    facts, node_count, tails = pivot.facts[0], signed(blocks.node_counts[block]), blocks.links.tails
    ends = tails[2 * position : 2 * position + 2]
    for side in range(1 + is_directed(blocks)):
        workspace = pivot.sides[side]
        arcs, short_counts = workspace.search.arcs[: pivot.arc_counts[side]], workspace.short_counts
        if not count_paths(arcs, tails, ends, node_count, short_counts, workspace.path_counts, MOST_PATHS**0.5):
            return False
    distances = pivot.sides[0].search.distances, pivot.sides[1].search.distances
    excess = 0
    for node in range(node_count):
        excess += _is_on_side(distances[0], node, 0, length) - _is_on_side(distances[1], node, 1, length)
    near, target_count = signed(excess > 0), 0
    near_distances, far_distances = distances[near], distances[1 - near]
    for node in range(node_count):
        chosen[node] = blocks.weights[2 * block + node] * _is_on_side(near_distances, node, near, length)
        pivot.targets[target_count], pivot.head_starts[node] = node, pick(load(near_distances, node), near)
        target_count += _is_on_side(far_distances, node, 1 - near, length)
    facts.length, facts.near_lane, facts.target_count = length, near, target_count
    return True


@inline
def _is_on_side(distances: Array, node: int, side: int, length: int) -> int:
    return signed(pick(load(distances, node), 1 - side) - pick(load(distances, node), side) >= length)


@inline
def moved_length(blocks: Blocks, block: int) -> int:
    """`moved` has a number for each node; with directions, one for each side that the node may be on."""
    return signed(blocks.node_counts[block]) * (1 + is_directed(blocks))


@lean
def add_new_routes(
    blocks: Blocks, batches: Batches, batch: int, pivot: Pivot, workspace: Workspace, credits: Array, moved: Array
) -> bool:
    """Add one batch's rerouted flow to the block's `credits`, and to `moved` at both ends of each pair.

    Returns False if path counts overflow.
    """
    block, start, facts = signed(batches.blocks[batch]), batches.starts[batch], pivot.facts[0]
    roots, node_count = batches.roots[start : batches.starts[batch + 1]], signed(blocks.node_counts[block])
    tails, path_counts, deltas, distances = (
        blocks.links.tails,
        workspace.path_counts,
        workspace.deltas,
        workspace.search.distances,
    )
    near, far, targets = facts.near_lane, 1 - facts.near_lane, pivot.targets
    near_distances, near_counts = pivot.sides[near].search.distances, pivot.sides[near].path_counts
    far_distances, far_counts = pivot.sides[far].search.distances, pivot.sides[far].path_counts
    goal = Goal(signed(0), targets[: facts.target_count * is_directed(blocks)])
    side_step = moved_length(blocks, block) - node_count
    arc_count = find_arcs(
        blocks, block, roots, pivot.head_starts, workspace.search, workspace.measured, flag(True), near == 1, goal
    )

    # From each root across the edge: how far it was, by how many paths, and for how many nodes.
    across, paths_across, root_weights = filled(distances, 0), filled(path_counts, 0.0), filled(path_counts, 0.0)
    for lane in range(len(roots)):
        across = where(1 << lane, pick(load(near_distances, roots[lane]), near) + facts.length, across)
        paths_across = where(1 << lane, pick(load(near_counts, roots[lane]), near), paths_across)
        root_weights = where(1 << lane, batches.weights[start + lane], root_weights)

    needed, in_use = workspace.search.unseen, less(0.0, root_weights)
    for node in range(node_count if is_directed(blocks) else 0):  # else the search has left `unseen` all 0
        needed[node] = 0
    for index in range(facts.target_count):
        target = targets[index]
        needed[target] = in_use & ~less(load(distances, target), across + pick(load(far_distances, target), far))
    arcs = workspace.search.arcs[_keep_needed(workspace.search.arcs, arc_count, tails, needed) : arc_count]
    if not count_paths(arcs, tails, roots, node_count, workspace.short_counts, path_counts, MOST_PATHS):
        return False

    for node in range(node_count):
        store(deltas, node, 0.0)
    moved_from_roots = filled(path_counts, 0.0)
    for index in range(facts.target_count):
        target = targets[index]
        if needed[target]:
            old, new = across + pick(load(far_distances, target), far), load(distances, target)
            lost, left = paths_across * pick(load(far_counts, target), far), load(path_counts, target)
            fraction = where(equal(new, old), lost / (lost + left), 1.0)
            affected = in_use & ~less(new, old)
            flow = where(affected, fraction * root_weights * blocks.weights[2 * block + target], 0.0)
            store(deltas, target, where(affected, flow / left, 0.0))
            moved_from_roots = moved_from_roots + flow
            moved[far * side_step + target] += total(flow)
    for lane in range(len(roots)):
        moved[near * side_step + roots[lane]] += pick(moved_from_roots, lane)
    send_credit(arcs, tails, path_counts, deltas, credits, block)
    return True


@lean
def _keep_needed(arcs: Array, arc_count: int, tails: Array, needed: Array) -> int:
    """Move to the end of the list just the arcs that lead to a needed node. Returns where they start."""
    start = arc_count
    for index in range(arc_count):
        arc = arcs[arc_count - 1 - index]
        lanes = arc & needed[tails[arc >> HALF ^ ONE]]
        needed[tails[arc >> HALF]] |= lanes
        arcs[start - 1] = arc & HIGH | lanes
        start -= lanes != 0
    return start


@lean
def take_old_routes(blocks: Blocks, block: int, pivot: Pivot, credits: Array, moved: Array) -> None:
    """Subtract the flow that has `moved` from the paths between each node and its own end of the edge."""
    node_count = signed(blocks.node_counts[block])
    for side in range(1 + is_directed(blocks)):
        workspace = pivot.sides[side]
        for node in range(node_count):
            distances = load(workspace.search.distances, node)
            own_lane = 1 << (side if is_directed(blocks) else signed(pick(distances, 1) < pick(distances, 0)))
            deltas = -moved[side * node_count + node] / load(workspace.path_counts, node)
            store(workspace.deltas, node, where(own_lane, deltas, 0.0))
        arcs = workspace.search.arcs[: pivot.arc_counts[side]]
        send_credit(arcs, blocks.links.tails, workspace.path_counts, workspace.deltas, credits, block)
