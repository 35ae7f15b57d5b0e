"""The array form of a graph, which every algorithm runs on."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import frexp
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from commdetect.core.arrays import Array, frozen
from commdetect.core.errors import UsageError
from commdetect.core.table import NodeColumn, Table
from commdetect.graph.networkx_graphs import ListedEdges, networkx_graph
from commdetect.graph.node_order import node_order
from commdetect.kernels.graph.adjacency import Adjacency, build_adjacency
from commdetect.kernels.graph.components import component_labels

if TYPE_CHECKING:
    import networkx as nx

Graph: TypeAlias = "Network | nx.Graph"
Column: TypeAlias = str | int

_LARGEST_PLAIN_EXPONENT = 256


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
    def _weight_exponent(self) -> int:
        exponent = 0 if self.weights is None else frexp(self.weights.max(initial=0))[1]
        return exponent if abs(exponent) > _LARGEST_PLAIN_EXPONENT else 0

    @cached_property
    def scaled_weights(self) -> Array | None:
        """The weights, times a power of two if they are so extreme that their sums and products would not fit."""
        if self.weights is None or not self._weight_exponent:
            return self.weights
        return np.ldexp(self.weights, -self._weight_exponent)

    def unscaled(self, sums: Array) -> Array:
        """Sums of `scaled_weights` in the units of the weights, which may be infinite."""
        with np.errstate(over="ignore"):
            return np.ldexp(sums, self._weight_exponent)

    @cached_property
    def strengths(self) -> Array:
        """Each node's total of `scaled_weights`, which is its degree without weights."""
        return frozen(self.node_totals(self.scaled_weights), float)

    def node_totals(self, values: Array | None = None) -> Array:
        """For each node, the sum of a value over its edges, or else their number."""
        with np.errstate(over="ignore"):  # a total beyond the largest float is infinite
            return np.add(*(np.bincount(ends, values, self.node_count) for ends in (self.sources, self.targets)))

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
        """The network with all its nodes and the edges that `kept` picks, as a mask or by position."""
        fields = {name: getattr(self, name) for name in ("sources", "targets", "weights", "lengths")}
        edges = np.arange(self.edge_count)[kept]
        return replace(self, **{name: values.take(edges) for name, values in fields.items() if values is not None})

    def to_networkx(self) -> "nx.Graph":
        """Weights become the edge attribute `weight` and lengths `length`."""
        title, values = ("weight", self.weights) if self.lengths is None else ("length", self.lengths)
        attributes = (
            ({} for _ in range(self.edge_count)) if values is None else ({title: each} for each in values.tolist())
        )
        return networkx_graph(self.nodes, self.degrees, self.adjacency.neighbours, self.adjacency.edges, attributes)

    @classmethod
    def from_networkx(cls, graph: "nx.Graph", weight: Column | None = None, length: Column | None = None) -> "Network":
        """Convert any networkx graph. It is unweighted unless `weight` or `length` names an edge attribute.

        Directions and self-loops are dropped, and parallel edges become one.
        """
        attribute = chosen_column(weight, length)
        nodes, ranks = in_node_order(list(graph))
        listed = ListedEdges(graph, ranks)
        keys = edge_keys(listed.tails, listed.heads)
        if attribute is None:
            keys.sort()
            return cls(nodes, *key_ends(keys[np.diff(keys, prepend=-1) != 0]))
        values = listed.values(attribute, is_length=weight is None)
        keys, which = np.unique(keys, return_inverse=True)
        merged = np.empty(len(keys))
        merged[which] = values
        listed.refuse_repeats(merged[which] != values, attribute)  # an edge may go both ways, with one value
        kept = merged > 0
        role = {"lengths" if weight is None else "weights": merged[kept]}
        return cls(nodes, *key_ends(keys[kept]), column=attribute, **role)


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
