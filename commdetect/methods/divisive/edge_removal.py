"""Drive the Girvan-Newman kernel: in short stretches, and with all threads on its large jobs."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from commdetect.betweenness.chunks import on_threads
from commdetect.betweenness.decomposition import EVERY_ROOT, Decomposition
from commdetect.betweenness.edge_scores import Scoring
from commdetect.betweenness.shortest import path_credits
from commdetect.core.arrays import Array, offsets_of
from commdetect.core.parallel import submit, threads_that_fit
from commdetect.kernels.paths.workspace import new_workspace
from commdetect.kernels.removal.ledger import new_ledger
from commdetect.kernels.removal.loop import JOB, MOST_CHUNKS, RESCORE, Removal, Work, do_share_of_job, remove_edges
from commdetect.kernels.removal.reroute import PIVOT, PIVOT_WIDTH, Pivot
from commdetect.kernels.runtime.randomness import random_stream

_EFFORT_A_STRETCH = 1_000_000  # edges times batches: a few hundredths of a second
_MOST_UNREPORTED = 300_000_000  # edges times roots: a first scoring that is too short to need a progress bar
_FIRST_CHUNKS = 4


class EdgeRemoval:
    def __init__(self, decomposition: Decomposition, scoring: Scoring) -> None:
        network, size = decomposition.network, decomposition.workspace_size
        edge_count = network.edge_count
        self.decomposition, self.threads = (
            decomposition,
            min(threads_that_fit(scoring.threads, size.most_bytes()), MOST_CHUNKS),
        )
        self.workspaces = [new_workspace(size, decomposition.lengths) for _ in range(self.threads)]
        sides = [
            new_workspace(size._replace(width=PIVOT_WIDTH), decomposition.lengths) for _ in range(1 + network.directed)
        ]
        targets, head_starts = np.empty(size.nodes + 1, np.uint32), np.empty(size.nodes, np.int32)
        pivot = Pivot((sides[0], sides[-1]), np.zeros(2, np.int64), targets, head_starts, np.zeros(1, PIVOT))
        samples = scoring.roots if size.nodes > scoring.roots else None
        credits = np.empty((MOST_CHUNKS, edge_count + len(sides) * size.nodes))
        self.work = Work(np.zeros(1, JOB), decomposition.blocks, decomposition.batches, pivot, credits, samples)
        self.job = self.work.job[0]

        # Positions run through the components in the order of their first nodes, which is how they are numbered.
        component_edges = np.bincount(network.components[network.sources])
        regions = np.repeat(offsets_of(component_edges)[:-1], component_edges)
        factors = np.ones(edge_count) if network.weights is None else network.weights.min(initial=1) / network.weights
        self.state = Removal(
            decomposition.graph,
            decomposition.depth_first,
            decomposition.candidates,
            new_ledger(factors),
            regions,
            staleness=np.zeros(edge_count, np.int64),
            removed=np.empty(edge_count, np.int64),
            removed_scores=np.empty(edge_count),
            is_hub=np.zeros(network.node_count, bool),
            has_even_stars=network.weights is None and not network.directed,
            stream=random_stream(scoring.seed, 0),
        )

    def so_far(self) -> tuple[Array, Array]:
        """The edges removed, and their scores."""
        return self.state.removed[: self.job["step"]], self.state.removed_scores[: self.job["step"]]

    def remaining(self) -> tuple[Array, Array, Array]:
        """The edges that are left, and the numbers of nodes and of edges in each one's block as last laid out."""
        edges = np.flatnonzero(np.isfinite(self.state.ledger.scores))
        blocks = self.state.ledger.blocks[edges]
        return edges, self.decomposition.blocks.node_counts[blocks], np.bincount(blocks)[blocks]

    def stretches(self) -> Iterator[None]:
        """Remove all edges, pausing now and then so that the caller can report or stop."""
        job, edge_count = self.job, self.decomposition.network.edge_count
        job["stop"], job["chunk_count"] = edge_count, _FIRST_CHUNKS
        with ThreadPoolExecutor(max(self.threads - 1, 1)) as pool:
            if edge_count * (self.work.samples or self.decomposition.workspace_size.nodes) > _MOST_UNREPORTED:
                self._rescore()
            else:
                job["batch_count"] = self.decomposition.batch_roots(0, edge_count, self.work.samples, self.state.stream)
                self._finish_job(pool)
            while job["step"] < edge_count:
                if remove_edges(self.state, self.work, self.workspaces[0], _EFFORT_A_STRETCH):
                    self._finish_job(pool)
                yield

    def _finish_job(self, pool: ThreadPoolExecutor) -> None:
        threads = min(self.threads, int(self.job["chunk_count"]))

        def do_share(thread: int) -> None:
            do_share_of_job(self.state, self.work, self.workspaces[thread], thread, threads)

        others = [submit(pool, do_share, thread) for thread in range(1, threads)]
        do_share(0)
        for other in others:
            other.result()
        if self.job["overflowed"]:
            self._rescore()

    def _rescore(self) -> None:
        """Score the job's positions by the general route, which has a progress bar and copes with any path count."""
        first, stop = int(self.job["first"]), int(self.job["stop"])
        samples = self.work.samples or EVERY_ROOT
        batch_count = self.decomposition.batch_roots(first, stop, samples, self.state.stream)
        credits, _ = path_credits(
            self.decomposition, first, stop, batch_count, False, samples, on_threads(self.threads)
        )
        self.work.credits[0, : stop - first] = credits
        self.job["kind"], self.job["chunk_count"], self.job["overflowed"] = RESCORE, 1, False
