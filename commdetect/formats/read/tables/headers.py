"""Find a table's header among its first rows."""

import re
from collections import Counter
from typing import NamedTuple

from commdetect.formats.cells import DATE_OR_TIME, is_missing, is_number
from commdetect.formats.read.listing import column_number, titled
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.tables.sample import Body, Sample
from commdetect.formats.read.tables.titles import find_endpoint_titles, is_nameless_title

_MOST_TITLE_ROWS = 40
_SERIAL_NAME = re.compile(r"(.*?)(?:([0-9]{1,9})|[A-Za-z])", re.DOTALL)


class Header(NamedTuple):
    """The title above row names is empty."""

    titles: list[str]
    title_rows: int
    """How many of the sample's rows stand above it."""
    comment_place: int | None = None
    """Where it is in the file, if it is written as a comment."""
    was_short: bool = False


def find_header(sample: Sample, settings: Settings) -> Header | None:
    if settings.header is False:
        return None
    asked = [str(column) for column in (*settings.ends, *settings.value_columns) if not column_number(column)]
    rows, table = sample.rows, Body(sample.rows[len(sample.rows) // 2 :])
    candidates = [(row, rows[row], Body(rows[row + 1 :])) for row in range(_rows_that_may_be_headers(rows, table))]
    for row, cells, body in candidates:
        below_edges = any(len(above) == table.width and all(above) for above in rows[:row])
        if _has_titles(cells, asked) or _has_endpoint_titles(cells, body, below_edges):
            return _aligned(cells, row, body)
    if (comment := sample.comment) and _is_commented_header(comment.cells, Body(rows[comment.rows_above :]), asked):
        return Header(comment.cells, comment.rows_above, comment.place)
    # A title can stand above numbers too, but is seldom as wide as the table.
    for row, cells, body in sorted(candidates, key=lambda candidate: len(candidate[1]) != table.width):
        # Two words that open a file may be an edge, which only all the rows can tell.
        may_head = table.measured and (row or len(cells) > 2 or is_nameless_title(cells[-1]))
        if (may_head and _is_text_above_numbers(cells, body)) or (row == 0 and _heads_row_names(cells, body)):
            return _aligned(cells, row, body)
    return _header_insisted_on(sample) if settings.header and rows else None


def _header_insisted_on(sample: Sample) -> Header:
    """The first row, unless its names recur and a comment of its width stands above it."""
    first, body, comment = sample.rows[0], Body(sample.rows[1:]), sample.comment
    if comment and len(comment.cells) == len(first) and not body.names(0, 1).isdisjoint(first[:2]):
        return Header(comment.cells, comment.rows_above, comment.place)
    return _aligned(first, 0, body)


def _rows_that_may_be_headers(rows: list[list[str]], table: Body) -> int:
    """Only titles stand above a header, so the search ends with the first row that has the signs of data."""
    uses = Counter(cell for row in rows if len(row) in (1, table.width) for cell in row[:2] if cell)
    for row, cells in enumerate(rows[:_MOST_TITLE_ROWS]):
        has_numbers = bool(table.numeric) and all(at < len(cells) and is_number(cells[at]) for at in table.numeric)
        if has_numbers or (len(cells) in (1, table.width) and any(uses[cell] > 1 for cell in cells[:2])):
            return row + 1
    return min(len(rows), _MOST_TITLE_ROWS)


def _has_titles(cells: list[str], titles: list[str]) -> bool:
    return bool(titles) and len(cells) > 1 and all(titled(cells, title) for title in titles)


def _has_endpoint_titles(cells: list[str], body: Body, below_edges: bool) -> bool:
    """Whether the row has known titles that are not just names, as `node1 node2` is above `node2 node3`."""
    if (found := find_endpoint_titles(cells)) is None:
        return False
    if (found.firm and not below_edges) or _is_text_above_numbers(cells, body):
        return True
    first, second = (cells[column] for column in found.columns)
    # Files that were joined end to end repeat their header, but so do columns of roles, like bait and prey.
    names = Body(row for row in body.rows if row != cells).names(*found.columns)
    if first in names or second in names or (below_edges and not found.firm):
        return False
    return _series(first) != _series(second) or _series(first) not in map(_series, names)


def _series(name: str) -> object:
    """What `gene1` shares with `gene27`, and `geneA` with `geneC`."""
    parts = _SERIAL_NAME.fullmatch(name)
    return (parts[1], parts[2] is None) if parts else name


def _is_text_above_numbers(cells: list[str], body: Body) -> bool:
    if len(cells) < 2 or not cells[1] or not (cells[0] or len(cells) > 2):
        return False
    above = {column: cells[column] for column in body.measured if column < len(cells) and not is_missing(cells[column])}
    if not above or any(is_number(cell) or DATE_OR_TIME.fullmatch(cell) for cell in [*cells[:2], *above.values()]):
        return False
    if body.names(0, 1).isdisjoint(cells[:2]):
        return True
    # Beside names that recur, a cell like `<0.05` or `about 5` is a spoilt number and not a title.
    return any(column >= 2 and not any(map(str.isdigit, cell)) for column, cell in above.items())


def _heads_row_names(cells: list[str], body: Body) -> bool:
    """Whether the row is as R and pandas write one above row names, or as a matrix has."""
    if body.width < 3 or len(cells) < 2:
        return False
    if not cells[0] and len(cells) > 2 and all(cells[1:]) and len(set(map(is_number, cells[1:]))) == 1:
        return True
    row_names = list(body.columns[0])
    has_entries = len(row_names) > 2 or (len(row_names) == 2 and body.numeric == [1, 2])
    if has_entries and row_names == cells[1 - body.width :][: len(row_names)]:
        return len(cells) == body.width - 1 or not is_number(cells[0])
    is_text = not any(map(is_number, cells)) and body.names(0, 1, 2).isdisjoint(cells)
    # Two words above rows of three words are as likely names that hold spaces.
    return is_text and _lacks_title_of_row_names(cells, body) and (len(cells) > 2 or 0 in body.numeric)


def _lacks_title_of_row_names(cells: list[str], body: Body) -> bool:
    """A header that is one cell short lacks the title of the row names, or else that of the last column."""
    if len(cells) < 2 or not cells[0] or not body.width == len(body.columns) == len(cells) + 1:
        return False
    first, second, third = body.columns[:3]
    if 1 in body.numeric and list(first) == cells[: len(first)]:  # a matrix
        return True
    has_fractions = len(cells) == 2 and 1 in body.numeric and any("." in cell for cell in third)
    if has_fractions or len(set(first)) < len(first):
        return False
    is_apart = set(first).isdisjoint(second) and (1 in body.numeric) == (2 in body.numeric)
    return is_apart or all(map(str.isdigit, first))


def _aligned(cells: list[str], row: int, body: Body) -> Header:
    if _lacks_title_of_row_names(cells, body):
        return Header(["", *cells], row, was_short=True)
    return Header(["", *cells[1:]] if cells[0] == "Unnamed: 0" else cells, row)


def _is_commented_header(cells: list[str], body: Body, asked: list[str]) -> bool:
    """Prose seldom has exactly the table's width, and a second header below settles that it was prose."""
    if len(cells) < body.width or (body.rows and _is_text_above_numbers(body.rows[0], Body(body.rows[1:]))):
        return False
    fits = len(cells) in (body.width, len(body.columns)) or any(" " in cell for cell in cells[2:])
    return _has_titles(cells, asked) or (fits and find_endpoint_titles(cells) is not None)
