"""Shortest-path betweenness and load."""

import time
from contextlib import closing
from typing import Any

import numpy as np

from commdetect.arrays import Array
from commdetect.kernels.paths.hops import set_leads
from commdetect.kernels.paths.sweep import SweepSize, new_sweep
from commdetect.measures.paths.chunks import Runner, Scorer, plan_chunks
from commdetect.measures.paths.layout import EVERY_ROOT, Layout
from commdetect.measures.paths.twins import Twins
from commdetect.reporting import LONG_WAIT_SECONDS, log, progress, rough_duration

_LARGE_BLOCK = 500
_SPARSE = 3
_LANDMARKS = 16
_FORECAST_AFTER_SECONDS = 3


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
    forecast = _Forecast(len(chunks)) if samples == EVERY_ROOT else None
    with progress("Scoring edges", len(chunks)) as advance, closing(results):
        for done, (chunk, part) in enumerate(zip(chunks, results, strict=True), 1):
            credits[chunk.first - first : chunk.stop - first] += part
            advance(1)
            if forecast:
                forecast.note(done)
    return credits


class _Forecast:
    """Warns once if the pace of the first few seconds means a long wait."""

    def __init__(self, chunk_count: int) -> None:
        self.chunk_count = chunk_count
        self.start: float | None = None
        self.is_made = False

    def note(self, done: int) -> None:
        if self.start is None:  # the first chunk may have waited for the compiler
            self.start = time.monotonic()
        elapsed = time.monotonic() - self.start
        if elapsed > _FORECAST_AFTER_SECONDS and not self.is_made:
            self.is_made = True
            if (seconds := elapsed / (done - 1) * self.chunk_count) > LONG_WAIT_SECONDS:
                log.warning(f"exact scores will take {rough_duration(seconds)}; --samples 256 estimates them quickly")
