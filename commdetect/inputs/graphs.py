"""From whatever a caller passes as a graph to a `Network`."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from commdetect.core.errors import UsageError
from commdetect.core.reporting import log
from commdetect.formats.read.assembly import account, assemble
from commdetect.formats.read.graphs.sparse import matrix_listing
from commdetect.formats.read.listing import Listing
from commdetect.formats.read.networks import read_network
from commdetect.formats.read.settings import Reading as Reading
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import PathName, Source
from commdetect.graph.network import Network
from commdetect.inputs.frames import frame_listing
from commdetect.inputs.objects import igraph_listing, network_listing, networkx_listing, pairs_listing

if TYPE_CHECKING:
    import networkx as nx
    import numpy as np
    import pandas as pd
    from scipy.sparse import sparray

Graph: TypeAlias = "Network | nx.Graph | PathName | pd.DataFrame | np.ndarray | sparray | Iterable[Any]"

_FILE_OPTIONS = ("--decimal", "--delimiter", "--header", "--comment", "--encoding", "--input-format", "--part")
_FORMS = "a Network, a path, a networkx or igraph graph, a DataFrame of edges, a square matrix or a list of pairs"


def as_network(graph: Graph, **reading: Unpack[Reading]) -> Network:
    """Turn any graph into the array form that the algorithms run on, as every function does with its first argument.

    It may be a path, a networkx or igraph graph, a DataFrame of edges, a square SciPy or NumPy matrix, or pairs of
    nodes. A `Network` keeps the values that it was loaded with.
    """
    if isinstance(graph, str | os.PathLike):
        return read_network(graph, **reading)
    if isinstance(graph, Network):
        reading = _for_network(graph, reading)
    settings, source = Settings.of(reading), Source(type(graph).__name__, b"")
    if isinstance(graph, Network) and settings == Settings(settings.value, settings.is_length):
        return graph
    listing = _listing(graph, source, settings)
    network = assemble(listing, source, settings)
    if source.notes:
        log.info(account(network, source, settings))
    return network


def _for_network(network: Network, reading: Reading) -> Reading:
    """The keywords, with the network's own values asked for."""
    role = "weight" if network.lengths is None else "length"
    has_values = network.weights is not None or network.lengths is not None
    given: dict[str, Any] = dict(reading)
    for keyword in ("weight", "length"):
        column = given.get(keyword)
        if column is not None and not (has_values and keyword == role and str(column) in (role, str(network.column))):
            raise UsageError(f"this Network has no {keyword} {column!r}; pass {keyword}={column!r} when you load it")
    own: Any = {role: role if network.column is None else network.column} if has_values else {}
    return reading | own


def _listing(graph: Any, source: Source, settings: Settings) -> Listing:
    def refuse(*options: str) -> None:
        if option := settings.first_given(*_FILE_OPTIONS, *options):
            raise UsageError(f"a {source.name} has no use for {option}; drop it")

    if hasattr(graph, "iloc") and graph.ndim == 2:
        refuse()
        return frame_listing(graph, source, settings)
    if hasattr(graph, "shape") and not hasattr(graph, "columns") and len(graph.shape) == 2:
        refuse("--columns")
        return matrix_listing(graph, source, settings)
    if isinstance(graph, Network):
        refuse("--columns", "--bipartite", "--count", "--merge")
        return replace(network_listing(graph), vertex_labels=graph.vertex_labels)
    if hasattr(graph, "adjacency") or hasattr(graph, "get_edgelist"):
        refuse("--columns", "--bipartite")
        return (networkx_listing if hasattr(graph, "adjacency") else igraph_listing)(graph, settings)
    if not isinstance(graph, Iterable) or isinstance(graph, Mapping | bytes) or hasattr(graph, "shape"):
        raise TypeError(f"expected {_FORMS}, not {source.name}")
    refuse("--columns")
    return pairs_listing(list(graph), source, settings)
