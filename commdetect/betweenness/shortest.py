"""Shortest-path betweenness and load."""

from contextlib import closing
from typing import Any

import numpy as np

from commdetect.betweenness.chunks import Runner, Scorer, plan_chunks
from commdetect.betweenness.decomposition import EVERY_ROOT, Layout
from commdetect.betweenness.notice import WaitNotice
from commdetect.betweenness.twins import Twins
from commdetect.core.arrays import Array
from commdetect.core.reporting import progress
from commdetect.kernels.paths.landmarks import MOST_NODES, order_by_bearing, survey

_LARGE_BLOCK = 500
_DENSE = 12  # edges a node; in a denser block, nearby roots are in step already


def path_scores(layout: Layout, by_load: bool, samples: int, stream: Array, run: Runner) -> Array:
    """Every edge's score, in edge order."""
    edge_count, sizes = layout.network.edge_count, layout.block_sizes()[0]
    by_hops = layout.network.lengths is None
    large = layout.first_places[(sizes >= _LARGE_BLOCK) & (sizes <= min(samples, MOST_NODES)) & by_hops].tolist()
    twins = Twins(layout, large)
    batch_count = layout.batch_roots(0, edge_count, samples, stream, twins.root_weights)
    for block in large:
        _bring_into_step(layout, block, batch_count)
    credits = path_credits(layout, 0, edge_count, batch_count, by_load, samples, run)
    twins.share(credits)
    return layout.edge_scores(credits / 2)


def _bring_into_step(layout: Layout, block: int, batch_count: int) -> None:
    """Deal a block's roots out again, so that the lanes of a batch share more arcs."""
    blocks, batches = layout.blocks, layout.batches
    if blocks.edge_counts[block] > _DENSE * int(blocks.node_counts[block]):
        return
    own = slice(*batches.starts[batches.blocks[:batch_count].searchsorted([block, block + 1])])
    order = order_by_bearing(survey(blocks, block), batches.roots[own], batches.width)
    batches.roots[own], batches.weights[own] = batches.roots[own][order], batches.weights[own][order]


def path_credits(
    layout: Layout, first: int, stop: int, batch_count: int, by_load: bool, samples: int, run: Runner
) -> Array:
    """The batches' credit, which is twice the score, for the places from `first` to `stop`. Bridges get none."""
    chunks = plan_chunks(layout, batch_count)
    scorer = Scorer(layout.blocks, layout.batches, layout.sweep_size, layout.lengths, samples, by_load)
    credits = np.zeros(stop - first)
    results: Any = run(scorer, chunks)
    work = sum(chunk.work for chunk in chunks)
    notice = WaitNotice(work if samples == EVERY_ROOT else 0)
    with progress("Scoring edges", work) as advance, closing(results):
        for chunk, part in zip(chunks, results, strict=True):
            credits[chunk.first - first : chunk.stop - first] += part
            advance(chunk.work)
            notice.advance(chunk.work)
    return credits
