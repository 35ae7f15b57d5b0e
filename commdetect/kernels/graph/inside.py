"""How strongly each member of a group is tied to the other members. Groups may overlap."""

import numpy as np

from commdetect.core.arrays import Array, frozen
from commdetect.kernels.graph.adjacency import Adjacency
from commdetect.kernels.runtime.jit import kernel


def inside_ties(adjacency: Adjacency, weights: Array | None, members: Array, offsets: Array) -> tuple[Array, Array]:
    """The number and the weight of each member's edges inside its group; group g starts at `offsets[g]`."""
    degrees, strengths = np.empty(len(members), np.int64), np.empty(len(members))
    marks = np.full(len(adjacency.offsets) - 1, -1, np.int32)
    values = frozen(() if weights is None else weights, float)
    _tie(adjacency, values, frozen(members, np.uint32), frozen(offsets, np.int64), marks, degrees, strengths)
    return degrees, strengths


@kernel
def _tie(
    adjacency: Adjacency, weights: Array, members: Array, offsets: Array, marks: Array, degrees: Array, strengths: Array
) -> None:
    for group in range(len(offsets) - 1):
        for row in range(offsets[group], offsets[group + 1]):
            marks[members[row]] = group
        for row in range(offsets[group], offsets[group + 1]):
            degree, strength = 0, 0.0
            for slot in range(adjacency.offsets[members[row]], adjacency.offsets[members[row] + 1]):
                is_inside = marks[adjacency.neighbours[slot]] == group
                degree += is_inside
                if len(weights):
                    strength += is_inside * weights[adjacency.edges[slot]]
            degrees[row], strengths[row] = degree, strength if len(weights) else degree
