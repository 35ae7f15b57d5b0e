"""How far each node is from the others in its component: by length if the network has lengths, else by hops."""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.graph.network import Network
from commdetect.kernels.graph.adjacency import build_adjacency
from commdetect.kernels.graph.hanging_trees import Trees, pass_down, peel_trees
from commdetect.kernels.graph.multi_source import Reach, compact_order, reach_by_hops, reach_by_length


class Distances(NamedTuple):
    """For each node: the number of others that it reaches, the sum of their distances, and the greatest."""

    reached: Array
    sums: Array
    eccentricities: Array


def node_distances(network: Network, threads: int | None) -> Distances:
    if network.directed and network.edge_count:
        return _along_arcs(network, threads)
    lengths = np.ones(network.edge_count) if network.lengths is None else network.lengths.copy()
    trees = peel_trees(network.adjacency, lengths)
    components = network.components
    component_sizes = np.bincount(components)[components]
    is_root = np.ones(network.node_count, bool)
    is_root[trees.peeled] = False

    sums = np.bincount(components, trees.depth_sums * is_root)[components].astype(float)
    farthest = np.zeros(network.node_count)
    core = compact_order(network.adjacency, is_root & (trees.sizes < component_sizes))
    if len(core):
        reach = _search_core(network, core, trees, threads)
        sums[core] += reach.sums
        farthest[core] = reach.farthest
    pass_down(trees, component_sizes, sums, farthest)
    eccentricities = np.maximum(farthest, trees.heights)
    return Distances(component_sizes - 1, sums, eccentricities.astype(np.int64 if network.lengths is None else float))


def _along_arcs(network: Network, threads: int | None) -> Distances:
    """A hanging tree may not be reachable, so every node is searched from, as a tree of itself alone."""
    sizes, heights = np.ones(network.node_count, np.int64), np.zeros(network.node_count)
    if network.lengths is None:
        reach = reach_by_hops(network.in_adjacency, sizes, heights, threads)
    else:
        reach = reach_by_length(network.out_adjacency, network.lengths, sizes, heights, threads)
    return Distances(reach.reached, reach.sums.astype(float), reach.farthest)


def _search_core(network: Network, core: Array, trees: Trees, threads: int | None) -> Reach:
    places = np.full(network.node_count, -1, np.int32)
    places[core] = np.arange(len(core))
    sources, targets = places[network.sources], places[network.targets]
    kept = (sources >= 0) & (targets >= 0)
    adjacency = build_adjacency(len(core), sources[kept], targets[kept])
    if network.lengths is None:
        return reach_by_hops(adjacency, trees.sizes[core], trees.heights[core], threads)
    return reach_by_length(adjacency, network.lengths[kept], trees.sizes[core], trees.heights[core], threads)
