"""Search from one of each set of twins: nodes of a block with the same weight and the same other neighbours.

Swapping two twins maps the block onto itself, so the credit from one is the mirror image of that from the other. One
root stands for the whole set, and its credit is then averaged over the edges that such swaps exchange.
"""

import numpy as np

from commdetect.arrays import Array
from commdetect.measures.paths.layout import Layout
from commdetect.network import edge_keys

_LEAST_SHARE = 0.03


class Twins:
    def __init__(self, layout: Layout, blocks: list[int]) -> None:
        self.root_weights = layout.blocks.weights
        self._alike: list[tuple[Array, Array]] = []
        for block in blocks:
            self._merge_roots(layout, block)

    def _merge_roots(self, layout: Layout, block: int) -> None:
        blocks = layout.blocks
        node_count, edge_count = int(blocks.node_counts[block]), int(blocks.edge_counts[block])
        nodes, halves = slice(2 * block, 2 * block + node_count), slice(2 * block, 2 * (block + edge_count))
        neighbours = blocks.links.slots[halves].astype(np.uint32)
        leaders = _leaders(blocks.links.starts[nodes] - 2 * block, neighbours, blocks.weights[nodes])
        set_sizes = np.bincount(leaders, minlength=node_count)
        if np.count_nonzero(set_sizes) > (1 - _LEAST_SHARE) * node_count:
            return
        if self.root_weights is blocks.weights:
            self.root_weights = blocks.weights.copy()
        self.root_weights[nodes] *= set_sizes
        firsts, seconds = leaders[blocks.links.tails[halves]].reshape(-1, 2).T
        edges = np.flatnonzero(set_sizes[firsts] * set_sizes[seconds] > 1)
        self._alike.append((block + edges, np.unique(edge_keys(firsts[edges], seconds[edges]), return_inverse=True)[1]))

    def share(self, credits: Array) -> None:
        for places, kinds in self._alike:
            credits[places] = (np.bincount(kinds, credits[places]) / np.bincount(kinds))[kinds]


def _leaders(starts: Array, neighbours: Array, weights: Array) -> Array:
    """Each node's first twin. A set of nodes is known by the sum of their random 64-bit codes."""
    codes = np.random.PCG64(0).random_raw(len(starts) + 1)
    apart = np.add.reduceat(codes.take(neighbours), starts) + (codes[-1:] | 1) * weights.astype(np.uint64)
    leaders = np.arange(len(starts))
    for signatures in apart, apart + codes[:-1]:  # twins that are not joined by an edge, and twins that are
        order = np.argsort(signatures)
        begins = np.flatnonzero(np.diff(signatures[order], prepend=~signatures[order[:1]]))
        firsts = np.repeat(np.minimum.reduceat(order, begins), np.diff(begins, append=len(order)))
        leaders[order] = np.minimum(leaders[order], firsts)
    return leaders
