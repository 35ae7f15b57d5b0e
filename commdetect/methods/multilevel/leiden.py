"""The Leiden method (Traag, Waltman and van Eck 2019)."""

from typing import Unpack

from commdetect.core.arrays import Array
from commdetect.graph.network import Network
from commdetect.inputs.graphs import Graph, Reading, as_network
from commdetect.kernels.moving.levels import Level, aggregate, group_nodes, visiting_order
from commdetect.kernels.moving.local_moving import move_nodes
from commdetect.kernels.moving.refinement import refine
from commdetect.kernels.runtime.randomness import random_stream
from commdetect.methods.ensemble import Run
from commdetect.methods.trials import best_of_trials
from commdetect.results.objectives import Modularity, objective_named
from commdetect.results.partition import Partition

_GAIN_WORTH_ANOTHER_ITERATION = 0.01


def leiden(
    graph: Graph,
    *,
    objective: str = "modularity",
    resolution: float | None = None,
    trials: int = 1,
    seed: int = 0,
    threads: int | None = None,
    **reading: Unpack[Reading],
) -> Partition:
    """Raise modularity by moving nodes, then connected pieces of communities. Returns the best of `trials`."""
    quality = objective_named(objective, as_network(graph, **reading), resolution)
    return best_of_trials("leiden", leiden_labels, quality, trials, seed, threads, **quality.parameters())


def leiden_labels(level: Level, resolution: float, run: Run) -> Array:
    """One trial: two iterations, and more while they pay."""
    labels, _ = _iterate(level, level.singletons(), resolution, run)
    while True:
        labels, gain = _iterate(level, labels, resolution, run)
        if gain < _GAIN_WORTH_ANOTHER_ITERATION:
            return labels


def _iterate(level: Level, labels: Array, resolution: float, run: Run) -> tuple[Array, float]:
    """Move, refine and aggregate until no pieces merge. The top level's nodes are the communities, and connected."""
    gain, climbed = 0.0, []
    while True:
        order = visiting_order(level, run.stream, True)
        gain += move_nodes(level, labels, order, resolution, run.stream, run.advance)
        communities = group_nodes(level, labels, order)
        pieces = group_nodes(level, refine(level, communities, resolution, run.threads), communities.members)
        if pieces.size == len(labels):
            break
        climbed.append(pieces.labels)
        labels = communities.labels.take(pieces.members.take(pieces.offsets[:-1]))
        level = aggregate(level, pieces, run.threads)
    labels = level.singletons()
    for parents in reversed(climbed):
        labels = labels.take(parents)
    return labels, gain


def quick_labels(network: Network, threads: int = 1) -> Array:
    """Communities for the program's own use, without options or messages."""
    return leiden_labels(Modularity(network).level(), 1.0, Run(random_stream(0), threads))
