"""Matrices written out in full. An entry that is zero, empty or missing is no edge."""

import re
from dataclasses import replace

import numpy as np

from commdetect.core.arrays import Array, offsets_of
from commdetect.formats.cells import Cells, holds_numbers, is_missing, is_number
from commdetect.formats.names import unguarded
from commdetect.formats.read.listing import Listing, counting_from_1, entries_listing, squashed
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.comments import data_rows
from commdetect.formats.read.tables.layout import Layout
from commdetect.formats.read.tables.rows import Rows, row_of_cell
from commdetect.formats.read.tables.separators import dialect_of
from commdetect.formats.read.tables.titles import TOTAL

_TRUTH = ("true", "false", "x")
_ZERO = re.compile(r"(?i)0?([.,]0+(e\+00)?)?|false")
_ONE = re.compile(r"(?i)1([.,]0+(e\+00)?)?|true|x")
_DEFAULT_TITLE = re.compile(r"(v|x|var|col|column)?[0-9]+")


def rectangle_error(height: int, width: int) -> str:
    return (
        f"this looks like a matrix of {height:,} by {width:,}, which is not square; "
        "if its rows and its columns are two kinds of node, give --bipartite"
    )


def name_column(layout: Layout) -> int | None:
    """The column of row names, if the sampled rows have nothing but entries after it."""
    titles, body = layout.titles, layout.body
    named = (at for at in range(layout.first_column + 2) if set() < body.names(at) <= set(titles[at + 1 :]))
    left = next(named, layout.first_column - 1 if layout.has_row_names else None)
    if left is None or len(titles) < left + 3:
        return None
    return left if all(map(_is_entry, {cell for row in body.rows for cell in row[left + 1 :]})) else None


def holds_entries(rows: list[list[str]], have_names: bool = False) -> bool:
    """Whether the cells after each row's first are a matrix's, and so the first of them are not the ends of edges."""
    width = max(map(len, rows), default=0)
    columns = [[row[column] if column < len(row) else "" for row in rows] for column in range(1, min(width, 60))]
    cells = {cell for column in columns for cell in column}
    if len(rows) < 2 or len(columns) < 3 - have_names or not all(map(_is_entry, cells)):
        return False
    zeros, ones = (set(filter(flag.fullmatch, cells)) for flag in (_ZERO, _ONE))
    if zeros and ones and zeros | ones == cells:
        return True
    are_sparse = all(3 * sum(map(bool, map(_ZERO.fullmatch, column))) >= len(rows) for column in columns[:2])
    have_fractions = all(np.nan_to_num(np.modf(Cells.of(column).numbers())[0]).any() for column in columns[:2])
    return len(columns) > 2 and (have_names or are_sparse or have_fractions)


def as_matrix(rows: Rows, layout: Layout, settings: Settings) -> Listing | None:
    """Read or refuse a table without known ends that is a matrix; None for any other."""
    body, left = layout.body, name_column(layout)
    if left is not None and abs(len(layout.titles) - left - 1 - len(rows)) < 2:
        rows, titles = _without_totals(rows, layout.titles[left + 1 :])
        if len(rows) == len(titles):
            return _matrix(rows, left + 1, rows.column(left).texts(), titles, settings)
    left = layout.first_column - layout.has_row_names
    if body.width < left + 3 or not len(rows):
        return None
    shared = (body.names(column).intersection(layout.titles) for column in (left, body.width - 1))
    if left + 2 in body.numeric and any(len(names) > 1 and not all(map(is_number, names)) for names in shared):
        raise rows.error(0, "this looks like a matrix, but is not square or has more than numbers; leave only those")
    sample, is_text = [row[left:] for row in body.rows], left not in body.numeric
    has_names = is_text or layout.has_row_names
    width = body.width - left - has_names
    if (
        not has_names
        and len(rows) == width == len(body.numeric)
        and not _are_three_edges(sample)
        and min(map(len, sample)) == width
    ):
        raise rows.error(0, "this is a square table of numbers; give --input-format matrix, or edgelist for edges")
    if not holds_entries(sample, is_text and bool(layout.header)):
        return None
    if is_text and len(rows.column(left).distinct()[0]) < len(rows):
        return None
    if not settings.bipartite and not (layout.header and len(rows) == width):
        raise rows.error(0, rectangle_error(len(rows), width))
    return _named(rows, left, has_names, layout.titles[left:] if layout.header else [], settings)


def _are_three_edges(cells: list[list[str]]) -> bool:
    """Whether three rows of three make good weighted edges on a few nodes, and a poor matrix."""
    pairs = {frozenset(row[:2]) for row in cells if row[0] != row[1] and (row[0] + row[1]).isdigit()}
    if list(map(len, cells)) != [3, 3, 3] or len(pairs) != 3 or len(frozenset().union(*pairs)) > 4:
        return False
    is_symmetric = all(cells[i][j] == cells[j][i] for i in range(3) for j in range(i))
    return not is_symmetric and not all(cells[i][i] == "0" for i in range(3))


def read_matrix(source: Source, settings: Settings) -> Listing:
    """Read a table that is known to be a matrix: its shape tells whether rows and columns have names."""
    rows = data_rows(Rows.split(source, dialect_of(source, settings)))
    if not len(rows):
        return _matrix(rows, 0, [], [], settings)
    first, width, is_square = rows[:1].texts()[0], int(rows.filled.max()), not settings.bipartite
    is_short = rows.widths[0] == rows.widths[1:].min(initial=width) - 1 == width - 1
    has_header = settings.header
    if has_header is None:
        is_taller = is_square and width <= len(rows) - _is_entry(first[0])
        lacks_corner = is_short and (width == len(rows) or not is_square)
        has_header = is_taller or lacks_corner or not first[0] or not all(map(_is_entry, first[1:]))
    body = rows[int(has_header) :]
    has_names = not all(map(_is_entry, body.column(0).interned()[0])) or (has_header and (is_short or not first[0]))
    has_names |= is_square and max(width, len(first) * has_header) == len(body) + 1
    return _named(body, 0, has_names, first if has_header else [], settings)


def _named(rows: Rows, left: int, has_names: bool, header: list[str], settings: Settings) -> Listing:
    width = max(int(rows.filled.max(initial=0)), len(header) + left) - left - has_names
    titles = header[max(len(header) - width, 0) :]
    if titles:
        rows, titles = _without_totals(rows, titles)
    names = rows.column(left).texts() if has_names else [] if settings.bipartite else titles
    columns = titles or counting_from_1(width if settings.bipartite else max(width, len(rows)))
    return _matrix(rows, left + has_names, names or counting_from_1(len(rows)), columns, settings)


def _is_entry(cell: str) -> bool:
    return holds_numbers([cell]) or is_missing(cell) or cell.lower() in _TRUTH


def _without_totals(rows: Rows, titles: list[str]) -> tuple[Rows, list[str]]:
    if len(rows) and TOTAL.fullmatch(rows[-1:].texts()[0][0]):
        rows = rows[:-1]
    if not TOTAL.fullmatch(titles[-1]):
        return rows, titles
    records = rows.records.copy()
    records["filled"] = np.minimum(rows.filled, rows.filled.max(initial=0) - 1)
    return replace(rows, records=records), titles[:-1]


def _matrix(rows: Rows, first_column: int, names: list[str], titles: list[str], settings: Settings) -> Listing:
    size, source = len(titles), rows.source
    if (too_wide := rows.filled > first_column + size).any():
        raise rows.error(int(too_wide.argmax()), f"the row has more than the matrix's {size:,} entries; check --header")
    if not settings.bipartite and not len(rows) == len(names) == size:
        raise source.error(rectangle_error(len(rows), size))
    lengths = rows.widths - first_column
    is_lower_triangle = len(set(lengths - np.arange(len(rows)))) == 1
    if rows.dialect.separator == " " and not is_lower_triangle and (short := lengths < size).any():
        raise rows.error(int(short.argmax()), f"the row has fewer than {size:,} entries; write 0 for no edge")
    if len(set(names) - {""}) < len(rows) or (settings.bipartite and len(set(titles) - {""}) < size):
        raise source.error("the rows of the matrix must each have a name of their own; rename the repeated or empty")
    cells, counts = rows.flattened(first_column)
    entries = nonzero_entries(cells, rows, counts)
    starts = offsets_of(counts)[:-1]
    tails = np.searchsorted(starts + counts, entries, "right")
    heads = entries - starts[tails]
    if not settings.bipartite:
        heads = _column_nodes(names, titles, tails, heads, source, settings)[heads]
    source.notes.append(f"read as {'a matrix of two sides' if settings.bipartite else 'an adjacency matrix'}")
    names, titles = list(map(unguarded, names)), list(map(unguarded, titles))
    listing = entries_listing(
        names, titles if settings.bipartite else None, tails, heads, rows.positions[tails], cells[entries]
    )
    return replace(listing, columns=replace(listing.columns, points_may_group=rows.dialect.separator == ";"))


def _column_nodes(
    names: list[str], titles: list[str], tails: Array, heads: Array, source: Source, settings: Settings
) -> Array:
    """The row that each column stands for. R respells titles, and people shorten them."""
    for spelled in str, squashed, lambda title: squashed(title).removeprefix("x"):
        row_of = {spelled(name): row for row, name in enumerate(names)}
        if len(row_of) == len(names) and set(map(spelled, titles)) == set(row_of):
            return np.array([row_of[spelled(title)] for title in titles], np.int64)
    is_symmetric = np.array_equal(tails * len(names) + heads, np.sort(heads * len(names) + tails))
    are_default = all(_DEFAULT_TITLE.fullmatch(squashed(title)) for title in titles)
    if not (is_symmetric or are_default or settings.input_format or settings.bipartite is False):
        remedy = "give --bipartite if they are two kinds of node, or --no-bipartite if they are the same, in order"
        raise source.error(f"the matrix's rows and columns have different names; {remedy}")
    return np.arange(len(names))


def nonzero_entries(cells: Cells, rows: Rows, counts: Array) -> Array:
    """The places of the entries that are edges, among `cells` of which each row gave `counts`."""
    values = cells.numbers()
    others = np.flatnonzero(np.isnan(values) & (cells.lengths > 0))
    texts, places = cells[others].interned()
    for place, text in enumerate(texts):
        if not _is_entry(text):
            row = row_of_cell(others[(places == place).argmax()], counts)
            raise rows.error(row, f"the matrix has {text[:40]!r} where a number belongs; check --header")
    values[others] = np.array([not (is_missing(text) or text.lower() == "false") for text in texts], float)[places]
    return np.flatnonzero((values != 0) & (cells.lengths > 0))
