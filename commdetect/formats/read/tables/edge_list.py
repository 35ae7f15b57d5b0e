"""Read a table with an edge on each row: find its layout, then its rows of data, then its ends, then their names."""

import re
from functools import partial

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.reporting import counted
from commdetect.formats.names import unguarded
from commdetect.formats.read.listing import (
    Columns,
    Listing,
    column_label,
    declared_mutual,
    find_column,
    main_column,
    titled,
)
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.attributes import attribute_columns, has_attributes
from commdetect.formats.read.tables.comments import data_rows, hashtag_rows, starts_with_one_of
from commdetect.formats.read.tables.end_names import NamedRows, named_rows, organism_columns
from commdetect.formats.read.tables.ends import refuse_two_kinds
from commdetect.formats.read.tables.layout import KONECT_BIPARTITE, Layout, find_layout
from commdetect.formats.read.tables.matrix import as_matrix, name_column
from commdetect.formats.read.tables.odd_rows import (
    with_lone_names_split,
    without_frame,
    without_late_titles,
    without_lone_title,
)
from commdetect.formats.read.tables.rows import Dialect, Rows
from commdetect.formats.read.tables.separators import dialect_of
from commdetect.formats.read.tables.several import edge_table
from commdetect.formats.read.tables.widths import refuse_shifted_cells, refuse_split_names
from commdetect.kernels.text.interning import NO_NAME

_KIND = re.compile(rb"% ?(?:(asym)|sym)\b|# (?:(Directed)|Undirected) graph")
_TYPES = {"directed", "undirected", "mutual"}


def read_edge_list(source: Source, settings: Settings) -> Listing:
    dialect = dialect_of(source, settings)
    layout, rows = _split(source, dialect, settings)
    if part := edge_table(rows, layout, settings):
        layout, rows = _split(part, dialect, settings)
    rows = _data_rows(rows, layout, settings)
    if layout.ends is None and (matrix := as_matrix(rows, layout, settings)):
        return matrix

    rows = without_frame(rows, layout, settings)
    refuse_shifted_cells(rows, layout, settings)
    named = without_lone_title(with_lone_names_split(named_rows(rows, layout)), layout, settings)
    named, titles = without_late_titles(named, layout, settings)
    refuse_split_names(named, layout, settings)
    listing = _listing(named, layout, settings)
    if set(named.ends) <= set(layout.body.numeric) or (titles and layout.header is None):
        refuse_two_kinds(titles, listing.tails, listing.heads, source, settings)
    if not settings.ends and (named.ends != (0, 1) or (layout.header and not layout.ends)):
        labels = " and ".join(dict.fromkeys(repr(column_label(layout.titles, column)) for column in named.ends))
        source.notes.append(f"took the edges from columns {labels} (--columns picks others)")
    return listing.renamed(list(map(unguarded, listing.names))) if b"'" in source.data else listing


def _split(source: Source, dialect: Dialect, settings: Settings) -> tuple[Layout, Rows]:
    """Wide exports have dozens of columns, and once the ends are known only a few are worth the memory."""
    layout = find_layout(source, dialect, settings)
    if layout.ends is None or settings.keeps_edge_columns:
        return layout, Rows.split(source, dialect)
    needed = {0, *layout.ends, *organism_columns(layout), *range(layout.first_column, layout.first_column + 3)}
    if numeric := [column for column in layout.body.numeric if column not in layout.ends]:
        needed.add(main_column(layout.titles, numeric))
    needed.add(_type_column(layout) or 0)
    if not has_attributes(layout):
        needed.update(find_column(layout.titles, column, source) for column in settings.value_columns)
    return layout, Rows.split(source, dialect, needed)


def _data_rows(rows: Rows, layout: Layout, settings: Settings) -> Rows:
    if layout.header and layout.header.title_rows:
        rows.source.notes.append(f"skipped {counted(layout.header.title_rows, 'title row')}")
    rows = rows.without_rows(layout.heading_rows)
    if settings.comment is not None:
        return data_rows(rows)
    if layout.ends is None and name_column(layout) is not None:
        return data_rows(rows, starts_with_one_of(layout.titles))
    return data_rows(rows, hashtag_rows(layout.ends or (layout.first_column, layout.first_column + 1)))


def _listing(named: NamedRows, layout: Layout, settings: Settings) -> Listing:
    source, incomplete = named.rows.source, (named.tails == NO_NAME) | (named.heads == NO_NAME)
    lone_tails, lone_heads = (ends[incomplete & (ends != NO_NAME)] for ends in (named.tails, named.heads))
    lone = np.concatenate([lone_tails, lone_heads])
    if nameless := int(np.count_nonzero(incomplete)) - len(lone):
        source.notes.append(f"skipped {counted(nameless, 'row')} without names")
    if len(lone):
        source.notes.append(f"{counted(len(lone), 'row')} with one name, like {named.names[lone[0]][:40]!r}")
    rows, ends, names, tails, heads = named.without(incomplete)
    if has_attributes(layout):
        columns = attribute_columns(rows.column(2), layout, settings)
    else:
        cells = {column: partial(rows.column, column) for column in range(len(layout.titles)) if column not in ends}
        numeric = [column for column in layout.body.numeric if column >= layout.first_column and column not in ends]
        columns = Columns(layout.titles, cells, numeric, points_may_group=rows.dialect.separator == ";")
    positions = rows.positions + source.whole[1] if source.whole else rows.positions
    is_bipartite = KONECT_BIPARTITE.match(source.data) is not None
    return Listing(
        names,
        tails,
        heads,
        positions,
        lone_tails,
        columns,
        declared_heads=lone_heads,
        is_bipartite=is_bipartite,
        is_mutual=_are_mutual(rows, layout),
    )


def _are_mutual(rows: Rows, layout: Layout) -> Array | bool | None:
    """Gephi's tables say so in a column, and KONECT's and SNAP's in their first line."""
    if (column := _type_column(layout)) is not None:
        return declared_mutual(rows.column(column), None)
    return None if (found := _KIND.match(rows.source.data)) is None else not (found[1] or found[2])


def _type_column(layout: Layout) -> int | None:
    columns = titled(layout.titles, "Type")
    return next((at for at in columns if set() < set(map(str.lower, layout.body.names(at))) <= _TYPES), None)
