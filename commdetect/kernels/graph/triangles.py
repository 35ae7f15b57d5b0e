"""The triangles at each node, by the forward algorithm (Schank and Wagner 2005).

Every edge points to its end of higher degree, so each triangle is met once and no list is longer than sqrt(2m).
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.parallel import map_chunks, thread_count
from commdetect.kernels.runtime.bits import prefetch
from commdetect.kernels.runtime.jit import kernel, signed

_STEPS_WORTH_A_THREAD = 300_000
_STEPS_PER_CHUNK = 100_000_000


class Neighbourhoods(NamedTuple):
    """For each node: its degree, the sum of its neighbours' degrees, and its triangles."""

    degrees: Array
    neighbour_degrees: Array
    triangles: Array


def count_neighbourhoods(node_count: int, sources: Array, targets: Array, threads: int | None) -> Neighbourhoods:
    degrees, neighbour_degrees = np.zeros(node_count, np.uint32), np.zeros(node_count, np.int64)
    offsets, heads = np.zeros(node_count + 1, np.uint32), np.empty(len(sources), np.uint32)
    steps = _orient(sources.view(np.uint32), targets.view(np.uint32), degrees, neighbour_degrees, offsets, heads)
    chunk_count = max(steps // _STEPS_PER_CHUNK, min(steps // _STEPS_WORTH_A_THREAD, thread_count(threads)), 1)

    def count_chunk(first: int) -> Array:
        cells = np.zeros(node_count, np.int64)
        _count(offsets, heads, first, chunk_count, cells)
        return cells

    counts = map_chunks(count_chunk, range(chunk_count), threads, "triangles")
    return Neighbourhoods(degrees.astype(np.int64), neighbour_degrees, sum(counts, next(counts)) >> 1)


@kernel
def _orient(
    sources: Array, targets: Array, degrees: Array, neighbour_degrees: Array, offsets: Array, heads: Array
) -> int:
    """List each edge under its lower end, and return the number of steps that counting will take."""
    for edge in range(len(sources)):
        degrees[sources[edge]] += 1
        degrees[targets[edge]] += 1
    for edge in range(len(sources)):
        source, target = sources[edge], targets[edge]
        neighbour_degrees[source] += degrees[target]
        neighbour_degrees[target] += degrees[source]
        offsets[source if degrees[source] <= degrees[target] else target] += 1
    steps = 0
    for node in range(len(degrees)):
        steps += signed(offsets[node]) * signed(degrees[node] - offsets[node])
    for node in range(len(degrees)):
        offsets[node + 1] += offsets[node]
    for edge in range(len(sources)):
        source, target = sources[edge], targets[edge]
        tail = source if degrees[source] <= degrees[target] else target
        offsets[tail] -= 1
        heads[offsets[tail]] = source ^ target ^ tail
    return steps


@kernel
def _count(offsets: Array, heads: Array, first: int, stride: int, cells: Array) -> None:
    """Count the triangles whose lowest node is `first`, or a multiple of `stride` beyond it.

    A node's cell holds twice its count, plus 1 while it is ahead of the current node, so that a step makes one load.
    """
    for node in range(first, len(cells), stride):
        start, stop = offsets[node], offsets[node + 1]
        if stop - start < 2:
            continue
        for slot in range(start, stop):
            cells[heads[slot]] += 1
            prefetch(heads, offsets[heads[slot]])
        for slot in range(start, stop):
            middle = heads[slot]
            closed = 0
            for far_slot in range(offsets[middle], offsets[middle + 1]):
                far = heads[far_slot]
                closes = cells[far] & 1
                cells[far] += 2 * closes
                closed += closes
            cells[middle] += 2 * closed
            cells[node] += 2 * closed
        for slot in range(start, stop):
            cells[heads[slot]] -= 1
