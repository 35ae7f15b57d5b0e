"""The Louvain method (Blondel et al. 2008), with multilevel refinement (Rotta and Noack 2011)."""

from typing import Unpack

from commdetect.core.arrays import Array
from commdetect.inputs.graphs import Graph, Reading, as_network
from commdetect.kernels.moving.levels import Level, aggregate, group_nodes, visiting_order
from commdetect.kernels.moving.local_moving import move_nodes
from commdetect.kernels.moving.splitting import connected_parts
from commdetect.methods.ensemble import Run
from commdetect.methods.trials import best_of_trials
from commdetect.results.objectives import objective_named
from commdetect.results.partition import Partition


def louvain(
    graph: Graph,
    *,
    objective: str = "modularity",
    resolution: float | None = None,
    trials: int = 1,
    seed: int = 0,
    threads: int | None = None,
    **reading: Unpack[Reading],
) -> Partition:
    """Raise modularity by moving nodes, then whole communities. Returns the best of `trials`, all parts connected."""
    quality = objective_named(objective, as_network(graph, **reading), resolution)
    return best_of_trials("louvain", louvain_labels, quality, trials, seed, threads, **quality.parameters())


def louvain_labels(level: Level, resolution: float, run: Run) -> Array:
    climbed = []
    while True:
        labels, order = level.singletons(), visiting_order(level, run.stream, True)
        if not move_nodes(level, labels, order, resolution, run.stream, run.advance):
            break
        communities = group_nodes(level, labels, order)
        climbed.append((level, order, communities.labels))
        level = aggregate(level, communities, run.threads)
    # On the way back down, nodes that were merged too early get the chance to move again.
    for level, order, parents in reversed(climbed):
        labels = labels.take(parents)
        move_nodes(level, labels, order, resolution, run.stream, run.advance)
    return connected_parts(level, labels)
