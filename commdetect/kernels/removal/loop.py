"""Girvan and Newman's loop (2002): remove the top edge, bring the scores up to date, and repeat.

Each turn sets up one *job*, a list of batches whose credits are then posted to the ledger:

- REROUTE, when the edge lay on a cycle. Only its own block changes; see `reroute.py`.
- DETACH, when it was a bridge. Each block of the two new components loses the flow between its own nodes and the
  other component, all of which discovered by one node, so each needs a single root of negative weight.
- RESCORE, from nothing: at the start, against rounding, after an overflow, and after every removal when sampling.

With directions every removal is a REROUTE, and a block that has fallen apart is split when it next goes stale.

A large job is handed to the caller, whose threads fill one row of credits for each of its fixed chunks.
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.graph.tournament import ABSENT, enter
from commdetect.kernels.paths.batches import Batches, Candidates, batch_blocks, batch_chosen
from commdetect.kernels.paths.blocks import Blocks, DepthFirst, decompose_component, is_directed
from commdetect.kernels.paths.links import Links, unlink
from commdetect.kernels.paths.scoring import score_batch
from commdetect.kernels.paths.weak_components import split_components
from commdetect.kernels.paths.workspace import Measured, Workspace
from commdetect.kernels.removal.ledger import Ledger, post_credits, top_edge
from commdetect.kernels.removal.reroute import (
    Pivot,
    add_new_routes,
    choose_sides,
    moved_length,
    search_from_ends,
    take_old_routes,
)
from commdetect.kernels.removal.stars import shrink_star
from commdetect.kernels.runtime.jit import inline, kernel, lean, signed

RESCORE, REROUTE, DETACH = range(3)

MOST_CHUNKS = 16
_LARGE_JOB = 12_000  # batches times edges; a smaller job is over before another thread has woken
_STALE_AFTER = 24  # batches searched in a block before it is worth cutting into blocks again

JOB = np.dtype(
    [(name, np.int64) for name in ("kind", "first", "stop", "batch_count", "chunk_count", "overflowed", "step")]
)


class Work(NamedTuple):
    """What a thread needs for its part of a job."""

    job: Array  # one JOB record: it covers the positions from `first` to `stop`, after `step` removals
    blocks: Blocks
    batches: Batches
    pivot: Pivot
    credits: Array  # by chunk: the credits of the job's positions, then for REROUTE the flow moved at each node
    samples: int | None


class Removal(NamedTuple):
    graph: Links
    depth_first: DepthFirst
    candidates: Candidates
    ledger: Ledger
    regions: Array  # by block: its component's first position
    staleness: Array  # by block: batches searched since it was decomposed
    removed: Array  # by step: the edge
    removed_scores: Array
    is_hub: Array  # by node: its component is known to be a star round it
    has_even_stars: bool  # all of a star's edges tie, as they do without weights and directions
    stream: Array


def remove_edges(removal: Removal, work: Work, workspace: Workspace, effort: int) -> bool:
    """Post the finished job, and go on to the last edge or until about `effort` edges have been looked at.

    Returns True if it stopped instead at a job that the caller must see to: a large one, or one that overflowed.
    """
    return _enter(removal, work, workspace, effort, 0, 0)


def do_share_of_job(removal: Removal, work: Work, workspace: Workspace, thread: int, thread_count: int) -> None:
    """Fill the chunks of the current job that fall to one of `thread_count` threads."""
    _enter(removal, work, workspace, 0, thread, thread_count)


@kernel
def _enter(removal: Removal, work: Work, workspace: Workspace, effort: int, thread: int, thread_count: int) -> bool:
    """The one entry to compiled code for both, since a second kernel would compile all the searches again."""
    job = work.job[0]
    if thread_count:
        _fill_chunks(work, workspace, thread, thread_count)
        return False
    while True:
        _post_job(removal.ledger, work)
        job.stop = job.first
        if job.step == len(removal.removed) or effort <= 0:
            return False
        _next_job(removal, work)
        effort -= (job.batch_count + 1) * (job.stop - job.first + 8)
        if job.batch_count > 1 and job.batch_count * (job.stop - job.first) >= _LARGE_JOB:
            job.chunk_count = job.batch_count if job.batch_count < MOST_CHUNKS else MOST_CHUNKS
            return True
        job.chunk_count = 1
        _fill_chunks(work, workspace, signed(0), signed(1))
        if job.overflowed:
            return True


@lean
def _fill_chunks(work: Work, workspace: Workspace, thread: int, thread_count: int) -> None:
    job, blocks, batches = work.job[0], work.blocks, work.batches
    for chunk in range(thread, job.chunk_count, thread_count):
        credits = work.credits[chunk]
        moved = credits[job.stop - job.first :]
        for index in range(_row_length(job, blocks)):
            credits[index] = 0.0
        for batch in range(chunk, job.batch_count, job.chunk_count):
            if job.kind == REROUTE:
                fits = add_new_routes(blocks, batches, batch, work.pivot, workspace, credits, moved)
            else:
                samples, no_ends = work.samples, credits[:0]
                fits = score_batch(blocks, batches, batch, workspace, None, samples, None, credits, no_ends, job.first)
            if not fits:
                job.overflowed = True


@inline
def _row_length(job: np.record, blocks: Blocks) -> int:
    return job.stop - job.first + (moved_length(blocks, job.first) if job.kind == REROUTE else 0)


@lean
def _post_job(ledger: Ledger, work: Work) -> None:
    job, credits = work.job[0], work.credits[0]
    if job.stop == job.first:
        return
    for chunk in range(1, job.chunk_count):
        more = work.credits[chunk]
        for index in range(_row_length(job, work.blocks)):
            credits[index] += more[index]
    if job.kind == REROUTE:
        take_old_routes(work.blocks, job.first, work.pivot, credits, credits[job.stop - job.first :])
    post_credits(ledger, work.blocks, job.first, job.stop, credits, job.kind == RESCORE)


@inline
def _next_job(removal: Removal, work: Work) -> None:
    job, blocks, ledger = work.job[0], work.blocks, removal.ledger
    edge, is_certain = top_edge(ledger)
    block, position = signed(ledger.blocks[edge]), signed(ledger.positions[edge])
    job.kind, job.first, job.stop, job.batch_count = RESCORE, block, block + blocks.edge_counts[block], 0
    if is_certain and removal.staleness[block] >= _STALE_AFTER:
        job.kind = DETACH  # of nothing, which just posts the new blocks
        _decompose_ends(removal, blocks, edge, job)
    elif is_certain:
        removal.removed[job.step], removal.removed_scores[job.step] = edge, ledger.scores[edge]
        job.step += 1
        ledger.scores[edge] = ABSENT
        enter(ledger.contenders, edge, ABSENT)
        unlink(removal.graph, signed(0), signed(0), edge)
        unlink(blocks.links, 2 * block, 2 * block + blocks.inward, position)
        if removal.has_even_stars and shrink_star(removal.graph, ledger, removal.is_hub, edge):
            job.kind, job.stop = DETACH, job.first
        elif work.samples is not None:
            _decompose_ends(removal, blocks, edge, job)
        elif blocks.node_counts[block] > 2 and search_from_ends(blocks, block, position, work.pivot):
            length = _length(work.pivot.sides[0].measured, edge)
            if choose_sides(blocks, block, position, length, work.pivot, removal.candidates.weights):
                job.kind = REROUTE
                job.batch_count = batch_chosen(blocks, block, removal.candidates, work.batches, signed(0))
                removal.staleness[block] += job.batch_count
        else:
            job.kind = DETACH
            middle, first_size, second_size = _decompose_ends(removal, blocks, edge, job)
            _batch_cut_nodes(blocks, job.first, middle, second_size, work.batches, job)
            _batch_cut_nodes(blocks, middle, job.stop, first_size, work.batches, job)
    if job.kind == RESCORE:
        stream = removal.stream
        job.batch_count = batch_blocks(
            blocks, job.first, job.stop, work.samples, stream, removal.candidates, work.batches
        )


@lean
def _length(measured: Measured | None, edge: int) -> int:
    if measured is None:
        return 1
    return measured.lengths[edge]


@lean
def _decompose_ends(removal: Removal, blocks: Blocks, edge: int, job: np.record) -> tuple[int, int, int]:
    """Decompose again the component of each end of `edge`, from that end, and make those positions the job's.

    Returns where the second component starts, and the number of nodes in each. A directed block is split into all
    its weak components instead.
    """
    if is_directed(blocks):
        job.stop = split_components(removal.graph, removal.depth_first, blocks, job.first, job.stop)
        for position in range(job.first, job.stop):
            removal.staleness[position] = 0
        return job.stop, 0, 0
    depth_first, second_end = removal.depth_first, removal.graph.tails[2 * edge + 1]
    job.first = job.stop = removal.regions[job.first]
    middle = first_size = size = 0
    for end in range(2):
        middle, first_size = job.stop, size
        job.stop, size = decompose_component(
            removal.graph, signed(removal.graph.tails[2 * edge + end]), depth_first, blocks, middle
        )
        for position in range(middle, job.stop):
            removal.regions[position], removal.staleness[position] = middle, 0
        are_joined = depth_first.discovered[second_end] != 0
        for index in range(size):
            depth_first.discovered[depth_first.visited[index]] = 0
        if are_joined:
            break
    return middle, first_size, size


@lean
def _batch_cut_nodes(blocks: Blocks, first: int, stop: int, lost_nodes: int, batches: Batches, job: np.record) -> None:
    block = first
    while block < stop:
        if blocks.node_counts[block] > 2:
            batch = job.batch_count
            batches.blocks[batch], batches.starts[batch + 1] = block, batch + 1
            batches.roots[batch], batches.weights[batch] = 0, -lost_nodes
            job.batch_count += 1
        block += blocks.edge_counts[block]
