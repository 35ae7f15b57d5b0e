"""A `Network` in each peer's own form. Node and edge numbers carry over."""

from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from benchmarks.harness import problems
from commdetect import Network


def peer(name: str) -> ModuleType | None:
    """Import a peer, or record that it could not be run."""
    try:
        return import_module(name)
    except ImportError as error:
        problems.skip(name, str(error))
        return None


def edge_pairs(network: Network) -> list[tuple[int, int]]:
    return list(zip(network.sources.tolist(), network.targets.tolist(), strict=True))


def to_igraph(network: Network) -> Any:
    return import_module("igraph").Graph(network.node_count, edge_pairs(network), directed=network.directed)


def to_networkit(network: Network) -> Any:
    graph = import_module("networkit").Graph(network.node_count)
    graph.addEdges((network.sources.astype(np.uint64), network.targets.astype(np.uint64)))
    return graph


def in_edge_order(network: Network, table: Any) -> np.ndarray:
    """The `betweenness` column of one of our tables, in the order that the peers use."""
    sources, targets = (table[end].map(network.positions).to_numpy() for end in ("source", "target"))
    return table.betweenness.to_numpy()[np.lexsort((targets, sources))]
