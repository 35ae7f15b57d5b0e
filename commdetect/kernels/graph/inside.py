"""How strongly each member of a group is tied to the other members. Groups may overlap."""

import numpy as np

from commdetect.core.arrays import Array, frozen
from commdetect.kernels.graph.adjacency import Adjacency
from commdetect.kernels.runtime.jit import kernel


def inside_ties(adjacency: Adjacency, weights: Array | None, members: Array, offsets: Array) -> tuple[Array, ...]:
    """The number and the weight of each member's edges inside its group, and the weight of its others.

    Group g starts at `offsets[g]`.
    """
    degrees, strengths = np.empty(len(members), np.int64), np.empty((len(members), 2))
    marks = np.full(len(adjacency.offsets) - 1, -1, np.int32)
    values = frozen(() if weights is None else weights, float)
    _tie(adjacency, values, frozen(members, np.uint32), frozen(offsets, np.int64), marks, degrees, strengths)
    return degrees, strengths[:, 0], strengths[:, 1]


@kernel
def _tie(
    adjacency: Adjacency, weights: Array, members: Array, offsets: Array, marks: Array, degrees: Array, strengths: Array
) -> None:
    for group in range(len(offsets) - 1):
        for row in range(offsets[group], offsets[group + 1]):
            marks[members[row]] = group
        for row in range(offsets[group], offsets[group + 1]):
            degree, inside, outside = 0, 0.0, 0.0
            for slot in range(adjacency.offsets[members[row]], adjacency.offsets[members[row] + 1]):
                is_inside = marks[adjacency.neighbours[slot]] == group
                weight = weights[adjacency.edges[slot]] if len(weights) else 1.0
                degree += is_inside
                inside += weight if is_inside else 0.0
                outside += 0.0 if is_inside else weight
            degrees[row], strengths[row, 0], strengths[row, 1] = degree, inside, outside
