"""Tables that would read as an edge list, but not as the graph that their author meant."""

from typing import NamedTuple

import numpy as np

from commdetect.formats.cells import is_number
from commdetect.formats.read.listing import is_value_title, squashed
from commdetect.formats.read.tables.attributes import has_attributes
from commdetect.formats.read.tables.column_roles import Layout
from commdetect.formats.read.tables.odd_rows import NamedRows
from commdetect.kernels.text.interning import NO_NAME

_RELATIONS = {"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp", "interacts", "interactswith", "interaction"}
_ROW_LABELS = {"id", "index", "no", "row", "edge", "edgeid"}
_MOST_NODES_A_CELL = 20
_ARROWS = {"-", "--", "->", "-->", "<->", "<-", "=>", ">", "\u2192", "\u2013"}


class _Front(NamedTuple):
    """The distinct cells of the first three columns, in `size` rows."""

    first: set[str]
    second: set[str]
    third: set[str]
    size: int


def refuse_other_tables(named: NamedRows, layout: Layout) -> None:
    """For a table whose endpoints are only assumed to come first."""
    if not layout.body.rows:
        return
    doubt = (
        _bare_matrix(len(named.rows), layout)
        or _broken_matrix(layout)
        or _values_for_names(layout)
        or _split_brackets(layout)
    )
    if not doubt and (front := _front(named, layout)):
        doubt = _relation_in_the_middle(front, layout) or _labels_in_front(front, layout) or _more_names(front, layout)
    if doubt:
        first, second = (column + 1 for column in layout.ends)
        raise named.rows.error(0, f"{doubt}; for an edge list with its ends first, --columns {first},{second}")


def _front(named: NamedRows, layout: Layout) -> _Front | None:
    """The first rows of a sorted file are not like the rest, so all are used if the third column may hold nodes."""
    body, left = layout.body, layout.first_column
    if has_attributes(layout) or any(len(row) < left + 3 for row in body.rows):
        return None
    if left + 2 in body.numeric and (left not in body.numeric or left + 1 in body.numeric):
        return _Front(body.names(left), body.names(left + 1), body.names(left + 2), len(body.rows))
    names = np.array(named.names, object)
    first, second = (
        set(names[np.flatnonzero(np.bincount(ends[ends != NO_NAME]))]) for ends in (named.tails, named.heads)
    )
    return _Front(first, second, set(named.rows.column(left + 2).interned()[0]), len(named.rows))


def _draws_on(cells: set[str], nodes: set[str]) -> bool:
    """Whether a column holds nodes, and not a few kinds of edge that happen to be the names of some."""
    return 2 * len(cells & nodes) >= len(cells) and _MOST_NODES_A_CELL * len(cells) >= len(nodes)


def _bare_matrix(size: int, layout: Layout) -> str | None:
    body = layout.body
    if size < 3 or size != body.width - layout.first_column or len(layout.numeric) != size - 2:
        return None
    if not set(layout.ends) <= set(body.numeric):
        return None
    if size == 3 == len(body.rows) and _are_three_edges([[*row[layout.first_column :], "", ""] for row in body.rows]):
        return None
    return "this is a square table of numbers. For an adjacency matrix give --input-format matrix"


def _are_three_edges(cells: list[list[str]]) -> bool:
    """Whether three rows of three make good weighted edges on a few nodes, and a poor matrix."""
    pairs = {frozenset(row[:2]) for row in cells if row[0] != row[1] and (row[0] + row[1]).isdigit()}
    is_symmetric = all(cells[i][j] == cells[j][i] for i in range(3) for j in range(i))
    has_empty_diagonal = all(cells[i][i] == "0" for i in range(3))
    return len(pairs) == 3 and len(frozenset().union(*pairs)) <= 4 and not is_symmetric and not has_empty_diagonal


def _values_for_names(layout: Layout) -> str | None:
    for column in layout.ends:
        if is_value_title(title := layout.titles[column]) or squashed(title) in ("community", "label"):
            return f"the column {title!r} does not seem to hold nodes. Name the two that do with --columns"
    return None


def _broken_matrix(layout: Layout) -> str | None:
    """Whether the would-be ends are entries: the titles name the rows too, or all is flags or fractions."""
    body, second = layout.body, layout.ends[1]
    if len(body.rows) < 2 or body.width < 3:
        return None
    outer = [body.names(column) for column in (0, layout.first_column, body.width - 1)]
    names_rows = any(len(names.intersection(layout.titles)) > 1 and not all(map(is_number, names)) for names in outer)
    has_entries = False
    if body.width > 3 and set(range(second, body.width)) <= set(body.numeric):
        first_entry = second if layout.has_header or second - 1 not in body.numeric else second - 1
        are_flags = body.names(*range(first_entry, body.width)) <= {"0", "1", "0.0", "1.0"}
        has_fractions = any(float(cell.replace(",", ".")) % 1 for cell in body.names(second) if is_number(cell))
        has_entries = are_flags or has_fractions
    if has_entries or (names_rows and second in body.numeric):
        return "this looks like a matrix, but is not square or has more than numbers. Leave only names and entries"
    return None


def _relation_in_the_middle(front: _Front, layout: Layout) -> str | None:
    """Whether the third column is more like the first than the second is, as in SIF."""
    body, left = layout.body, layout.first_column
    first, middle, third, _ = front
    if not middle and _draws_on(third, first):
        return f"the second column is empty. Give --columns {left + 1},{left + 3}"
    if not middle or not middle.isdisjoint(first | third):
        return None
    is_relation = all(cell in _ARROWS or squashed(cell) in _RELATIONS for cell in middle)
    has_names = left + 2 not in body.numeric or all(map(str.isdigit, first | third))
    has_few_kinds = left + 1 not in body.numeric and 2 * len(middle) <= min(len(third), 2 * len(first), 12)
    shares_names = left + 2 not in body.numeric and _draws_on(third, first)
    if is_relation or shares_names or (has_names and has_few_kinds and not layout.has_header and body.width <= 4):
        return f"the second column looks like a relation. Give --input-format sif or --columns {left + 1},{left + 3}"
    return None


def _labels_in_front(front: _Front, layout: Layout) -> str | None:
    """Whether the first column only labels or weighs the edges, whose ends are in the next two."""
    body, left = layout.body, layout.first_column
    first, second, third, size = front
    shares_names = left + 2 not in body.numeric and first.isdisjoint(second) and _draws_on(third, second)
    numbers_rows = squashed(layout.titles[left]) in _ROW_LABELS and len(first) == size
    has_fractions = left in body.numeric and left + 1 not in body.numeric and any("." in cell for cell in first)
    are_alike = (left + 1 in body.numeric) == (left + 2 in body.numeric)
    if second and are_alike and (shares_names or numbers_rows or has_fractions):
        return f"the first column seems to hold labels or values, not nodes. If so give --columns {left + 2},{left + 3}"
    return None


def _more_names(front: _Front, layout: Layout) -> str | None:
    is_text = layout.first_column + 2 not in layout.body.numeric
    if is_text and not layout.has_header and _draws_on(front.third, front.first | front.second):
        return "the third column holds nodes too. Quote names that hold the separator, or give --input-format adjlist"
    return None


def _split_brackets(layout: Layout) -> str | None:
    """Whether rows like `(1, 2)` were cut inside their brackets."""
    names = layout.body.names(layout.ends[0])
    if names and all(name[0] in "([" and not {")", "]"} & set(name) for name in names):
        return "every row starts with a bracket that its first cell does not close. Remove the brackets, or quote names"
    return None
