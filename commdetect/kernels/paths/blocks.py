"""Cut a graph into its biconnected blocks, and copy each into a compact graph of its own.

A path between two blocks must pass the cut nodes between them, so each block can be scored alone once every node
weighs as many nodes as enter the block through it (Puzis et al. 2012; Sariyuce et al. 2013). The blocks come from
one depth-first search with low points (Hopcroft and Tarjan 1973).

Each edge gets a *position* in a list where a block's edges are consecutive. A block goes by its first position, b; its
nodes are numbered from 0 and stored from 2b, which leaves room for any block. A component can thus be decomposed again,
in the positions that it had, after it loses edges.

With directions a node has two lists: of the arcs that leave it, and `inward` places later, of those that enter it.
Without, `inward` is 0 and the two are one, so the same searches serve both.
"""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.paths.links import HALF, LOW, Links
from commdetect.kernels.runtime.jit import inline, kernel, lean, signed


class Blocks(NamedTuple):
    links: Links  # its edges are positions
    weights: Array  # by stored node
    head_starts: Array  # by stored node: see `hops.py`
    edge_counts: Array  # by block
    node_counts: Array  # by block
    edges: Array  # by position: the graph's edge
    inward: int


class DepthFirst(NamedTuple):
    """The depth-first search's memory. After the stack of edges, all is by node of the graph."""

    edge_stack: Array
    discovered: Array  # from 1, in the order of the search; 0 when not reached
    low_points: Array  # the earliest entry that the node's subtree has an edge to
    behind: Array  # the node and all those that it cuts off from the root
    next_slot: Array
    edge_marks: Array  # the height of the edge stack on entry
    numbers: Array  # the node's number in the block being copied
    trail: Array
    node_stack: Array
    visited: Array


def empty_blocks(edge_count: int, directed: bool) -> Blocks:
    halves = 2 * edge_count
    inward = halves if directed else 0
    starts, stops = np.zeros((2, halves + inward), np.uint32)
    links = Links(starts, stops, np.zeros(halves, np.uint64), np.zeros(halves, np.uint32))
    edge_counts, node_counts = np.zeros((2, edge_count), np.uint32)
    edges = np.arange(edge_count, dtype=np.uint32)
    return Blocks(links, np.zeros(halves), np.zeros(halves, np.int32), edge_counts, node_counts, edges, inward)


@inline
def is_directed(blocks: Blocks) -> bool:
    return blocks.inward != 0


@inline
def first_lists(blocks: Blocks, block: int, backward: bool) -> tuple[int, int]:
    """Where a block's lists start: those that a search follows, against the arcs if `backward`, and the opposite."""
    turn = blocks.inward if backward else 0
    return 2 * block + turn, 2 * block + blocks.inward - turn


def new_depth_first(node_count: int, edge_count: int) -> DepthFirst:
    return DepthFirst(np.empty(edge_count + 1, np.uint32), *np.zeros((9, node_count), np.uint32))


@kernel
def decompose_graph(graph: Links, depth_first: DepthFirst, blocks: Blocks) -> None:
    position = signed(0)
    for node in range(len(graph.starts)):
        if not depth_first.discovered[node]:
            position = decompose_component(graph, node, depth_first, blocks, position)[0]
    for node in range(len(graph.starts)):
        depth_first.discovered[node] = 0


@lean
def decompose_component(
    graph: Links, root: int, depth_first: DepthFirst, blocks: Blocks, first_position: int
) -> tuple[int, int]:
    """Copy the blocks of `root`'s component; node 0 of each is the one nearest to `root`.

    Returns the next free position and the number of nodes, which stay discovered and are listed in `visited`.
    """
    edge_stack, discovered, low_points, behind, next_slot, edge_marks, numbers, trail, node_stack, visited = depth_first
    position, size, depth, nodes_held, edges_held = first_position, 0, 0, 0, 0
    node = root
    while True:
        if not discovered[node]:
            visited[size] = trail[depth] = node_stack[nodes_held] = node
            size += 1
            nodes_held += 1
            discovered[node] = low_points[node] = size
            behind[node], next_slot[node], edge_marks[node] = 1, graph.starts[node], edges_held

        # Stack the edges to earlier nodes, up to the first neighbour that is new.
        child, own_entry, low = -1, discovered[node], low_points[node]
        for slot in range(next_slot[node], graph.stops[node]):
            word = graph.slots[slot]
            entry = discovered[word & LOW]
            if not entry:
                child, next_slot[node] = signed(word & LOW), slot + 1
                break
            edge_stack[edges_held] = word >> HALF
            edges_held += entry < own_entry
            low = entry if entry < low else low
        low_points[node] = low
        if child >= 0:
            node = child
            depth += 1
            continue
        if depth == 0:
            break

        depth -= 1
        parent = signed(trail[depth])
        if low < discovered[parent]:
            low_points[parent] = low if low < low_points[parent] else low_points[parent]
        else:
            # Nothing under `node` reaches past `parent`: what was stacked since is one block.
            numbers[parent], node_count, cut_off, member = 0, 1, 0, -1
            while member != node:
                nodes_held -= 1
                member = signed(node_stack[nodes_held])
                numbers[member] = node_count
                blocks.weights[2 * position + node_count] = behind[member]
                cut_off += behind[member]
                node_count += 1
            behind[parent] += cut_off
            blocks.weights[2 * position] = -cut_off
            blocks.node_counts[position], blocks.edge_counts[position] = node_count, edges_held - edge_marks[node]
            copy_edges(graph.tails, numbers, edge_stack, signed(edge_marks[node]), blocks, position)
            position += blocks.edge_counts[position]
            edges_held = signed(edge_marks[node])
        node = parent

    block = first_position
    while block < position:
        blocks.weights[2 * block] += size
        block += blocks.edge_counts[block]
    return position, size


@lean
def copy_edges(graph_tails: Array, numbers: Array, half_edges: Array, first: int, blocks: Blocks, block: int) -> None:
    """Give a block the edges of `half_edges[first:]`, and sort them into neighbour lists by counting."""
    starts, stops, slots, tails = blocks.links
    base, edge_count, inward = 2 * block, blocks.edge_counts[block], blocks.inward
    for node in range(base, base + blocks.node_counts[block]):
        stops[node] = stops[node + inward] = 0
    for index in range(edge_count):
        edge = blocks.edges[block + index] = half_edges[first + index] >> 1
        for end in range(2):
            tail = tails[base + 2 * index + end] = numbers[graph_tails[2 * edge + end]]
            stops[base + end * inward + tail] += 1
    slot = base
    for end in range(1 + is_directed(blocks)):
        for node in range(base + end * inward, base + end * inward + blocks.node_counts[block]):
            degree = stops[node]
            starts[node] = stops[node] = slot
            slot += degree
    for half_edge in range(base, base + 2 * edge_count):
        node = base + (half_edge & 1) * inward + tails[half_edge]
        slots[stops[node]] = np.uint64(half_edge) << HALF | tails[half_edge ^ 1]
        stops[node] += 1
