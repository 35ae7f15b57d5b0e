"""One iteration of Markov clustering: expansion, pruning and inflation (van Dongen 2000).

A column of the square is added up in dense scratch with a list of the rows touched (Gustavson 1978), and is pruned
before the next one starts. Columns are kept in falling order, so a costly one can leave out the products that are
negligible beside its largest without reading them. Inflation makes that most of them.
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.graph.adjacency import Adjacency
from commdetect.kernels.runtime.bits import prefetch
from commdetect.kernels.runtime.jit import helper, inline, kernel, signed

ENTRY = np.dtype([("row", np.uint32), ("value", np.float32)])

# The defaults of the mcl program: an entry stays if it reaches the cutoff and is among the selected, or if it is
# needed to recover a share of the column's mass.
_CUTOFF = 1e-4
_SELECTED = 1100
MOST_ENTRIES = 1400
_RECOVERED_MASS = 0.9

_NEGLIGIBLE_PRODUCT = 5e-5
_NEGLIGIBLE_ENTRY = 5e-6
_PRODUCTS_WORTH_SAVING = 4096
_BUCKET_SHIFT = 19  # leaves four bits of a float32's fraction, and so 16 buckets for each halving
_BUCKETS = 16 * 24
_FEW_ENTRIES = 32


class Matrix(NamedTuple):
    """Column j is `entries[offsets[j]]` up to `entries[offsets[j + 1]]`. They sum to 1, and fall to within a bucket."""

    offsets: Array
    entries: Array


class Scratch(NamedTuple):
    sums: Array
    touched: Array
    unsorted: Array
    cursors: Array
    columns: Array

    @classmethod
    def sized(cls, node_count: int, columns: int) -> "Scratch":
        room = node_count + 1
        return cls(
            np.zeros(node_count, np.float32),
            np.empty(room, np.uint32),
            np.empty(room, ENTRY),
            np.empty(_BUCKETS + 1, np.uint32),
            np.empty(columns * min(node_count, MOST_ENTRIES) + room, ENTRY),
        )


def walk_matrix(adjacency: Adjacency, edge_weights: Array) -> Matrix:
    """The steps of a random walk, once each node has a loop as heavy as its heaviest edge."""
    offsets = adjacency.offsets + np.arange(len(adjacency.offsets))
    matrix = Matrix(offsets, np.empty(offsets[-1], ENTRY))
    _fill_walk(adjacency, edge_weights[adjacency.edges], matrix, Scratch.sized(len(offsets) - 1, 0))
    return matrix


@kernel
def _fill_walk(adjacency: Adjacency, weights: Array, matrix: Matrix, scratch: Scratch) -> None:
    for node in range(len(matrix.offsets) - 1):
        start, stop = np.int64(adjacency.offsets[node]), np.int64(adjacency.offsets[node + 1])
        loop, total = 1e-300, 1.0
        for slot in range(start, stop):
            loop = max(loop, weights[slot])
        for slot in range(start, stop):
            total += weights[slot] / loop
        column = scratch.unsorted[: stop - start + 1]
        column[0]["row"], column[0]["value"] = node, 1 / total
        for slot in range(start, stop):
            entry = column[slot - start + 1]
            entry["row"], entry["value"] = adjacency.neighbours[slot], weights[slot] / loop / total
        _sort_falling(column, np.float32(1 / total), scratch.cursors, matrix.entries[matrix.offsets[node] :])


@kernel
def iterate(matrix: Matrix, first: int, sizes: Array, inflation: float, scratch: Scratch) -> float:
    """Put the next matrix's columns from `first` on in `scratch.columns`, and their `sizes`. Return the most chaos."""
    used, chaos = 0, 0.0
    least_share = np.float32(_NEGLIGIBLE_ENTRY ** (1 / inflation))
    for index in range(len(sizes)):
        column = scratch.columns[used:]
        count, total, largest = _gather(scratch, _expand(matrix, first + index, scratch), least_share)
        _sort_falling(scratch.unsorted[:count], largest, scratch.cursors, column)
        sizes[index] = size = _pruned_size(column[:count], total)
        chaos = max(chaos, _inflate(column[:size], largest, inflation))
        used += size
    return chaos


@helper
def _expand(matrix: Matrix, column: int, scratch: Scratch) -> int:
    """Add up one column of the square in `scratch.sums`, and return the number of rows touched."""
    offsets, entries = matrix
    sums, touched = scratch.sums, scratch.touched
    start, stop = np.uint64(offsets[column]), np.uint64(offsets[column + 1])
    products, largest = 0, np.float32(0)
    for slot in range(start, stop):
        step = entries[slot]
        head = offsets[step["row"]]
        products += offsets[step["row"] + np.uint32(1)] - head
        largest = max(largest, step["value"] * entries[np.uint64(head)]["value"])
    # Even a cheap column has a floor, as a product that rounded to 0 would list its row twice.
    floor = largest * np.float32(_NEGLIGIBLE_PRODUCT if products > _PRODUCTS_WORTH_SAVING else 1e-12)
    count = np.uint64(0)
    for slot in range(start, stop):
        ahead = offsets[entries[min(slot + np.uint64(2), stop - np.uint64(1))]["row"]]
        prefetch(entries, ahead + 8)
        prefetch(entries, ahead + 16)
        middle, share = entries[slot]["row"], entries[slot]["value"]
        for onward in range(np.uint64(offsets[middle]), np.uint64(offsets[middle + np.uint32(1)])):
            row, product = entries[onward]["row"], share * entries[onward]["value"]
            if product < floor:
                break
            so_far = sums[row]
            touched[count] = row
            count += np.uint64(so_far == 0)
            sums[row] = so_far + product
    return signed(count)


@helper
def _gather(scratch: Scratch, touched_count: int, least_share: np.float32) -> tuple[int, float, np.float32]:
    """Move the sums that outlast inflation to `scratch.unsorted`. Return their count, the total and the largest."""
    sums, unsorted = scratch.sums, scratch.unsorted
    total, largest = 0.0, np.float32(0)
    for row in scratch.touched[:touched_count]:
        total += sums[row]
        largest = max(largest, sums[row])
    count, floor = np.uint64(0), largest * least_share
    for row in scratch.touched[:touched_count]:
        unsorted[count]["row"], unsorted[count]["value"] = row, sums[row]
        count += np.uint64(sums[row] >= floor)
        sums[row] = 0
    return signed(count), total, largest


@inline
def _bucket(value: np.float32, largest: np.float32) -> np.uint64:
    """Positive floats are in the order of their bits."""
    below = signed(np.float32(largest).view(np.int32)) - signed(np.float32(value).view(np.int32))
    return np.uint64(min(below >> _BUCKET_SHIFT, _BUCKETS - 1))


@helper
def _sort_falling(unsorted: Array, largest: np.float32, cursors: Array, column: Array) -> None:
    """A stable sort into `column`: by insertion if there are few entries, and else by counting buckets."""
    if len(unsorted) <= _FEW_ENTRIES:
        for index in range(len(unsorted)):
            place = index
            while place and column[place - 1]["value"] < unsorted[index]["value"]:
                column[place] = column[place - 1]
                place -= 1
            column[place] = unsorted[index]
        return
    for bucket in range(len(cursors)):
        cursors[bucket] = 0
    for index in range(len(unsorted)):
        cursors[_bucket(unsorted[index]["value"], largest) + np.uint64(1)] += 1
    for bucket in range(_BUCKETS):
        cursors[bucket + 1] += cursors[bucket]
    for index in range(len(unsorted)):
        own = _bucket(unsorted[index]["value"], largest)
        column[cursors[own]] = unsorted[index]
        cursors[own] += 1


@inline
def _pruned_size(column: Array, total: float) -> int:
    mass = 0.0
    for size in range(min(len(column), MOST_ENTRIES)):
        value = column[size]["value"]
        if mass >= _RECOVERED_MASS * total and (size >= _SELECTED or value < _CUTOFF * total):
            return size
        mass += value
    return min(len(column), MOST_ENTRIES)


@helper
def _inflate(column: Array, largest: np.float32, inflation: float) -> float:
    """Raise to the power and rescale. Return the chaos, which is 0 once all the entries are equal."""
    total = squares = 0.0
    for index in range(len(column)):
        share = column[index]["value"] / largest
        column[index]["value"] = power = share * share if inflation == 2 else share ** np.float32(inflation)
        total += power
        squares += power * power
    for index in range(len(column)):
        column[index]["value"] *= 1 / total
    return (1 / total - squares / (total * total)) * len(column)


@kernel
def attractors(matrix: Matrix) -> Array:
    """For each node, the first of the rows that its flow ends in. Those of one attractor system all choose the same."""
    chosen = np.empty(len(matrix.offsets) - 1, np.int32)
    for node in range(len(chosen)):
        column = matrix.entries[matrix.offsets[node] : matrix.offsets[node + 1]]
        chosen[node] = column[0]["row"]
        for index in range(len(column)):
            if 2 * column[index]["value"] > column[0]["value"]:
                chosen[node] = min(chosen[node], column[index]["row"])
    return chosen
