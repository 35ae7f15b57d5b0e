"""Place a block's nodes by their distances from a few landmarks, to find roots whose searches run in step.

A node's mean distance is its head start (see `hops.py`), and its distances less that mean are its coordinates. Roots
are grouped by halving them again and again across the principal axis of their coordinates. With directions, the
distances run the way that the roots' searches will, and the mean is over the landmarks that are in reach.
"""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.paths.blocks import Blocks
from commdetect.kernels.paths.hops import FAR_HOPS, search_by_hops
from commdetect.kernels.paths.workspace import Search, WorkspaceSize, new_workspace
from commdetect.kernels.runtime.bits import popcount
from commdetect.kernels.runtime.jit import flag, kernel, signed
from commdetect.kernels.runtime.lanes import filled, lane_rows, less, load, store, total, where

MOST_NODES = 1 << 26
_LANDMARKS = 16
_POWER_STEPS = 3
_OUT_OF_REACH = 5.0  # a coordinate that sets such roots apart


def embed(blocks: Blocks, block: int, backward: bool) -> Array:
    """Set the head starts of a block's nodes, and return their coordinates."""
    size = WorkspaceSize(int(blocks.node_counts[block]), int(blocks.edge_counts[block]), _LANDMARKS)
    sites = np.arange(size.nodes, dtype=np.uint32)
    if blocks.inward:  # a node with few arcs on either side is seldom in the core that most roots reach
        lists = 2 * block + np.array([[0], [blocks.inward]]) + sites
        degrees = (blocks.links.stops[lists] - blocks.links.starts[lists]).min(axis=0)
        sites = sites[degrees >= degrees.mean()]
    landmarks = sites[np.arange(_LANDMARKS) * len(sites) // _LANDMARKS]
    coordinates = lane_rows(size.nodes, np.float32, _LANDMARKS)
    _embed(blocks, block, landmarks, not backward, new_workspace(size, None).search, coordinates)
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
def _embed(blocks: Blocks, block: int, landmarks: Array, backward: bool, search: Search, coordinates: Array) -> None:
    head_starts = blocks.head_starts[2 * block :]
    search_by_hops(blocks, block, landmarks, head_starts, search, flag(True), backward, None)
    for node in range(blocks.node_counts[block]):
        in_reach = less(load(search.distances, node), FAR_HOPS)
        store(coordinates, node, where(in_reach, load(search.distances, node), 0))
        mean = total(load(coordinates, node)) / max(popcount(in_reach), 1)
        store(coordinates, node, where(in_reach, load(coordinates, node) - mean, _OUT_OF_REACH))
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
