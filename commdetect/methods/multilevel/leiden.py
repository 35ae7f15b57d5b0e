"""The Leiden method (Traag, Waltman and van Eck 2019)."""

from sys import maxsize

import numpy as np

from commdetect.core.arrays import Array
from commdetect.graph.network import Network
from commdetect.kernels.moving.levels import SIGNED_TERMS, Level, aggregate, group_nodes, visiting_order
from commdetect.kernels.moving.local_moving import move_nodes, settle_nodes
from commdetect.kernels.moving.refinement import refine
from commdetect.kernels.moving.splitting import connected_parts
from commdetect.kernels.runtime.randomness import random_stream
from commdetect.methods.ensemble import Run
from commdetect.methods.multilevel.driver import optimise, public_function
from commdetect.methods.multilevel.start import Start
from commdetect.results.objectives import Modularity

_GAIN_WORTH_ANOTHER_ITERATION = 0.01
_ROUNDS_WITH_SIGNS = 10  # there, splitting a community that fell apart can lose what the moves gained


def leiden_labels(level: Level, resolution: float, run: Run, start: Start | None = None) -> Array:
    """Move nodes, then connected pieces of communities, until no single node would move."""
    start = start or Start.alone(level)
    labels = _iterate(level, start._replace(labels=start.labels.copy()), resolution, run)[0]
    rounds = range(_ROUNDS_WITH_SIGNS if len(level.divisors) == SIGNED_TERMS else maxsize)
    for _ in rounds:
        labels, gain = _iterate(level, start._replace(labels=labels), resolution, run)
        if gain < _GAIN_WORTH_ANOTHER_ITERATION:
            break
    # A node that leaves may cut its community in two, and the parts may then draw other nodes.
    for _ in rounds:
        if not settle_nodes(level, labels, start.movable(level.singletons()), resolution, run.stream):
            break
        count, labels = np.count_nonzero(np.bincount(labels)), connected_parts(level, labels)
        if np.count_nonzero(labels == level.singletons()) == count:
            break
    return labels


def _iterate(level: Level, start: Start, resolution: float, run: Run) -> tuple[Array, float]:
    """Move, refine and aggregate until no pieces merge. The top level's nodes are the communities, and connected."""
    gain, climbed = 0.0, []
    while True:
        order = visiting_order(level, run.stream, True)
        gain += move_nodes(level, start.labels, start.movable(order), resolution, run.stream, run.advance)
        communities = group_nodes(level, start.labels, order)
        pieces = group_nodes(level, refine(level, communities, resolution, run.threads), communities.members)
        if pieces.size == len(order):
            break
        climbed.append(pieces.labels)
        start = start.above(pieces, pieces.of_first(communities.labels))
        level = aggregate(level, pieces, run.threads)
    labels = level.singletons()
    for parents in reversed(climbed):
        labels = labels.take(parents)
    return labels, gain


def quick_labels(network: Network, threads: int = 1) -> Array:
    """Communities for the program's own use, without options or messages."""
    return leiden_labels(Modularity(network).level(), 1.0, Run(random_stream(0), threads))


leiden = public_function(optimise, "leiden", leiden_labels)
