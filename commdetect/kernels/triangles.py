"""The triangles at each node, by the forward algorithm (Schank and Wagner 2005).

Every edge points to its end of higher degree, so each triangle is met once and no list is longer than sqrt(2m).
"""

import numpy as np

from commdetect.arrays import Array
from commdetect.kernels.adjacency import Adjacency
from commdetect.kernels.jit import kernel
from commdetect.parallel import map_chunks, thread_count

_STEPS_WORTH_A_THREAD = 300_000
_STEPS_PER_CHUNK = 100_000_000


def count_triangles(adjacency: Adjacency, threads: int | None) -> tuple[Array, Array]:
    """Each node's triangles, and the sum of its neighbours' degrees, which the same scan yields."""
    node_count = len(adjacency.offsets) - 1
    offsets = np.zeros(node_count + 1, np.uint32)
    heads = np.empty(len(adjacency.neighbours) // 2 + 1, np.uint32)
    neighbour_degrees = np.empty(node_count, np.int64)
    steps = _orient(
        adjacency.offsets, adjacency.neighbours, np.diff(adjacency.offsets), offsets, heads, neighbour_degrees
    )
    chunk_count = max(steps // _STEPS_PER_CHUNK, min(steps // _STEPS_WORTH_A_THREAD, thread_count(threads)), 1)

    def count_chunk(first: int) -> Array:
        triangles = np.zeros(node_count, np.int64)
        _count(offsets, heads, first, chunk_count, np.zeros(node_count, np.uint8), triangles)
        return triangles

    counts = map_chunks(count_chunk, range(chunk_count), threads, "triangles")
    return sum(counts, next(counts)), neighbour_degrees


@kernel
def _orient(
    offsets: Array, neighbours: Array, degrees: Array, forward_offsets: Array, heads: Array, neighbour_degrees: Array
) -> int:
    """Keep the slots that point forward, and return the number of steps that counting will take."""
    kept = steps = 0
    for node in range(len(degrees)):
        rank = np.int64(degrees[node]) << 32 | node
        degree_sum = np.int64(0)
        for slot in range(offsets[node], offsets[node + 1]):
            neighbour = neighbours[slot]
            degree = np.int64(degrees[neighbour])
            degree_sum += degree
            heads[np.uint32(kept)] = neighbour
            kept += (degree << 32 | neighbour) > rank
        neighbour_degrees[node] = degree_sum
        forward = kept - forward_offsets[node]
        steps += forward * (degrees[node] - forward)
        forward_offsets[node + 1] = kept
    return steps


@kernel
def _count(offsets: Array, heads: Array, first: int, stride: int, is_ahead: Array, triangles: Array) -> None:
    """Count the triangles whose lowest node is `first`, or a multiple of `stride` beyond it."""
    for node in range(first, len(triangles), stride):
        start, stop = offsets[node], offsets[node + 1]
        if stop - start < 2:
            continue
        for slot in range(start, stop):
            is_ahead[heads[slot]] = 1
        for slot in range(start, stop):
            middle = heads[slot]
            closed = np.int64(0)
            for far_slot in range(offsets[middle], offsets[middle + 1]):
                far = heads[far_slot]
                closes = np.int64(is_ahead[far])
                triangles[far] += closes
                closed += closes
            triangles[middle] += closed
            triangles[node] += closed
        for slot in range(start, stop):
            is_ahead[heads[slot]] = 0
