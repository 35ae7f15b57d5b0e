"""The flow on each arc, with unrecorded teleportation to arcs (Lambiotte and Rosvall 2012).

A walker who teleports, as one at a dangling node must, lands on a node in proportion to its weight out. Only steps
along arcs count as flow. PageRank is found by Gauss-Seidel iteration, in which a node passes on each change at once.
"""

import numpy as np

from commdetect.core.arrays import Array, frozen
from commdetect.kernels.graph.adjacency import Adjacency
from commdetect.kernels.moving.levels import Level, as_integers, base_level, weight_at
from commdetect.kernels.runtime.jit import kernel

_DAMPING = 0.85
_TOLERANCE = 1e-8
_MOST_ITERATIONS = 400


def directed_level(adjacency: Adjacency, sources: Array, targets: Array, weights: Array | None) -> tuple[Level, Array]:
    """The level whose weights are the flows on the arcs, which are sorted by source; and each node's surplus."""
    offsets = sources.searchsorted(np.arange(len(adjacency.offsets), dtype=sources.dtype)).astype(np.uint32)
    flows = np.ones(len(sources)) if weights is None else as_integers(weights).astype(float)
    _to_flows(offsets, frozen(targets.view(np.uint32), np.uint32), flows)
    level = base_level(adjacency, flows)
    return level, _surpluses(level, adjacency.edges, offsets)


@kernel
def _to_flows(offsets: Array, targets: Array, weights: Array) -> None:
    count = len(offsets) - 1
    landing, ranks, inflows = np.zeros(count), np.zeros(count), np.zeros(count)
    total = 0.0
    for node in range(count):
        for arc in range(offsets[node], offsets[node + 1]):
            landing[node] += weights[arc]
        for arc in range(offsets[node], offsets[node + 1]):
            weights[arc] /= landing[node]
        total += landing[node]
    teleporting = 1.0
    for _ in range(_MOST_ITERATIONS):
        change = walking = everyone = 0.0
        for node in range(count):
            step = _DAMPING * inflows[node] + teleporting * (landing[node] / total) - ranks[node]
            ranks[node] += step
            for arc in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
                inflows[targets[arc]] += step * weights[arc]
            change += abs(step)
            everyone += ranks[node]
            walking += _DAMPING * ranks[node] * (landing[node] > 0)
        # Letting the sum drift, instead of waiting for it to reach 1, removes the slowest part of the error.
        teleporting = everyone - walking
        if change < _TOLERANCE * everyone:
            break
    for node in range(count):
        for arc in range(offsets[node], offsets[node + 1]):
            weights[arc] *= ranks[node]


@kernel
def _surpluses(level: Level, arcs: Array, offsets: Array) -> Array:
    """Each node's flow in less its flow out. `arcs` has the arc of each slot, and `offsets` each source's first arc."""
    surplus = level.strengths.copy()
    for node in range(len(surplus)):
        first, stop, outflow = offsets[node], offsets[node + 1], 0
        for slot in range(level.starts[node], level.stops[node]):
            outflow += weight_at(level.weights, slot) * ((first <= arcs[slot]) & (arcs[slot] < stop))
        surplus[node] -= 2 * outflow
    return surplus
