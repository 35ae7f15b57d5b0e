"""From whatever a caller passes as a graph to a `Network`."""

from typing import TYPE_CHECKING, TypeAlias, TypedDict, Unpack

from commdetect.core.errors import UsageError
from commdetect.graph.builder import Column
from commdetect.graph.network import Network, chosen_column

if TYPE_CHECKING:
    import networkx as nx

Graph: TypeAlias = "Network | nx.Graph"


class Reading(TypedDict, total=False):
    """The keywords that every public function takes for its graph."""

    weight: Column | None
    length: Column | None


def as_network(graph: Graph, **reading: Unpack[Reading]) -> Network:
    """What every public function does with its graph. A `Network` keeps the values that it was loaded with."""
    if unknown := reading.keys() - Reading.__annotations__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    weight, length = reading.get("weight"), reading.get("length")
    if not isinstance(graph, Network):
        if not hasattr(graph, "adjacency"):
            raise TypeError(f"expected a networkx graph or a Network, not {type(graph).__name__}; see read_network")
        return Network.from_networkx(graph, weight, length)
    column = chosen_column(weight, length)
    role, values = ("length", graph.lengths) if weight is None else ("weight", graph.weights)
    if column is not None and (values is None or str(column) not in (role, str(graph.column))):
        raise UsageError(f"this Network has no {role} {column!r}; pass {role}={column!r} when you load it")
    return graph
