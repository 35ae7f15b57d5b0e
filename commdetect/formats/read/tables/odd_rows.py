"""Rows that look like edges and are not, and rows that do not and are."""

import re
from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.reporting import counted
from commdetect.formats.cells import is_number
from commdetect.formats.read.tables.column_roles import Layout
from commdetect.formats.read.tables.rows import Rows
from commdetect.kernels.text.interning import NO_NAME

_FEWEST_COUNTED_ROWS = 50
_COUNT_LINE = re.compile(rb"([0-9]{1,10})(?:[ \t,;]+([0-9]{1,10}))?[ \t,;]+([0-9]{1,10})[ \t,;]*[\r\n]")
_TOTAL = re.compile(r"(grand )?totals?:?|sum", re.IGNORECASE)
_OTHER_SEPARATORS = re.compile(r"[ \t\u00a0,;]+")
_INTEGER = re.compile("-?[0-9]+")


class NamedRows(NamedTuple):
    """Rows with their ends as places in `names`, or `NO_NAME`."""

    rows: Rows
    names: list[str]
    tails: Array
    heads: Array

    def without(self, dropped: Array, what: str | None = None) -> "NamedRows":
        if not dropped.any():
            return self
        if what:
            self.rows.source.notes.append(f"skipped {counted(int(np.count_nonzero(dropped)), what)}")
        return NamedRows(self.rows.without(dropped), self.names, self.tails[~dropped], self.heads[~dropped])

    def without_row(self, row: int, what: str) -> "NamedRows":
        return self.without(np.arange(len(self.rows)) == row, what)

    def using(self, name: str) -> Array:
        """Marks the rows with this name at either end."""
        try:
            number = self.names.index(name)
        except ValueError:
            return np.zeros(len(self.rows), bool)
        return (self.tails == number) | (self.heads == number)

    def ends_of(self, row: int) -> list[str]:
        return [self.names[end] for end in (self.tails[row], self.heads[row]) if end != NO_NAME]


def without_count_line(named: NamedRows) -> NamedRows:
    """Skip a first line of `nodes rows`, or of `nodes nodes rows` as Matrix Market has."""
    rows = named.rows
    found = _COUNT_LINE.match(rows.source.data, int(rows.positions[0])) if len(rows) > 1 else None
    if not found:
        return named
    counts, row_count = [int(count) for count in found.groups() if count], len(rows) - 1
    if counts[-1] != row_count or counts[0] != counts[-2]:
        return named
    ends = np.concatenate([named.tails[1:], named.heads[1:]])
    node_count = np.count_nonzero(np.bincount(ends[ends != NO_NAME]))
    is_narrower = len(counts) == 2 != rows.filled[1]
    if (len(counts) == 3 and counts[0] >= node_count) or (
        counts[0] == node_count and (row_count >= _FEWEST_COUNTED_ROWS or is_narrower)
    ):
        return named.without_row(0, "line of counts")
    if counts[0] > node_count and row_count >= _FEWEST_COUNTED_ROWS:
        rows.source.warn("read as an edge, though it may count the nodes and rows; --header skips it", found.start())
    return named


def is_header_an_edge(named: NamedRows, layout: Layout) -> bool:
    """Whether a row that passed for a header only as two names above numbers has a name that is used further down."""
    if not layout.has_header or layout.ends_are_known or any(layout.titles[2:]):
        return False
    return bool((named.using(layout.titles[0]) != named.using(layout.titles[1])).any())


def without_repeated_headers(named: NamedRows, layout: Layout) -> NamedRows:
    """Files that were joined end to end repeat their header."""
    first, second = (layout.titles[column] for column in layout.ends)
    uses = named.using(first), named.using(second)
    if is_number(first):  # pandas' default titles
        return named
    if uses[0].any() and (uses[0] == uses[1]).all() and first != second:
        repeats = named.rows[uses[0]]
        if not layout.numeric or np.isnan(repeats.column(layout.main_numeric).numbers()).all():
            return named.without(uses[0], "repeated header")
    if (recurs := uses[0] | uses[1]).any() and not layout.ends_are_known:
        named.rows.source.warn(
            f"took {first!r} and {second!r} for column titles, though this row has a node of that name; "
            "--no-header reads the first row as an edge",
            int(named.rows.positions[recurs.argmax()]),
        )
    return named


def without_totals(named: NamedRows, layout: Layout) -> NamedRows:
    """Skip a spreadsheet's last row of sums."""
    last = len(named.rows) - 1
    if last < 1 or not (ends := named.ends_of(last)) or not _TOTAL.fullmatch(ends[0]):
        return named
    has_sums = named.rows.filled[last] > 1 and all(map(is_number, ends[1:]))
    may_be_edge = len(ends) == 2 and layout.ends[1] in layout.body.numeric
    if has_sums and not may_be_edge and not any(named.using(end)[:last].any() for end in ends):
        return named.without_row(last, "row of totals")
    return named


def with_lone_names_split(named: NamedRows) -> NamedRows:
    """A row that uses another separator than the rest is an edge if it gives two known names or two integers."""
    rows, source = named.rows, named.rows.source
    lone = np.flatnonzero((named.heads == NO_NAME) & (rows.filled == 1))
    lone = lone[rows.cells.text[rows.positions[lone]] != ord('"')]
    if not len(lone) or not _OTHER_SEPARATORS.search(rows[lone].column(0).joined()):
        return named
    names, tails, heads = named.names.copy(), named.tails.copy(), named.heads.copy()
    numbers = dict(zip(names, range(len(names)), strict=True))
    is_end = np.zeros(len(names) + 1, bool)
    is_end[tails[heads != NO_NAME]] = is_end[heads] = True
    doubtful = []
    for row, text in zip(lone.tolist(), rows[lone].column(0).texts(), strict=True):
        parts = _OTHER_SEPARATORS.split(text)
        if len(parts) < 2 or is_end[tails[row]] or not all(map(is_number, parts[2:])):
            continue
        known = [part in numbers for part in parts[:2]]
        if all(known) or all(map(_INTEGER.fullmatch, parts[:2])):
            tails[row], heads[row] = (numbers.setdefault(part, len(numbers)) for part in parts[:2])
        elif any(known):
            doubtful.append(row)
    if doubtful:
        source.warn(
            f"read {counted(len(doubtful), 'row')} like {names[tails[doubtful[0]]]!r} as one name; "
            "if it is an edge, write it with the other rows' separator",
            int(rows.positions[doubtful[0]]),
        )
    return NamedRows(rows, list(numbers), tails, heads)


def note_unsure_first_row(named: NamedRows) -> None:
    """A first row whose names never recur may be a header or a title that no rule knows."""
    ends = {named.tails[0], named.heads[0]} - {NO_NAME} if len(named.rows) > 1 else set()
    if not ends or any((column[1:] == end).any() for column in (named.tails, named.heads) for end in ends):
        return
    names, source = named.ends_of(0), named.rows.source
    if len(names) == 2:
        source.notes.append(f"read the first row as the edge {names[0]!r} - {names[1]!r} (--header skips it)")
    elif " " in names[0] and named.heads[1] != NO_NAME:
        source.warn(f"read {names[0][:60]!r} as a node; if it is a title, --header skips it", named.rows.positions[0])
