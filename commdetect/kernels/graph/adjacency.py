"""Neighbour lists in compressed sparse rows, by counting sort."""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array, frozen, offsets_of, stable_order
from commdetect.kernels.runtime.jit import kernel


class Adjacency(NamedTuple):
    """Node v owns the slots `offsets[v]` up to `offsets[v + 1]`; a slot holds a neighbour and the edge to it.

    All three are uint32, which lets numba drop its test for negative indices.
    """

    offsets: Array
    neighbours: Array
    edges: Array


def build_adjacency(node_count: int, sources: Array, targets: Array) -> Adjacency:
    """List each node's edges in edge order, so that sorted edges give sorted neighbours."""
    degrees = np.bincount(sources, minlength=node_count) + np.bincount(targets, minlength=node_count)
    offsets = offsets_of(degrees).astype(np.uint32)
    neighbours, edges = np.empty((2, 2 * len(sources)), np.uint32)
    _fill_slots(frozen(sources, np.int32), frozen(targets, np.int32), offsets.copy(), neighbours, edges)
    return Adjacency(offsets, neighbours, edges)


def arcs_from(node_count: int, tails: Array, heads: Array) -> Adjacency:
    """List each arc at its tail alone, in the order of the arcs."""
    arcs = stable_order(tails)
    offsets = offsets_of(np.bincount(tails, minlength=node_count))
    return Adjacency(*(each.astype(np.uint32) for each in (offsets, heads[arcs], arcs)))


@kernel
def _fill_slots(sources: Array, targets: Array, next_slot: Array, neighbours: Array, edges: Array) -> None:
    for edge in range(len(sources)):
        source, target = sources[edge], targets[edge]
        neighbours[next_slot[source]] = target
        neighbours[next_slot[target]] = source
        edges[next_slot[source]] = edges[next_slot[target]] = edge
        next_slot[source] += 1
        next_slot[target] += 1
