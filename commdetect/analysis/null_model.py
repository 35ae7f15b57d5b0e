"""Tell structure from sparseness: what modularity does Leiden find in random graphs with the same degrees?"""

from math import nan
from typing import Unpack

import numpy as np

from commdetect.analysis.modularity import modularity_row
from commdetect.core.arrays import TIE_TOLERANCE, Array
from commdetect.core.errors import require_at_least, require_seed
from commdetect.core.table import Table, returns_frame, single_row, values_of
from commdetect.graph.edge_keys import edge_keys, key_ends
from commdetect.graph.network import Network
from commdetect.inputs.graphs import Graph, Reading, as_network
from commdetect.kernels.graph.rewiring import rewire
from commdetect.kernels.moving.levels import base_level
from commdetect.methods.multilevel.leiden import leiden_labels
from commdetect.methods.trials import random_runs
from commdetect.results.grouping import Grouping, as_partition
from commdetect.results.objectives import Modularity
from commdetect.results.partition import Partition


@returns_frame
def modularity_significance(
    graph: Graph,
    partition: Grouping,
    *,
    null_model: int = 100,
    resolution: float = 1.0,
    seed: int = 0,
    threads: int | None = None,
    **reading: Unpack[Reading],
) -> Table:
    """A partition's modularity beside Leiden's on `null_model` degree-preserving rewirings of the graph.

    The p-value counts the graph itself among the rewirings, so it is never below 1 / (`null_model` + 1).
    """
    require_at_least(1, null_model=null_model)
    require_seed(seed)
    network, resolution = as_network(graph, **reading), float(resolution)
    row = modularity_row(as_partition(network, partition), resolution)
    if not network.edge_count:
        return row | single_row(null_mean=nan, null_sd=nan, z_score=nan, p_value=nan)

    def score_by_chance(stream: Array, its_threads: int) -> float:
        random = rewired(network, stream)
        labels = leiden_labels(base_level(random.adjacency, random.weights), stream, its_threads, resolution=resolution)
        return Partition(random, labels).score(Modularity(random, resolution))

    scores = np.fromiter(random_runs(score_by_chance, null_model, network, seed, threads, "rewirings"), float)
    observed = values_of(row["modularity"])[0]
    spread = nan if null_model == 1 else scores.std(ddof=1) if np.ptp(scores) > TIE_TOLERANCE else 0.0
    return row | single_row(
        null_mean=scores.mean(),
        null_sd=spread,
        z_score=(observed - scores.mean()) / (spread or nan),
        p_value=(1 + np.count_nonzero(scores >= observed - TIE_TOLERANCE)) / (1 + len(scores)),
    )


def rewired(network: Network, stream: Array) -> Network:
    """A random simple graph in which every node keeps its degree. The weights are carried along by the edges."""
    keys = rewire(edge_keys(network.sources, network.targets), stream)
    weights = None if network.weights is None else network.weights[keys.argsort()]
    sources, targets = key_ends(np.sort(keys))
    return network.derived(sources=sources, targets=targets, weights=weights)
