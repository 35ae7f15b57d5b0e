"""Read a network from a file: find its format, list its edges, build the graph and give an account."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from commdetect.core.choices import InputFormat, Merge
from commdetect.core.reporting import counted, log
from commdetect.formats.read.assembly import assemble
from commdetect.formats.read.detection import recognised
from commdetect.formats.read.graphs.gml import parse_gml
from commdetect.formats.read.graphs.json_graphs import parse_json_graph
from commdetect.formats.read.graphs.matrix_market import has_banner, read_matrix_market
from commdetect.formats.read.graphs.neighbour_lists import read_adjacency_list, read_metis, read_sif
from commdetect.formats.read.graphs.pajek import read_pajek
from commdetect.formats.read.graphs.xml_graphs import parse_gexf, parse_graphml
from commdetect.formats.read.listing import Listing, column_number
from commdetect.formats.read.settings import Minimums, Settings, parse_ends, parse_minimums, parse_separator
from commdetect.formats.read.source import PathName, Source, load
from commdetect.formats.read.tables.edge_list import read_edge_list
from commdetect.formats.read.tables.matrix import read_matrix
from commdetect.graph.builder import Column
from commdetect.graph.network import Network, chosen_column

if TYPE_CHECKING:
    import networkx as nx

_TABLE_READERS = {
    InputFormat.EDGE_LIST: read_edge_list,
    InputFormat.MATRIX: read_matrix,
    InputFormat.ADJACENCY_LIST: read_adjacency_list,
    InputFormat.SIF: read_sif,
}
_NUMBERED_READERS = {
    InputFormat.MATRIX_MARKET: read_matrix_market,
    InputFormat.METIS: read_metis,
    InputFormat.PAJEK: read_pajek,
}
LABELLED_PARSERS = {
    InputFormat.GML: parse_gml,
    InputFormat.GRAPHML: parse_graphml,
    InputFormat.GEXF: parse_gexf,
    InputFormat.JSON: parse_json_graph,
}


def read_network(
    path: PathName,
    *,
    weight: Column | None = None,
    length: Column | None = None,
    merge: Merge | str | None = None,
    min: Minimums | None = None,
    largest_component: bool = False,
    columns: str | Sequence[Column] | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    comment: str | None = None,
    encoding: str | None = None,
    input_format: InputFormat | str | None = None,
) -> Network:
    """Load a file, or standard input for `-`, into the array form that the algorithms run on.

    The keywords are the command line's options. A column is a name or a number from 1; `columns` may be a pair, and
    `min` a mapping such as `{"combined_score": 700}`. Node names are always text. What was skipped or merged goes to
    the logger `commdetect`, and a file that cannot be read for certain raises `InputError`.
    """
    settings = Settings(
        value=chosen_column(weight, length),
        is_length=length is not None,
        merge=None if merge is None else Merge(merge),
        minimums=parse_minimums(min),
        largest_component=largest_component,
        ends=parse_ends(columns),
        separator=parse_separator(delimiter),
        header=header,
        comment=comment,
        encoding=encoding,
        input_format=None if input_format is None else InputFormat(input_format),
    )
    source, format, settings = recognised(load(path), settings)
    network = assemble(_listing(source, format, settings), source, settings)
    size = f"{counted(network.node_count, 'node')}, {counted(network.edge_count, 'edge')}"
    if settings.value is not None:
        size += f" with {'lengths' if settings.is_length else 'weights'} from column {settings.value}"
    log.info(f"{source.name}: {'; '.join([size, *source.notes])}")
    return network


def read_graph(path: PathName, **options: Any) -> "nx.Graph":
    """Load a file into a `networkx.Graph`, with the keywords of `read_network`.

    Values become the edge attribute `weight` or `length`, and also one with their column's name if that was given.
    """
    network = read_network(path, **options)
    graph = network.to_networkx()
    role = "weight" if network.lengths is None else "length"
    if network.column not in (None, role) and not column_number(str(network.column)):
        for _, _, attributes in graph.edges(data=True):
            attributes[network.column] = attributes[role]
    return graph


def _listing(source: Source, format: InputFormat, settings: Settings) -> Listing:
    if format == InputFormat.MATRIX_MARKET and not has_banner(source):  # as many of Network Repository's do not
        source.notes.append("read as an edge list, for lack of a sound Matrix Market banner")
        format = InputFormat.EDGE_LIST
    given: dict[str, object] = {"--columns": None if format == InputFormat.EDGE_LIST else settings.ends or None}
    if format not in _TABLE_READERS:
        given |= {"--delimiter": settings.separator, "--header": settings.header, "--comment": settings.comment}
    for option, value in given.items():
        if value is not None:
            raise source.error(f"is read as {format}, which has no use for {option}; drop it, or set --input-format")
    if format in _TABLE_READERS:
        return _TABLE_READERS[format](source, settings)
    return (
        _NUMBERED_READERS[format](source) if format in _NUMBERED_READERS else LABELLED_PARSERS[format](source).listing()
    )
