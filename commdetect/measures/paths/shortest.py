"""Shortest-path betweenness and load."""

from contextlib import closing
from typing import Any

import numpy as np

from commdetect.arrays import Array
from commdetect.kernels.paths.hops import set_leads
from commdetect.kernels.paths.sweep import SweepSize, new_sweep
from commdetect.measures.paths.chunks import Runner, Scorer, plan_chunks
from commdetect.measures.paths.layout import EVERY_ROOT, Layout
from commdetect.measures.paths.notice import WaitNotice
from commdetect.measures.paths.twins import Twins
from commdetect.reporting import progress

_LARGE_BLOCK = 500
_SPARSE = 3
_LANDMARKS = 16


def path_scores(layout: Layout, by_load: bool, samples: int, stream: Array, run: Runner) -> Array:
    """Every edge's score, in edge order."""
    sizes = layout.block_sizes()[0]
    by_hops = layout.network.lengths is None
    worth_preparing = layout.first_places[(sizes >= _LARGE_BLOCK) & (sizes <= samples) & by_hops].tolist()
    _set_leads(layout, worth_preparing)
    twins = Twins(layout, worth_preparing)
    credits = path_credits(layout, 0, layout.network.edge_count, by_load, samples, stream, run, twins.root_weights)
    twins.share(credits)
    return layout.edge_scores(credits / 2)


def _set_leads(layout: Layout, blocks: list[int]) -> None:
    for block in blocks:
        size = SweepSize(int(layout.blocks.node_counts[block]), int(layout.blocks.edge_counts[block]), _LANDMARKS)
        if size.edges < _SPARSE * size.nodes:  # in a denser block, nearby roots are in step already
            landmarks = (np.arange(_LANDMARKS) * size.nodes // _LANDMARKS).astype(np.uint32)
            set_leads(layout.blocks, block, landmarks, new_sweep(size, None).search)


def path_credits(
    layout: Layout,
    first: int,
    stop: int,
    by_load: bool,
    samples: int,
    stream: Array,
    run: Runner,
    root_weights: Array | None = None,
) -> Array:
    """The credit from every root, which is twice the score, for the places from `first` to `stop`. Bridges get none."""
    chunks = plan_chunks(layout, layout.batch_roots(first, stop, samples, stream, root_weights))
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
