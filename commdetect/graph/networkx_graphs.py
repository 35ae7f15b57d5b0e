"""Read the edges of networkx graphs into rows, and build such graphs from arrays."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, compress, islice
from operator import itemgetter, methodcaller
from typing import TYPE_CHECKING, Any

import numpy as np

from commdetect.core.arrays import making_many_objects
from commdetect.core.errors import InputError
from commdetect.graph.builder import Column, EdgeRows, SimpleGraph, Values

if TYPE_CHECKING:
    import networkx as nx

_values = methodcaller("values")


def networkx_rows(graph: "nx.Graph", column: Column | None, is_length: bool) -> EdgeRows:
    """A row for each edge. Reading the neighbours in bulk is several times quicker than `graph.edges`."""
    names, neighbours = (list(map(itemgetter(part), graph.adjacency())) for part in (0, 1))
    tails = np.repeat(np.arange(len(names), dtype=np.int32), list(map(len, neighbours)))
    ends: Iterable[Any] = chain.from_iterable(neighbours)
    if not (set(map(type, names)) == {int} and names == list(range(len(names)))):
        ends = map(dict(zip(names, range(len(names)), strict=True)).__getitem__, ends)
    heads = np.fromiter(ends, np.int32, len(tails))
    is_listed = np.ones(len(tails), bool) if graph.is_directed() else tails <= heads
    tails, heads = tails[is_listed], heads[is_listed]

    def entries() -> Iterator[Any]:
        """Each pair's attributes; in a multigraph, those of its parallel edges by key."""
        return compress(chain.from_iterable(map(_values, neighbours)), is_listed.tobytes())

    def attributes() -> Iterator[Any]:
        return chain.from_iterable(map(_values, entries())) if graph.is_multigraph() else entries()

    def bad_value(row: int, needed: str) -> InputError:
        value = next(islice(attributes(), row, None)).get(column)
        found = f"no {column!r}" if value is None else f"{column!r} = {value!r}"
        return InputError(f"the edge {names[tails[row]]!r} - {names[heads[row]]!r} has {found}; {needed}")

    if graph.is_multigraph():
        parallel = np.fromiter(map(len, entries()), np.int64)
        tails, heads = tails.repeat(parallel), heads.repeat(parallel)
    if column is None:
        return EdgeRows(names, tails, heads, slice(None))
    try:
        numbers = np.fromiter(map(itemgetter(column), attributes()), float, len(tails))
    except (KeyError, TypeError, ValueError, OverflowError):
        numbers = np.array([_number(each.get(column)) for each in attributes()])
    return EdgeRows(names, tails, heads, slice(None), Values(numbers, column, is_length, bad_value))


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def networkx_graph(simple: SimpleGraph) -> "nx.Graph":
    import networkx as nx

    title, values = ("weight", simple.weights) if simple.lengths is None else ("length", simple.lengths)
    ends: list[list[Hashable]] = [simple.nodes[end].tolist() for end in (simple.sources, simple.targets)]
    graph = nx.Graph()
    with making_many_objects():
        graph.add_nodes_from(simple.nodes.tolist())
        if values is None:
            graph.add_edges_from(zip(*ends, strict=True))
        else:
            graph.add_weighted_edges_from(zip(*ends, values.tolist(), strict=True), title)
    return graph
