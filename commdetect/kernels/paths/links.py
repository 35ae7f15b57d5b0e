"""Neighbour lists from which edges can be taken, and the words that they and the searches are made of.

Edge e has the half-edges 2e and 2e + 1, one leaving its source and one its target. A word holds a half-edge in its
upper 32 bits. Below that, a slot of a neighbour list holds the neighbour, and an arc holds the mask of the lanes that
cross the half-edge.
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.graph.adjacency import Adjacency
from commdetect.kernels.runtime.jit import lean, signed

HALF = np.uint64(32)
LOW = np.uint64(0xFFFFFFFF)
HIGH = ~LOW
ZERO, ONE = np.uint64(0), np.uint64(1)
REVERSED = ONE << HALF
"""Exclusive or with this turns a word's half-edge round."""

FAR = 1 << 61
"""Beyond every path's length, and small enough that three of them add up without overflow."""


class Links(NamedTuple):
    starts: Array  # node v owns slots[starts[v]:stops[v]]
    stops: Array
    slots: Array
    tails: Array  # the node that each half-edge leaves


def links_of(adjacency: Adjacency, sources: Array, targets: Array) -> Links:
    offsets, neighbours, edges = adjacency
    tails = np.empty(len(edges), np.uint32)
    tails[0::2], tails[1::2] = sources, targets
    slots = (2 * edges + (sources.take(edges) == neighbours.view(np.int32))).astype(np.uint64)
    slots <<= HALF
    slots |= neighbours
    return Links(offsets[:-1].copy(), offsets[1:], slots, tails)


@lean
def unlink(links: Links, first_source: int, first_target: int, edge: int) -> None:
    """Take out an edge whose ends' lists are numbered from these. The other slots keep their order."""
    for half_edge in range(2 * edge, 2 * edge + 2):
        node = (first_target if half_edge & 1 else first_source) + links.tails[half_edge]
        slot = signed(links.starts[node])
        word, links.starts[node] = links.slots[slot], slot + 1
        while signed(word >> HALF) != half_edge:
            slot += 1
            word, links.slots[slot] = links.slots[slot], word
