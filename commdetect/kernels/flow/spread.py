"""The weighted sum of |F[s] - F[t]| over all pairs, where F is the difference of two rows of a table.

In sorted order, each gap between neighbours counts once for every pair that it separates. numpy sorts values several
times faster than it finds their order, so each value carries its column in its lowest bits while it is sorted.
"""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.runtime.jit import kernel


def _column_bits(table: Array) -> int:
    return (1 << table.shape[1].bit_length()) - 1


def sort_keys(table: Array, firsts: Array, seconds: Array) -> Array:
    keys = table[firsts]
    keys -= table[seconds]
    bits = keys.view(np.int64)
    bits &= ~_column_bits(table)
    bits |= np.arange(table.shape[1])
    return keys


def weighted_spreads(table: Array, firsts: Array, seconds: Array, sorted_keys: Array, weights: Array) -> Array:
    """`table` is a stack of square matrices, and `weights` has a row for each."""
    sums = np.empty(len(firsts))
    _add_gaps(table, firsts, seconds, sorted_keys.view(np.uint64), np.uint64(_column_bits(table)), weights, sums)
    return sums


@kernel
def _add_gaps(
    table: Array, firsts: Array, seconds: Array, keys: Array, column_bits: np.uint64, weights: Array, sums: Array
) -> None:
    size = table.shape[1]
    for row in range(len(sums)):
        first, second, its_weights = table[firsts[row]], table[seconds[row]], weights[firsts[row] // size]
        below = whole = previous = spread = 0.0
        for column in range(size):
            whole += its_weights[column]
        for rank in range(size):
            column = keys[row, rank] & column_bits
            value = first[column] - second[column]
            spread += (value - previous) * below * (whole - below)
            below += its_weights[column]
            previous = value
        sums[row] = spread
