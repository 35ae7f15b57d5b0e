"""The Louvain method (Blondel et al. 2008), with multilevel refinement (Rotta and Noack 2011)."""

from functools import partial
from typing import Unpack

from commdetect.core.arrays import Array
from commdetect.core.choices import Method
from commdetect.core.reporting import Advance
from commdetect.inputs.graphs import Graph, Reading, as_network
from commdetect.kernels.moving.levels import Level, aggregate, group_nodes, visiting_order
from commdetect.kernels.moving.local_moving import move_nodes
from commdetect.kernels.moving.splitting import connected_parts
from commdetect.methods.trials import best_of_trials
from commdetect.results.partition import Partition


def louvain(
    graph: Graph,
    *,
    resolution: float = 1.0,
    trials: int = 1,
    seed: int = 0,
    threads: int | None = None,
    **reading: Unpack[Reading],
) -> Partition:
    """Raise modularity by moving nodes, then whole communities. Returns the best of `trials`, all parts connected."""
    network, resolution = as_network(graph, **reading), float(resolution)
    search = partial(_louvain_labels, resolution=resolution)
    return best_of_trials(network, Method.LOUVAIN, search, trials, seed, threads, resolution=resolution)


def _louvain_labels(level: Level, stream: Array, threads: int, advance: Advance, resolution: float) -> Array:
    climbed = []
    while True:
        labels, order = level.singletons(), visiting_order(level, stream, True)
        if not move_nodes(level, labels, order, resolution, stream, advance):
            break
        communities = group_nodes(level, labels, order)
        climbed.append((level, order, communities.labels))
        level = aggregate(level, communities, threads)
    # On the way back down, nodes that were merged too early get the chance to move again.
    for level, order, parents in reversed(climbed):
        labels = labels.take(parents)
        move_nodes(level, labels, order, resolution, stream, advance)
    return connected_parts(level, labels)
