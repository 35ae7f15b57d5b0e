"""Adjacency matrices written out in full. An entry that is zero, empty or missing is no edge."""

from dataclasses import replace

import numpy as np

from commdetect.core.arrays import Array, offsets_of
from commdetect.formats.cells import Cells, is_missing, is_number
from commdetect.formats.names import unguarded
from commdetect.formats.read.listing import Columns, Listing, numbered_listing
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.column_roles import Layout
from commdetect.formats.read.tables.comments import data_rows
from commdetect.formats.read.tables.rows import Rows, row_of_cell
from commdetect.formats.read.tables.separators import dialect_of

_TRUTH = {"true": "1", "false": "0", "x": "1"}


def may_be_named_matrix(layout: Layout) -> bool:
    """Whether the sampled rows have a name and then nothing but entries."""
    left, rows = _name_column(layout), layout.body.rows
    if not layout.has_header or not (layout.has_row_names or layout.body.names(left) <= set(layout.titles[left + 1 :])):
        return False
    entries = {cell for row in rows for cell in row[left + 1 :]}
    return len(layout.titles) > left + 2 and all(map(_is_entry, entries))


def is_named_matrix(rows: Rows, layout: Layout) -> bool:
    return len(rows) == len(layout.titles) - _name_column(layout) - 1


def named_matrix(rows: Rows, layout: Layout) -> Listing:
    left = _name_column(layout)
    return _square(rows, left + 1, rows.column(left).texts(), layout.titles[left + 1 :])


def read_matrix(source: Source, settings: Settings) -> Listing:
    """Read a table that is known to be a matrix: its shape tells whether rows and columns have names."""
    rows = data_rows(Rows.split(source, dialect_of(source, settings)))
    if not len(rows):
        return _square(rows, 0, [], [])
    first, width = rows[:1].texts()[0], int(rows.filled.max())
    has_header = settings.header
    if has_header is None:
        has_header = width < len(rows) or not first[0] or not all(map(_is_entry, first[1:]))
        has_header |= width == len(rows) and (
            not _is_entry(first[0]) or rows.widths[0] == rows.widths[1:].min(initial=width) - 1 == width - 1
        )
    body = rows[int(has_header) :]
    has_row_names = int(body.filled.max(initial=0)) > len(body) or (has_header and len(first) > len(body))
    titles = first[max(len(first) - len(body), 0) :] if has_header else []
    names = body.column(0).texts() if has_row_names else titles or list(map(str, range(1, len(body) + 1)))
    return _square(body, int(has_row_names), names, titles)


def _name_column(layout: Layout) -> int:
    return layout.first_column - layout.has_row_names


def _is_entry(cell: str) -> bool:
    return is_number(cell) or is_missing(cell) or cell.lower() in _TRUTH


def _square(rows: Rows, first_column: int, names: list[str], titles: list[str]) -> Listing:
    size, source = len(rows), rows.source
    if (too_wide := rows.filled > first_column + size).any() or len(names) != size:
        row = int(too_wide.argmax())
        message = f"a matrix of {size:,} rows cannot have {rows.filled[row] - first_column:,} columns"
        raise rows.error(row, f"{message}; make it square, or give one edge a row")
    lengths = rows.widths - first_column
    is_lower_triangle = len(set(lengths - np.arange(size))) == 1
    if rows.dialect.separator == " " and not is_lower_triangle and (short := lengths < size).any():
        raise rows.error(int(short.argmax()), f"the row has fewer than {size:,} entries; write 0 for no edge")
    if len(set(names) - {""}) < size:
        raise source.error("the rows of the matrix must each have a name of their own; rename the repeated or empty")
    cells, counts = rows.flattened(first_column)
    entries = nonzero_entries(cells, rows, counts)
    starts = offsets_of(counts)[:-1]
    tails = np.searchsorted(starts + counts, entries, "right")
    heads = entries - starts[tails]
    if set(titles) == set(names):  # the same nodes, perhaps in another order
        row_of = dict(zip(names, range(size), strict=True))
        heads = np.array([row_of[title] for title in titles], np.int64)[heads]
    source.notes.append("read as an adjacency matrix")
    columns = replace(entry_columns(cells[entries]), has_decimal_commas=rows.dialect.separator != ",")
    return numbered_listing(names, tails, heads, rows.positions[tails], columns).renamed(list(map(unguarded, names)))


def nonzero_entries(cells: Cells, rows: Rows, counts: Array) -> Array:
    """The places of the entries that are edges, among `cells` of which each row gave `counts`."""
    values = cells.numbers()
    others = np.flatnonzero(np.isnan(values) & (cells.lengths > 0))
    texts, places = cells[others].interned()
    for place, text in enumerate(texts):
        if not _is_entry(text):
            row = row_of_cell(others[(places == place).argmax()], counts)
            raise rows.error(row, f"the matrix has {text[:40]!r} where a number belongs; check --header")
    values[others] = np.array([float(_TRUTH.get(text.lower(), "0")) for text in texts])[places]
    return np.flatnonzero((values != 0) & (cells.lengths > 0))


def entry_columns(entries: Cells) -> Columns:
    """A matrix of only ones has no weights worth a mention."""
    columns = Columns.weights(lambda: entries)
    return columns if (np.abs(entries.numbers() - 1) > 0).any() else replace(columns, numeric=())
