"""The search from a single root, spelt out as a lecture would: paths, flows and credits."""

from collections.abc import Hashable

import numpy as np

from commdetect.betweenness.decimals import integer_lengths
from commdetect.core.arrays import Array
from commdetect.core.errors import InputError
from commdetect.core.table import Table
from commdetect.graph.network import Network
from commdetect.kernels.graph.dijkstra import new_space, settle_from
from commdetect.kernels.paths.links import FAR


def credits_from(network: Network, root: Hashable) -> Table:
    """A row for each edge on a shortest path from `root`, by level. Path counts are exact integers of any size."""
    if root not in network.positions:
        raise InputError(f"the graph has no node {root!r}; give --root a name exactly as the graph spells it")
    lengths, places = np.ones(network.edge_count, np.int64), 0
    if network.lengths is not None:
        lengths, places = integer_lengths(network.lengths, network.node_count)
    distances, _, _ = space = new_space(network.node_count, FAR)
    settle_from(network.positions[root], network.out_adjacency, lengths[network.out_adjacency.edges], space)
    gaps = distances[network.targets] - distances[network.sources]
    is_tight = (gaps if network.directed else np.abs(gaps)) == lengths
    parents = np.where(gaps > 0, network.sources, network.targets)[is_tight]
    children = np.where(gaps > 0, network.targets, network.sources)[is_tight]
    order = np.lexsort((children, parents, distances[children]))
    parents, children = parents[order], children[order]

    arcs = list(zip(parents.tolist(), children.tolist(), strict=True))
    paths, flows, credits = [0] * network.node_count, [1.0] * network.node_count, []
    paths[network.positions[root]] = 1
    for parent, child in arcs:
        paths[child] += paths[parent]
    for parent, child in reversed(arcs):
        credits.append(flows[child] * (paths[parent] / paths[child]))
        flows[parent] += credits[-1]

    counts: Array = np.array(paths, np.int64 if max(paths) < 1 << 63 else object)
    return {
        "parent": network.node_column(parents),
        "child": network.node_column(children),
        "level": _unscaled(distances[children], places),
        "parent_paths": counts[parents],
        "child_paths": counts[children],
        "child_flow": np.array(flows)[children],
        "credit": np.array(credits[::-1]),
    }


def _unscaled(distances: Array, places: int) -> Array:
    """In two steps, since 10 ** places itself may be too large for a float."""
    return distances / 10.0 ** (places // 2) / 10.0 ** (places - places // 2) if places else distances
