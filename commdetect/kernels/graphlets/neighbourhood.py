"""The edges among one node's neighbours, as lists and as rows of bits.

A neighbour's *place* is its position in the run of slots under study. `places` holds that plus one for each marked
node and 0 for all others.
"""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.graphlets.ranking import Ranked
from commdetect.kernels.runtime.bits import lowest_bit, popcount
from commdetect.kernels.runtime.jit import helper, inline, signed


@inline
def word_count(bits: int) -> int:
    return (signed(bits) + 63) >> 6


@inline
def bit_of(place: int) -> np.uint64:
    return np.uint64(1) << np.uint64(place & 63)


@inline
def shared_bits(rows: Array, row: int, other_rows: Array, other_row: int, words: int) -> int:
    """How many bits are set both in the `words` words from `rows[row]` and in those from `other_rows[other_row]`."""
    count = signed(0)
    for word in range(words):
        count += popcount(rows[np.uint64(row + word)] & other_rows[np.uint64(other_row + word)])
    return count


@inline
def clear(values: Array, start: int, stop: int) -> None:
    for index in range(np.uint64(start), np.uint64(stop)):
        values[index] = 0


@inline
def mark(neighbours: Array, start: int, stop: int, places: Array) -> None:
    for slot in range(start, stop):
        places[neighbours[slot]] = slot - start + 1


@inline
def unmark(neighbours: Array, start: int, stop: int, places: Array) -> None:
    for slot in range(start, stop):
        places[neighbours[slot]] = 0


@inline
def find_marked(graph: Ranked, node: int, places: Array, found: Array) -> np.uint64:
    """List the slots of the higher neighbours of `node` that are marked, and return how many there are."""
    count = np.uint64(0)
    for slot in range(graph.splits[node], graph.offsets[node + 1]):
        found[count] = slot
        count += np.uint64(places[graph.neighbours[slot]] != 0)
    return count


@inline
def list_bits(rows: Array, row: int, words: int, members: Array) -> np.uint64:
    """List the places whose bits are set in the `words` words from `rows[row]`, and return how many there are."""
    count = np.uint64(0)
    for word in range(words):
        bits = rows[np.uint64(row + word)]
        while bits:
            members[count] = word * 64 + lowest_bit(bits)
            count += np.uint64(1)
            bits &= bits - np.uint64(1)
    return count


@helper
def link(
    graph: Ranked, wanted: Array, start: int, stop: int, first_row: int, places: Array, found: Array, rows: Array
) -> int:
    """Write the adjacency matrix of the marked slots from `start` to `stop`, and return the number of its edges.

    The rows before `first_row` are left out. So may be a neighbour whose edge is not `wanted`, which saves a search.
    """
    size, edges = stop - start, signed(0)
    words = word_count(size)
    clear(rows, 0, (size - first_row) * words)
    for place in range(size):
        if not wanted[graph.edges[start + place]]:
            continue
        for index in range(find_marked(graph, graph.neighbours[start + place], places, found)):
            other = places[graph.neighbours[found[index]]] - 1
            edges += 1
            if other >= first_row:
                rows[np.uint64((other - first_row) * words + (place >> 6))] |= bit_of(place)
            if place >= first_row:
                rows[np.uint64((place - first_row) * words + (other >> 6))] |= bit_of(other)
    return edges
