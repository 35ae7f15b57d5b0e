"""One score an edge, by any of the measures."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from commdetect.betweenness.chunks import on_cluster, on_threads
from commdetect.betweenness.currents import current_scores
from commdetect.betweenness.decomposition import EVERY_ROOT, Decomposition
from commdetect.betweenness.shortest import path_scores
from commdetect.core.arrays import Array
from commdetect.core.choices import Measure
from commdetect.core.errors import UsageError, require_at_least, require_seed
from commdetect.core.reporting import counted, log
from commdetect.graph.network import Network, refuse_lengths
from commdetect.kernels.runtime.randomness import random_stream

_BY_ROOTS = Measure.SHORTEST_PATH, Measure.LOAD


@dataclass(frozen=True)
class Scoring:
    """A measure, and how to compute it."""

    measure: Measure = Measure.SHORTEST_PATH
    samples: int | None = None
    seed: int = 0
    threads: int | None = None
    client: Any = None

    def __post_init__(self) -> None:
        require_at_least(1, samples=self.samples, threads=self.threads)
        require_seed(self.seed)
        for option, value in ("--samples", self.samples), ("--scheduler", self.client):
            if value is not None and self.measure not in _BY_ROOTS:
                raise UsageError(f"{option} does not fit {self.measure}; use --measure shortest-path or load")

    @property
    def roots(self) -> int:
        """How many roots a block gets at most."""
        return min(int(self.samples or EVERY_ROOT), EVERY_ROOT)

    def parameters(self) -> dict[str, Any]:
        return {} if self.samples is None else {"samples": int(self.samples), "seed": int(self.seed), "estimate": True}

    def mention_estimate(self) -> None:
        if self.samples is not None:
            log.info(f"scores are an estimate from {counted(self.samples, 'sampled root')} (seed {self.seed})")

    def scores(self, decomposition: Decomposition, draw: int = 0) -> Array:
        """Each edge's score. Each `draw` has its own sample of roots."""
        network = decomposition.network
        if self.measure == Measure.NETWORKX_LOAD:
            return _networkx_load(network)
        if self.measure == Measure.RANDOM_WALK:
            refuse_lengths(network, "random-walk")
            return current_scores(decomposition, self.threads)
        run = on_threads(self.threads) if self.client is None else on_cluster(self.client)
        return path_scores(decomposition, self.measure == Measure.LOAD, self.roots, random_stream(self.seed, draw), run)


def _networkx_load(network: Network) -> Array:
    import networkx as nx

    if network.lengths is not None:
        raise UsageError("networkx-load counts hops only; use --measure load with --length")
    loads = nx.edge_load_centrality(network.to_networkx())
    return np.array([loads[ends] for ends in zip(*network.nodes[[network.sources, network.targets]], strict=True)])
