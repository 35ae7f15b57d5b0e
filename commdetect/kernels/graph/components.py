"""Connected components by union-find with path halving (Tarjan and van Leeuwen 1984)."""

import numpy as np

from commdetect.core.arrays import Array, frozen
from commdetect.kernels.runtime.jit import inline, kernel


def component_labels(node_count: int, sources: Array, targets: Array) -> Array:
    """Number the components from 0 in the order of their first nodes."""
    labels = np.arange(node_count, dtype=np.int32)
    _label_components(frozen(sources, np.int32), frozen(targets, np.int32), labels)
    return labels


@inline
def find_root(parents: Array, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@kernel
def _label_components(sources: Array, targets: Array, parents: Array) -> None:
    for edge in range(len(sources)):
        first, second = find_root(parents, sources[edge]), find_root(parents, targets[edge])
        if first < second:
            parents[second] = first
        else:
            parents[first] = second
    # A parent always precedes its child, so it has its label by the time the child asks.
    count = 0
    for node in range(len(parents)):
        if parents[node] == node:
            parents[node] = count
            count += 1
        else:
            parents[node] = parents[parents[node]]
