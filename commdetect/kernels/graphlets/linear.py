"""Sums over each node's neighbours and edges, and back substitution.

These run on integers that wrap at 64 bits. They get a second signature, for floats, only when counts outgrow that.
"""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.runtime.jit import kernel

# This many columns of all 73 rows stay in the processor's nearest caches.
_BLOCK = 256


@kernel
def sum_by_node(offsets: Array, keys: Array, values: Array, sums: Array) -> None:
    """Add `values[keys[slot]]` over each node's slots to `sums`."""
    for node in range(len(sums)):
        total = sums[node]
        for slot in range(offsets[node], offsets[node + 1]):
            total += values[keys[slot]]
        sums[node] = total


@kernel
def sum_products_by_node(
    offsets: Array, neighbours: Array, edges: Array, node_values: Array, edge_values: Array, sums: Array
) -> None:
    for node in range(len(sums)):
        total = sums[node]
        for slot in range(offsets[node], offsets[node + 1]):
            total += node_values[neighbours[slot]] * edge_values[edges[slot]]
        sums[node] = total


@kernel
def substitute(terms: Array, table: Array, start: int, stop: int) -> None:
    """For each (row, other row, factor) of `terms` in turn, take that multiple of the other row from the row."""
    for block in range(start, stop, _BLOCK):
        for term in range(len(terms)):
            row, other, factor = terms[term, 0], terms[term, 1], terms[term, 2]
            for column in range(np.uint64(block), np.uint64(min(block + _BLOCK, stop))):
                table[row, column] -= factor * table[other, column]
