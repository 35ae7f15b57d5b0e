"""Copy each weak component of a directed graph into a block of its own, by breadth-first search.

What enters a biconnected block through a cut node depends on who can reach whom, and any removal may change that far
away. So with directions a block is a whole component, and each node weighs 1.
"""

from commdetect.kernels.paths.blocks import Blocks, DepthFirst, copy_edges
from commdetect.kernels.paths.links import HALF, LOW, ONE, Links
from commdetect.kernels.runtime.jit import kernel, signed


@kernel
def split_components(graph: Links, depth_first: DepthFirst, blocks: Blocks, first: int, stop: int) -> int:
    """Lay out again the arcs that `graph` still has of those in the positions from `first` to `stop`.

    Returns the next free position.
    """
    half_edges, discovered, numbers, queue = (
        depth_first.edge_stack,
        depth_first.discovered,
        depth_first.numbers,
        depth_first.visited,
    )
    queued = scanned = held = 0
    for position in range(first, stop):
        root = graph.tails[2 * blocks.edges[position]]
        if discovered[root] or graph.starts[root] == graph.stops[root]:
            continue
        block, first_node = first + held, queued
        queue[queued], discovered[root] = root, 1
        queued += 1
        while scanned < queued:
            node = queue[scanned]
            numbers[node], blocks.weights[2 * block + scanned - first_node] = scanned - first_node, 1
            scanned += 1
            for slot in range(graph.starts[node], graph.stops[node]):
                half_edge, neighbour = graph.slots[slot] >> HALF, graph.slots[slot] & LOW
                half_edges[held] = half_edge
                held += not half_edge & ONE
                if not discovered[neighbour]:
                    queue[queued], discovered[neighbour] = neighbour, 1
                    queued += 1
        blocks.node_counts[block], blocks.edge_counts[block] = queued - first_node, first + held - block
    for index in range(queued):
        discovered[queue[index]] = 0

    block = first
    while block < first + held:
        copy_edges(graph.tails, numbers, half_edges, signed(block - first), blocks, block)
        block += blocks.edge_counts[block]
    return block
