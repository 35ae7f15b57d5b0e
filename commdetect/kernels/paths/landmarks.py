"""Place a block's nodes by their distances from a few landmarks, to find roots whose searches run in step.

A node's mean distance is its head start (see `hops.py`), and its distances less that mean are its coordinates. Roots
are grouped by halving them again and again across the principal axis of their coordinates.
"""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.paths.blocks import Blocks
from commdetect.kernels.paths.hops import search_by_hops
from commdetect.kernels.paths.workspace import Search, WorkspaceSize, new_workspace
from commdetect.kernels.runtime.jit import flag, kernel, signed
from commdetect.kernels.runtime.lanes import filled, lane_rows, load, store, total

MOST_NODES = 1 << 26
_LANDMARKS = 16
_POWER_STEPS = 3


def embed(blocks: Blocks, block: int) -> Array:
    """Set the head starts of a block's nodes, and return their coordinates."""
    size = WorkspaceSize(int(blocks.node_counts[block]), int(blocks.edge_counts[block]), _LANDMARKS)
    landmarks = (np.arange(_LANDMARKS) * size.nodes // _LANDMARKS).astype(np.uint32)
    coordinates = lane_rows(size.nodes, np.float32, _LANDMARKS)
    _embed(blocks, block, landmarks, new_workspace(size, None).search, coordinates)
    return coordinates


def order_by_coordinates(coordinates: Array, roots: Array, width: int) -> Array:
    """The order in which each `width` consecutive roots are alike."""
    order, keys = np.arange(len(roots)), np.empty(len(roots), np.int64)
    group_size = width << ((len(roots) - 1) // width).bit_length()
    while group_size > width:
        _project(coordinates, roots.take(order), group_size, keys)
        keys.sort()
        order = order.take(keys & MOST_NODES - 1)
        group_size //= 2
    return order


@kernel
def _embed(blocks: Blocks, block: int, landmarks: Array, search: Search, coordinates: Array) -> None:
    head_starts = blocks.head_starts[2 * block :]
    search_by_hops(blocks, block, landmarks, head_starts, search, flag(True), flag(False))
    for node in range(blocks.node_counts[block]):
        store(coordinates, node, load(search.distances, node))
        mean = total(load(coordinates, node)) / _LANDMARKS
        store(coordinates, node, load(coordinates, node) - mean)
        head_starts[node] = mean


@kernel
def _project(coordinates: Array, roots: Array, group_size: int, keys: Array) -> None:
    """Keys that keep the groups apart, and sort each along its main axis. Their lowest bits are the index."""
    for start in range(0, len(roots), group_size):
        stop = start + group_size if start + group_size < len(roots) else len(roots)
        centre = filled(coordinates, 0.0)
        for index in range(start, stop):
            centre = centre + load(coordinates, roots[index]) / (stop - start)
        axis = load(coordinates, roots[start]) - centre
        for _ in range(_POWER_STEPS):
            turned = filled(coordinates, 0.0)
            for index in range(start, stop):
                offset = load(coordinates, roots[index]) - centre
                turned = turned + offset * total(offset * axis)
            axis = turned / (1e-9 + total(turned * turned) ** 0.5)
        for index in range(start, stop):
            along = total((load(coordinates, roots[index]) - centre) * axis)
            keys[index] = start // group_size << 38 | signed(2048 + 2047 * along / (1 + abs(along))) << 26 | index
