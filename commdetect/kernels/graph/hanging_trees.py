"""Distances in the trees that hang from a graph's 2-core, which need no search.

The trees are peeled off leaf by leaf, so that only the core is searched, with each of its nodes standing for its tree
(Sariyuce et al. 2013). Results then pass back down: a step to a child nears its subtree and leaves all other nodes.
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.graph.adjacency import Adjacency
from commdetect.kernels.runtime.jit import kernel


class Trees(NamedTuple):
    """`peeled` lists children before parents. The other arrays have an entry for each node and its subtree."""

    peeled: Array
    parents: Array
    steps: Array  # the length of the edge to the parent
    sizes: Array
    depth_sums: Array
    heights: Array
    second_heights: Array  # the height without the child that gives the greatest


def peel_trees(adjacency: Adjacency, lengths: Array) -> Trees:
    """Of a component that is a tree, one node remains."""
    count = len(adjacency.offsets) - 1
    peeled, parents = np.empty((2, count), np.uint32)
    steps, depth_sums, heights, second_heights = np.zeros((4, count))
    trees = Trees(peeled, parents, steps, np.ones(count, np.int64), depth_sums, heights, second_heights)
    return trees._replace(peeled=peeled[: _peel(adjacency, lengths, np.diff(adjacency.offsets), trees)])


@kernel
def _peel(adjacency: Adjacency, lengths: Array, degrees: Array, trees: Trees) -> int:
    count = 0
    for first in range(len(degrees)):
        leaf = np.uint32(first)
        while degrees[leaf] == 1:
            slot = np.int64(adjacency.offsets[leaf])
            while degrees[adjacency.neighbours[slot]] == 0:
                slot += 1
            parent, step = adjacency.neighbours[slot], lengths[adjacency.edges[slot]]
            trees.peeled[count], trees.parents[leaf], trees.steps[leaf] = leaf, parent, step
            count += 1
            trees.sizes[parent] += trees.sizes[leaf]
            trees.depth_sums[parent] += trees.depth_sums[leaf] + step * trees.sizes[leaf]
            height = trees.heights[leaf] + step
            trees.second_heights[parent] = max(trees.second_heights[parent], min(height, trees.heights[parent]))
            trees.heights[parent] = max(trees.heights[parent], height)
            degrees[leaf] = 0
            degrees[parent] -= 1
            leaf = parent
    return count


@kernel
def pass_down(trees: Trees, component_sizes: Array, sums: Array, farthest_outside: Array) -> None:
    """Extend from the core to every node: its sum of distances, and its farthest node outside its own subtree."""
    for index in range(len(trees.peeled) - 1, -1, -1):
        node = trees.peeled[index]
        parent, step = trees.parents[node], trees.steps[node]
        sums[node] = sums[parent] + step * (component_sizes[node] - 2 * trees.sizes[node])
        is_tallest = trees.heights[node] + step == trees.heights[parent]
        beside = trees.second_heights[parent] if is_tallest else trees.heights[parent]
        farthest_outside[node] = step + max(farthest_outside[parent], beside)
