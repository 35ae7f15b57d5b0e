"""How many of a network's components have each graphlet's shape."""

from functools import cache
from itertools import permutations

import numpy as np

from commdetect.core.arrays import offsets_of, stable_order
from commdetect.core.table import Table, values_of
from commdetect.graph.network import Network
from commdetect.graphlets.catalogue import GRAPHLETS, Graphlet, identity_columns, images, pair_bits

_SINGLE = {"graphlet": "single", "name": "single", "nodes": 1, "edges": 0}
_LARGE = {"graphlet": "large", "name": "large", "nodes": None, "edges": None}


def shape_table(network: Network, graphlets: tuple[Graphlet, ...]) -> Table:
    """A row for single nodes, one for each of `graphlets`, and one for the components that are larger than those."""
    components, size = network.components, graphlets[-1].node_count
    sizes = np.bincount(components)
    places = np.empty(network.node_count, np.int64)
    places[stable_order(components)] = np.arange(network.node_count) - np.repeat(offsets_of(sizes)[:-1], sizes)

    small = network.keep_edges(sizes[components[network.sources]] <= size)
    graphs = np.bincount(components[small.sources], pair_bits(places[small.sources], places[small.targets]))
    counts = np.zeros(len(graphlets), np.int64)
    for graph, count in zip(*np.unique(graphs[graphs > 0], return_counts=True), strict=True):
        counts[_graphlet_numbers()[int(graph)]] += count

    table: Table = {
        name: np.array([_SINGLE[name], *values_of(column).tolist(), _LARGE[name]], object)
        for name, column in identity_columns(graphlets).items()
    }
    return table | {"count": np.array([np.sum(sizes == 1), *counts, np.sum(sizes > size)], np.int64)}


@cache
def _graphlet_numbers() -> dict[int, int]:
    """The graphlet that each connected graph is, however its nodes are numbered."""
    return {
        graph: graphlet.number
        for graphlet in GRAPHLETS
        for graph in images(graphlet, np.array(list(permutations(range(graphlet.node_count))))).tolist()
    }
