"""Split each community into its connected parts, which never lowers modularity.

A breadth-first search stops as soon as it has found all that is left of its community, so most edges are never read.
"""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.moving.levels import Level
from commdetect.kernels.runtime.jit import kernel

_FOUND = 2**32 - 1


def connected_parts(level: Level, labels: Array, most: int | None = None) -> Array:
    """Label each node with the first node of its part, which is cut off at `most` nodes. `labels` is used up."""
    return _parts(level, labels, len(labels) if most is None else most)


@kernel
def _parts(level: Level, labels: Array, most: int) -> Array:
    parts, queue = np.empty(len(labels), np.uint32), np.empty(len(labels), np.uint32)
    missing = np.zeros(len(labels), np.uint32)
    for label in labels:
        missing[label] += 1
    for first in range(len(labels)):
        label = labels[first]
        if label == _FOUND:
            continue
        queue[0], labels[first] = first, _FOUND
        expanded, found = 0, 1
        while expanded < found < min(missing[label], most):
            node = queue[expanded]
            expanded += 1
            for slot in range(level.starts[node], level.stops[node]):
                neighbour = level.neighbours[slot]
                if labels[neighbour] == label and found < most:
                    queue[found], labels[neighbour] = neighbour, _FOUND
                    found += 1
        missing[label] -= found
        for index in range(found):
            parts[queue[index]] = first
    return parts
