"""Formats with a node and its neighbours on each row: adjacency lists, SIF and METIS."""

import re
from dataclasses import replace

import numpy as np

from commdetect.formats.read.listing import Columns, Listing, counting_from_1, numbered_listing
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.comments import data_rows, hashtag_rows
from commdetect.formats.read.tables.rows import Dialect, Rows
from commdetect.formats.read.tables.separators import dialect_of
from commdetect.formats.read.tables.titles import find_endpoint_titles
from commdetect.kernels.text.interning import NO_NAME

_STARTS_WITH_COLON_ROW = re.compile(rb"(?:\s*+[#%].*+)*+\s*+[^:\r\n]++:\s")
_NODE_AND_COLON = re.compile(rb"^([^:\r\n]++):(?!\S)", re.MULTILINE)
_METIS_HEADER = re.compile(r"([0-9]{1,18}) ([0-9]{1,18})(?: ([01]{1,3})(?: ([0-9]{1,4}))?)?")


def read_adjacency_list(source: Source, settings: Settings) -> Listing:
    if _STARTS_WITH_COLON_ROW.match(source.data):  # as in `a: b c` and `a: b, c`
        separator = (settings.separator or ("," if b"," in source.data else " ")).encode()
        source = replace(source, data=_NODE_AND_COLON.sub(lambda found: found[1] + separator, source.data))
    rows = _rows_of_names(source, dialect_of(source, settings), settings)
    is_square = len(rows) > 2 and (rows.filled[1:] == len(rows)).all()
    if is_square and source.extension == "adj" and not settings.input_format:  # igraph's extension for a matrix
        raise rows.error(0, "the table is square; say what it is with --input-format matrix or --input-format adjlist")
    return _listing(rows[1:] if settings.header else rows, first_neighbour=1)


def read_sif(source: Source, settings: Settings) -> Listing:
    """Cytoscape's rule is that a file with any tab is split at tabs, so that its names may hold spaces."""
    dialect = dialect_of(source, settings)
    blanks = [blank for blank in "\t " if re.search(rf"{blank} *\S".encode(), source.data)]
    if blanks and not settings.separator and source.extension != "csv":
        dialect = replace(dialect, separator=blanks[0])
    rows = _rows_of_names(source, dialect, settings)
    titles = find_endpoint_titles(rows[:1].texts()[0]) if len(rows) else None
    if settings.header or (settings.header is None and titles and titles.columns == (0, 2)):
        rows = rows[1:]
    if (pairs := rows.filled == 2).any():
        remedy = "for a plain list of pairs give --input-format edgelist"
        raise rows.error(int(pairs.argmax()), f"a SIF row is a node, a relation and its partners; {remedy}")
    return _listing(rows, first_neighbour=2)


def _rows_of_names(source: Source, dialect: Dialect, settings: Settings) -> Rows:
    return data_rows(Rows.split(source, dialect), hashtag_rows(None) if settings.comment is None else None)


def _listing(rows: Rows, first_neighbour: int) -> Listing:
    nodes = rows.column(0)
    if (nameless := nodes.lengths == 0).any():
        raise rows.error(int(nameless.argmax()), "the row does not start with a node; check --delimiter")
    neighbours, counts = rows.flattened(first_neighbour)
    names, numbers = (nodes + neighbours).interned()
    heads = numbers[len(rows) :]
    tails = np.repeat(numbers[: len(rows)], counts)[heads != NO_NAME]
    return Listing(names, tails, heads[heads != NO_NAME], None, numbers[: len(rows)])


def read_metis(source: Source, settings: Settings) -> Listing:
    """After the line `nodes edges [format [constraints]]`, line i lists node i's neighbours; it may be empty."""
    rows = Rows.split(source, Dialect())
    rows = rows.without(rows.marked())
    rows = rows[int((rows.filled > 0).argmax()) :] if len(rows) else rows
    header = _METIS_HEADER.fullmatch(rows.words(0))
    if not header:
        raise source.error("does not start with METIS's node and edge counts; try --input-format edgelist")
    node_count, edge_count, top = int(header[1]), int(header[2]), int(rows.positions[0])
    source.require_declarable(node_count, top)
    has_sizes, has_node_weights, has_weights = (flag == "1" for flag in (header[3] or "").zfill(3))
    rows, surplus = rows[1 : node_count + 1], rows[node_count + 1 :]
    if surplus.filled.any():
        message = f"has more than the {node_count:,} nodes that its first line declares"
        raise surplus.error(int((surplus.filled > 0).argmax()), f"{message}; try --input-format edgelist")

    cells, counts = rows.flattened(has_sizes + has_node_weights * int(header[4] or 1))
    columns = Columns()
    if has_weights:
        if (unpaired := counts % 2 == 1).any():
            raise rows.error(int(unpaired.argmax()), "a neighbour lacks the weight that the first line promises")
        weights = cells[1::2]
        cells, counts, columns = cells[::2], counts // 2, Columns.weights(lambda: weights)
    heads = rows.integers(cells, 1, node_count, "a node's number", counts) - 1
    if len(heads) not in (edge_count, 2 * edge_count):
        message = f"declares {edge_count:,} edges but lists {len(heads):,} neighbours, so it is cut short or not METIS"
        raise source.error(f"{message}; try --input-format edgelist", top)
    tails = np.repeat(np.arange(len(rows)), counts)
    return numbered_listing(counting_from_1(node_count), tails, heads, rows.positions[tails], columns)
