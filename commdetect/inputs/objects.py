"""List the edges of graph objects, and of pairs of nodes. Nodes keep their type."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np

from commdetect.core.arrays import Array, making_many_objects
from commdetect.formats.read.graphs.sparse import may_be_matrix
from commdetect.formats.read.listing import Columns, Listing, numbered_listing
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.graph.network import Network
from commdetect.graph.networkx_graphs import NetworkxEdges, attribute_values


def _objects(values: Iterable[Any]) -> Array:
    return np.fromiter(values, object)


def _asked_for(settings: Settings, read: Callable[[Any], Array]) -> Columns:
    """Attributes are not searched for, so the only columns are those that options name."""
    return replace(Columns.of({str(key): partial(read, key) for key in settings.value_columns}, []), titles_first=True)


def networkx_listing(graph: Any, settings: Settings) -> Listing:
    edges = NetworkxEdges(graph)
    listing = numbered_listing(edges.names, edges.tails, edges.heads, None, _asked_for(settings, edges.values))
    return replace(listing, vertex_labels=edges.vertex_labels(), is_mutual=not graph.is_directed())


def igraph_listing(graph: Any, settings: Settings) -> Listing:
    """Vertices go by their attribute `name` if each has its own, and else by their index."""
    count = graph.vcount()
    names = graph.vs["name"] if "name" in graph.vertex_attributes() else []
    with making_many_objects():
        ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.int32, 2 * graph.ecount())
    columns = _asked_for(
        settings, lambda key: _objects(graph.es[key] if key in graph.edge_attributes() else [None] * graph.ecount())
    )
    names = names if len(set(names) - {None}) == count else list(range(count))
    return replace(numbered_listing(names, ends[::2], ends[1::2], None, columns), is_mutual=not graph.is_directed())


def network_listing(network: Network) -> Listing:
    role, values = ("weight", network.weights) if network.lengths is None else ("length", network.lengths)
    titles = [] if values is None else [role] if network.column is None else [role, str(network.column)]
    columns = replace(Columns.of(dict.fromkeys(titles, partial(np.asarray, values)), []), titles_first=True)
    listing = numbered_listing(network.nodes.tolist(), network.sources, network.targets, None, columns)
    return replace(listing, is_mutual=not network.directed, vertex_labels=network.vertex_labels)


def pairs_listing(edges: list[Any], source: Source, settings: Settings) -> Listing:
    """A third item is the edge's `weight`, or a mapping of its attributes, as in networkx."""
    if not all(issubclass(kind, tuple | list | np.ndarray) for kind in set(map(type, edges))):
        edges = [tuple(edge) if isinstance(edge, set | frozenset) else edge for edge in edges]
        if odd := [edge for edge in edges if not isinstance(edge, tuple | list | np.ndarray)]:
            raise source.error(f"holds {odd[0]!r}, which is not a pair of nodes; give each edge as (a, b)")
    widths = set(map(len, edges))
    if not widths <= {2, 3} or may_be_matrix(edges):
        raise source.error("must hold pairs like (a, b) or triples like (a, b, weight); pass a matrix as np.array(...)")
    ends = [*map(itemgetter(0), edges), *map(itemgetter(1), edges)]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(ends))}
    if any(name is None or name != name for name in numbers):
        raise source.error("has None or NaN for an end; drop those pairs")
    places = np.fromiter(map(numbers.__getitem__, ends), np.int32, len(ends))
    thirds = [edge[2] if len(edge) == 3 else None for edge in edges] if 3 in widths else []
    if any(issubclass(kind, Mapping) for kind in set(map(type, thirds))):
        mappings = [third if isinstance(third, Mapping) else {"weight": third} for third in thirds]
        columns = _asked_for(settings, partial(attribute_values, lambda: mappings))
    else:
        columns = Columns.weights(partial(_objects, thirds)) if thirds else Columns()
    return Listing(list(numbers), places[: len(edges)], places[len(edges) :], None, places[:0], columns)
