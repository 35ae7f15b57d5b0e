"""Read a table with a node and its attributes on each row, or the nodes of a graph file."""

from collections.abc import Collection
from functools import partial

from commdetect.core.choices import InputFormat
from commdetect.formats.cells import Cells
from commdetect.formats.read.detection import recognised
from commdetect.formats.read.graphs.json_graphs import parse_json
from commdetect.formats.read.groupings.columns import Request, is_node_title, names_of
from commdetect.formats.read.groupings.documents import record_columns
from commdetect.formats.read.groupings.tables import titled_columns
from commdetect.formats.read.listing import Columns, column_label
from commdetect.formats.read.networks import LABELLED_PARSERS
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.typed_columns import attributes_in
from commdetect.graph.attributes import Attributes


def read_node_table(source: Source, known: Collection[str]) -> tuple[list[str], Attributes]:
    """Each row's node, and the other columns. The nodes are in the column with most of the `known` names."""
    source, format, settings = recognised(source, Settings(), holds="nodes")
    request, separator = Request(known), ""
    if format == InputFormat.JSON and (records := record_columns(parse_json(source))):
        titles, cells = records
    elif format in LABELLED_PARSERS:
        graph = LABELLED_PARSERS[format](source, settings)
        names = max(graph.names(graph.ids()), graph.ids(), key=request.count_known)
        return names, attributes_in(graph.nodes.columns(may_be_numeric=False), settings)
    else:
        titles, cells, separator = titled_columns(source, settings, request)
        if not any(request.count_known(column.texts()) for column in cells):  # perhaps they are spelled in another way
            source.notes.clear()
            titles, cells, separator = titled_columns(source, settings, Request(()))
    counts = [request.count_known(column.interned()[0]) for column in cells]
    # Row numbers and ages can pass for numbered nodes, so among likely columns a fitting title decides.
    likely = [column for column, count in enumerate(counts) if 2 * count >= max(counts)]
    key = min(likely, key=lambda at: (not is_node_title(titles[at]), not titles[at] and any(titles), -counts[at]))
    source.notes.append(f"took the nodes from column {column_label(titles, key)!r}")
    readers = {column: partial(Cells.__getitem__, each, slice(None)) for column, each in enumerate(cells)}
    return names_of(cells[key]), attributes_in(
        Columns(titles, readers, points_may_group=separator == ";"), settings, key
    )
