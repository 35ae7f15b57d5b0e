"""Read a table with an edge on each row, by applying the rules of this package in turn."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from commdetect.core.choices import InputFormat
from commdetect.core.reporting import counted
from commdetect.formats.cells import Cells
from commdetect.formats.names import unguarded
from commdetect.formats.read.listing import Columns, Listing, column_label, find_column
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables import odd_rows
from commdetect.formats.read.tables.attributes import attribute_columns, has_attributes
from commdetect.formats.read.tables.column_roles import CYTOSCAPE_RELATION, Layout, find_layout
from commdetect.formats.read.tables.comments import data_rows, hashtag_rows, starts_with_one_of
from commdetect.formats.read.tables.matrix import is_named_matrix, may_be_named_matrix, named_matrix
from commdetect.formats.read.tables.odd_rows import NamedRows
from commdetect.formats.read.tables.refusals import refuse_other_tables
from commdetect.formats.read.tables.rows import Rows
from commdetect.formats.read.tables.separators import dialect_of
from commdetect.formats.read.tables.widths import doubt_spaces, refuse_ragged_rows
from commdetect.kernels.text.interning import NO_NAME

_MITAB_COLUMNS = 15
_KONECT_BIPARTITE = re.compile(rb"% ?bip(?:[ \t]+\w+)?[ \t]*[\r\n]")


def read_edge_list(source: Source, settings: Settings) -> Listing:
    earlier_notes = len(source.notes)
    dialect = dialect_of(source, settings)
    layout = find_layout(source, dialect, settings)
    is_assumed = not layout.ends_are_known and settings.input_format != InputFormat.EDGE_LIST
    may_be_matrix = is_assumed and may_be_named_matrix(layout)
    rows = Rows.split(source, dialect, None if may_be_matrix else _needed_columns(layout, source, settings))
    rows = rows.without_rows(layout.heading_rows)
    if settings.comment is not None:
        rows = data_rows(rows)
    else:
        rows = data_rows(rows, starts_with_one_of(layout.titles) if may_be_matrix else hashtag_rows(layout.ends))
    if may_be_matrix and is_named_matrix(rows, layout):
        return named_matrix(rows, layout)

    named = odd_rows.without_totals(_named(rows, layout), layout)
    if settings.header is None and odd_rows.is_header_an_edge(named, layout):
        del source.notes[earlier_notes:]
        return read_edge_list(source, replace(settings, header=False))
    if layout.has_header:
        named = odd_rows.without_repeated_headers(named, layout)
        _note_columns(rows, layout, settings)
    elif settings.header is None:
        named = odd_rows.without_count_line(named)
    if is_assumed and len(named.rows):
        refuse_other_tables(named, layout)
    if layout.has_header or not settings.ends:
        refuse_ragged_rows(named.rows, layout, may_be_adjacency_list=is_assumed)
    named = odd_rows.with_lone_names_split(named)
    if not layout.has_header and settings.header is None:
        odd_rows.note_unsure_first_row(named)
    if is_assumed and not layout.has_header and dialect.separator == " " and not settings.separator:
        doubt_spaces(source, layout)
    listing = _listing(named, layout, settings)
    if is_assumed and _KONECT_BIPARTITE.match(source.data):
        return _with_sides_apart(listing, source)
    return listing.renamed(list(map(unguarded, listing.names))) if b"'" in source.data else listing


def _needed_columns(layout: Layout, source: Source, settings: Settings) -> set[int]:
    """Wide exports have dozens of columns, and only a few are worth the memory."""
    needed = {0, *layout.ends, *range(layout.first_column, layout.first_column + 3)}
    if layout.numeric:
        needed.add(layout.main_numeric)
    if not has_attributes(layout):
        needed.update(find_column(layout.titles, column, source) for column in settings.value_columns)
    return needed


def _named(rows: Rows, layout: Layout) -> NamedRows:
    first, second = layout.ends
    ends = _cytoscape_ends(rows, first) if first == second else rows.column(first) + rows.column(second)
    if len(layout.titles) >= _MITAB_COLUMNS:  # IntAct and BioGRID write a dash for a missing partner
        ends.spans[ends.starting_with(["-"]) & (ends.lengths == 1)] = 0
    names, numbers = ends.interned()
    return NamedRows(rows, names, numbers[: len(rows)], numbers[len(rows) :])


def _cytoscape_ends(rows: Rows, column: int) -> Cells:
    pairs = list(map(CYTOSCAPE_RELATION.split, rows.column(column).texts()))
    for row, pair in enumerate(pairs):
        if len(pair) != 2:
            raise rows.error(row, "the edge's name is not like `A (relation) B`; export the network as SIF or GraphML")
    return Cells.of([pair[end] for end in (0, 1) for pair in pairs])


def _with_sides_apart(listing: Listing, source: Source) -> Listing:
    """KONECT numbers each side of a bipartite graph from 1, so equal numbers are different nodes."""
    if not np.isin(listing.tails, listing.heads).any():
        return listing
    source.notes.append("bipartite, so named the sides L1, L2, ... and R1, R2, ... (--columns 1,2 keeps the numbers)")
    names = [f"{side}{name}" for side in "LR" for name in listing.names]
    return replace(listing, names=names, heads=listing.heads + len(listing.names))


def _note_columns(rows: Rows, layout: Layout, settings: Settings) -> None:
    """Say which columns gave the edges, unless that is plain."""
    if not settings.ends and (layout.ends != (0, 1) or not layout.ends_are_known):
        labels = dict.fromkeys(repr(column_label(layout.titles, column)) for column in layout.ends)
        skipped = "skipped the row names and " if layout.has_row_names else ""
        rows.source.notes.append(f"{skipped}took the edges from {' and '.join(labels)} (--columns picks others)")


def _listing(named: NamedRows, layout: Layout, settings: Settings) -> Listing:
    source = named.rows.source
    incomplete = (named.tails == NO_NAME) | (named.heads == NO_NAME)
    lone = np.maximum(named.tails[incomplete], named.heads[incomplete])
    if nameless := int(np.count_nonzero(lone == NO_NAME)):
        source.notes.append(f"skipped {counted(nameless, 'row')} without names")
    if len(lone := lone[lone != NO_NAME]):
        source.notes.append(f"{counted(len(lone), 'row')} with one name, like {named.names[lone[0]][:40]!r}")
        if incomplete.all():
            source.warn("no row has two names, so there are no edges; check --delimiter and --input-format")
    rows, names, tails, heads = named.without(incomplete)
    if has_attributes(layout):
        columns = attribute_columns(rows.column(2), layout, settings)
    else:
        cells = {column: partial(rows.column, column) for column in range(len(layout.titles))}
        others = {column: read for column, read in cells.items() if column not in layout.ends}
        columns = Columns(layout.titles, others, layout.numeric, has_decimal_commas=rows.dialect.separator != ",")
    return Listing(names, tails, heads, rows.positions, lone, columns)
