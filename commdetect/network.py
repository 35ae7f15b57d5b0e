"""The array form of a graph, which every algorithm runs on."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from commdetect.arrays import Array, frozen
from commdetect.errors import InputError, UsageError
from commdetect.kernels.adjacency import Adjacency, build_adjacency
from commdetect.kernels.components import component_labels
from commdetect.node_order import node_order
from commdetect.table import NodeColumn, Table

if TYPE_CHECKING:
    import networkx as nx

Graph: TypeAlias = "Network | nx.Graph"
Column: TypeAlias = str | int


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """An immutable, undirected, simple graph.

    `nodes` holds the names in node order. Edge e joins the positions `sources[e] < targets[e]`, and edges are sorted
    by those. At most one of `weights` (strengths) and `lengths` (distances) is set, with values above zero; `column`
    is the column or attribute that they came from.
    """

    nodes: Array
    sources: Array
    targets: Array
    weights: Array | None = None
    lengths: Array | None = None
    column: Column | None = None

    def __post_init__(self) -> None:
        types = {"nodes": object, "sources": np.int32, "targets": np.int32, "weights": float, "lengths": float}
        for name, dtype in types.items():
            if getattr(self, name) is not None:
                object.__setattr__(self, name, frozen(getattr(self, name), dtype))

    def __repr__(self) -> str:
        values = ", weighted" if self.weights is not None else ", with lengths" if self.lengths is not None else ""
        return f"<Network of {self.node_count:,} nodes and {self.edge_count:,} edges{values}>"

    @property
    def node_count(self) -> int:
        return len(self.nodes)

    @property
    def edge_count(self) -> int:
        return len(self.sources)

    @cached_property
    def adjacency(self) -> Adjacency:
        return build_adjacency(self.node_count, self.sources, self.targets)

    @cached_property
    def degrees(self) -> Array:
        return frozen(np.diff(self.adjacency.offsets), np.int64)

    @cached_property
    def strengths(self) -> Array:
        """Each node's total weight, which is its degree without weights."""
        ends = (np.bincount(end, self.weights, self.node_count) for end in (self.sources, self.targets))
        return frozen(sum(ends), float)

    @cached_property
    def components(self) -> Array:
        """Each node's component, numbered from 0 in the order of their first nodes."""
        return frozen(component_labels(self.node_count, self.sources, self.targets), np.int32)

    @cached_property
    def positions(self) -> dict[Hashable, int]:
        return dict(zip(self.nodes.tolist(), range(self.node_count), strict=True))

    def node_column(self, positions: Array | None = None) -> NodeColumn:
        return NodeColumn(self.nodes, np.arange(self.node_count) if positions is None else positions)

    def edge_columns(self, edges: Array) -> Table:
        return {
            "source": self.node_column(self.sources.take(edges)),
            "target": self.node_column(self.targets.take(edges)),
        }

    def keep_edges(self, kept: Array) -> "Network":
        """The network with all its nodes and the edges that the mask `kept` marks."""
        fields = {name: getattr(self, name) for name in ("sources", "targets", "weights", "lengths")}
        return replace(self, **{name: values[kept] for name, values in fields.items() if values is not None})

    def to_networkx(self) -> "nx.Graph":
        """Weights become the edge attribute `weight` and lengths `length`."""
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from(self.nodes.tolist())
        ends = self.nodes[self.sources].tolist(), self.nodes[self.targets].tolist()
        attribute, values = ("weight", self.weights) if self.lengths is None else ("length", self.lengths)
        if values is None:
            graph.add_edges_from(zip(*ends, strict=True))
        else:
            graph.add_weighted_edges_from(zip(*ends, values.tolist(), strict=True), attribute)
        return graph

    @classmethod
    def from_networkx(cls, graph: "nx.Graph", weight: Column | None = None, length: Column | None = None) -> "Network":
        """Convert any networkx graph. It is unweighted unless `weight` or `length` names an edge attribute.

        Directions and self-loops are dropped, and parallel edges become one.
        """
        attribute = chosen_column(weight, length)
        names = list(graph)
        nodes, ranks = in_node_order(names)
        rank_of = dict(zip(names, ranks.tolist(), strict=True)).__getitem__
        if attribute is None:
            neighbours = [row for _, row in graph.adjacency()]
            tails = np.repeat(np.fromiter(map(rank_of, graph.adj), np.int64), list(map(len, neighbours)))
            heads = np.fromiter(map(rank_of, chain.from_iterable(neighbours)), np.int64, len(tails))
            keys = edge_keys(tails, heads)[tails != heads if graph.is_directed() else tails < heads]
            keys.sort()
            return cls(nodes, *key_ends(keys[np.diff(keys, prepend=-1) != 0]))
        rows = [row for row in graph.edges(data=attribute) if row[0] != row[1]]
        values = np.array([_edge_value(row, attribute, is_length=weight is None) for row in rows])
        tails, heads = (np.array([rank_of(row[end]) for row in rows], np.int64) for end in (0, 1))
        keys, firsts = np.unique(edge_keys(tails, heads), return_index=True)
        if len(keys) < len(rows):
            _refuse_repeats(rows, attribute)
        sources, targets = key_ends(keys)
        role = {"lengths" if weight is None else "weights": values[firsts]}
        return cls(nodes, sources, targets, column=attribute, **role).keep_edges(values[firsts] > 0)


def in_node_order(names: Sequence[Hashable]) -> tuple[Array, Array]:
    """The names sorted into node order, and the place that each one went to."""
    order = node_order(names)
    ranks = np.empty(len(names), np.int32)
    ranks[order] = np.arange(len(names))
    return np.fromiter(names, object, len(names))[order], ranks


def edge_keys(first_ends: Array, second_ends: Array) -> Array:
    """One integer an edge, which ignores its direction and sorts in edge order."""
    return (np.minimum(first_ends, second_ends).astype(np.int64) << 32) | np.maximum(first_ends, second_ends)


def key_ends(keys: Array) -> tuple[Array, Array]:
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)


def chosen_column(weight: Column | None, length: Column | None) -> Column | None:
    if weight is not None and length is not None:
        raise UsageError("give --weight (a strength) or --length (a distance), not both")
    return length if weight is None else weight


def as_network(graph: Graph, weight: Column | None = None, length: Column | None = None) -> Network:
    """What every public function does with its graph. A `Network` keeps the values that it was loaded with."""
    if not isinstance(graph, Network):
        if not hasattr(graph, "adjacency"):
            raise TypeError(f"expected a networkx graph or a Network, not {type(graph).__name__}; see read_network")
        return Network.from_networkx(graph, weight, length)
    column = chosen_column(weight, length)
    role, values = ("length", graph.lengths) if weight is None else ("weight", graph.weights)
    if column is not None and (values is None or str(column) not in (role, str(graph.column))):
        raise UsageError(f"this Network has no {role} {column!r}; pass {role}={column!r} when you load it")
    return graph


def refuse_lengths(network: Network, user: str) -> None:
    if network.lengths is not None:
        raise UsageError(f"{user} works with strengths, not distances: use --weight in place of --length")


def _edge_value(row: tuple[Hashable, Hashable, Any], attribute: Column, is_length: bool) -> float:
    first, second, value = row
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = np.nan
    if 0 < number < np.inf or (number == 0 and not is_length):
        return number
    found = f"no {attribute!r}" if value is None else f"{attribute!r} = {value!r}"
    needed = "a finite length above 0" if is_length else "a finite weight of 0 or more"
    raise InputError(f"the edge {first!r} - {second!r} has {found}; every edge needs {needed}")


def _refuse_repeats(rows: list[tuple[Hashable, Hashable, Any]], attribute: Column) -> None:
    """Accept only an edge that is listed once in each direction with one value."""
    seen: dict[tuple[Hashable, Hashable], Any] = {}
    for first, second, value in rows:
        if (first, second) in seen or seen.get((second, first), value) != value:
            raise InputError(f"the edge {first!r} - {second!r} has several values of {attribute!r}; merge them first")
        seen[first, second] = value
