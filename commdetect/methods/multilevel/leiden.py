"""The Leiden method (Traag, Waltman and van Eck 2019)."""

from functools import partial
from typing import Unpack

from commdetect.core.arrays import Array
from commdetect.core.choices import Method
from commdetect.core.reporting import Advance, unreported
from commdetect.inputs.graphs import Graph, Reading, as_network
from commdetect.kernels.moving.levels import Level, aggregate, group_nodes, visiting_order
from commdetect.kernels.moving.local_moving import move_nodes
from commdetect.kernels.moving.refinement import refine
from commdetect.methods.trials import best_of_trials
from commdetect.results.partition import Partition

_GAIN_WORTH_ANOTHER_ITERATION = 0.01


def leiden(
    graph: Graph,
    *,
    resolution: float = 1.0,
    trials: int = 1,
    seed: int = 0,
    threads: int | None = None,
    **reading: Unpack[Reading],
) -> Partition:
    """Raise modularity by moving nodes, then connected pieces of communities. Returns the best of `trials`."""
    network, resolution = as_network(graph, **reading), float(resolution)
    search = partial(leiden_labels, resolution=resolution)
    return best_of_trials(network, Method.LEIDEN, search, trials, seed, threads, resolution=resolution)


def leiden_labels(
    level: Level, stream: Array, threads: int, advance: Advance = unreported, *, resolution: float
) -> Array:
    """One trial: two iterations, and more while they pay."""
    labels, _ = _iterate(level, level.singletons(), resolution, stream, threads, advance)
    while True:
        labels, gain = _iterate(level, labels, resolution, stream, threads, advance)
        if gain < _GAIN_WORTH_ANOTHER_ITERATION:
            return labels


def _iterate(
    level: Level, labels: Array, resolution: float, stream: Array, threads: int, advance: Advance
) -> tuple[Array, float]:
    """Move, refine and aggregate until no pieces merge. The top level's nodes are the communities, and connected."""
    gain, climbed = 0.0, []
    while True:
        order = visiting_order(level, stream, True)
        gain += move_nodes(level, labels, order, resolution, stream, advance)
        communities = group_nodes(level, labels, order)
        pieces = group_nodes(level, refine(level, communities, resolution, threads), communities.members)
        if pieces.size == len(labels):
            break
        climbed.append(pieces.labels)
        labels = communities.labels.take(pieces.members.take(pieces.offsets[:-1]))
        level = aggregate(level, pieces, threads)
    labels = level.singletons()
    for parents in reversed(climbed):
        labels = labels.take(parents)
    return labels, gain
