"""Read the edges of networkx graphs into arrays, and build such graphs from arrays.

Both work on networkx's dictionaries of neighbours in bulk, which is several times quicker than its methods for edges.
"""

from collections.abc import Hashable, Iterator
from itertools import chain, compress, islice
from operator import itemgetter, methodcaller
from typing import TYPE_CHECKING, Any

import numpy as np

from commdetect.core.arrays import Array, making_many_objects
from commdetect.core.errors import InputError

if TYPE_CHECKING:
    import networkx as nx

_values = methodcaller("values")


class ListedEdges:
    """A graph's edges other than self-loops, as the `ranks` of their ends. Parallel edges are listed once.

    `ranks` has a number for each node, in the graph's own order.
    """

    def __init__(self, graph: "nx.Graph", ranks: Array) -> None:
        self.graph = graph
        self.rank_of = dict(zip(graph, ranks.tolist(), strict=True))
        self.are_own_ranks = set(map(type, graph)) == {int} and list(graph) == ranks.tolist()
        self.rows = list(map(itemgetter(1), graph.adjacency()))
        tails = np.repeat(self._ranks(graph.adj, len(ranks)), list(map(len, self.rows)))
        heads = self._ranks(chain.from_iterable(self.rows), len(tails))
        self.is_listed = tails != heads if graph.is_directed() else tails < heads
        self.tails, self.heads = tails[self.is_listed], heads[self.is_listed]

    def _ranks(self, nodes: Any, count: int) -> Array:
        if self.are_own_ranks:
            return np.fromiter(nodes, np.int32, count)
        return np.fromiter(map(self.rank_of.__getitem__, nodes), np.int32, count)

    def _entries(self) -> Iterator[Any]:
        """Each edge's attributes; in a multigraph, those of its parallel edges by key."""
        return compress(chain.from_iterable(map(_values, self.rows)), self.is_listed.tobytes())

    def _attributes(self) -> Iterator[Any]:
        return chain.from_iterable(map(_values, self._entries())) if self.graph.is_multigraph() else self._entries()

    def values(self, attribute: Hashable, is_length: bool) -> Array:
        """Each edge's weight or length, checked."""
        if self.graph.is_multigraph():
            self.refuse_repeats(np.fromiter(map(len, self._entries()), np.int64) > 1, attribute)
        try:
            values = np.fromiter(map(itemgetter(attribute), self._attributes()), float, len(self.tails))
        except (KeyError, TypeError, ValueError, OverflowError):
            values = np.array([_number(attributes.get(attribute)) for attributes in self._attributes()])
        is_valid = np.isfinite(values) & (values > 0 if is_length else values >= 0)
        if not is_valid.all():
            edge = int(is_valid.argmin())
            value = next(islice(self._attributes(), edge, None)).get(attribute)
            found = f"no {attribute!r}" if value is None else f"{attribute!r} = {value!r}"
            needed = "a finite length above 0" if is_length else "a finite weight of 0 or more"
            raise InputError(f"{self._name(edge)} has {found}; every edge needs {needed}")
        return values

    def refuse_repeats(self, is_repeated: Array, attribute: Hashable) -> None:
        if is_repeated.any():
            edge = int(is_repeated.argmax())
            raise InputError(f"{self._name(edge)} has several values of {attribute!r}; merge them first")

    def _name(self, edge: int) -> str:
        node_of = {rank: node for node, rank in self.rank_of.items()}
        return f"the edge {node_of[self.tails[edge]]!r} - {node_of[self.heads[edge]]!r}"


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def networkx_graph(
    nodes: Array, sizes: Array, neighbours: Array, edges: Array, attributes: Iterator[Any]
) -> "nx.Graph":
    """Node v has the next `sizes[v]` of the `neighbours`, joined by `edges`, each of which has one of `attributes`."""
    import networkx as nx

    graph = nx.Graph()
    with making_many_objects():
        entries = zip(nodes[neighbours].tolist(), np.fromiter(attributes, object)[edges].tolist(), strict=True)
        rows = [dict(islice(entries, size)) for size in sizes.tolist()]
        graph._node = {node: {} for node in nodes.tolist()}
        graph._adj = dict(zip(graph._node, rows, strict=True))
    return graph
