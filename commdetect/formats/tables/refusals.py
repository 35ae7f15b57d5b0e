"""Tables that would read as an edge list, but not as the graph that their author meant."""

from commdetect.formats.cells import is_number
from commdetect.formats.listing import is_value_title, squashed
from commdetect.formats.tables.layout import Layout
from commdetect.formats.tables.rows import Rows

_RELATIONS = {"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp", "interacts", "interactswith", "interaction"}
_ROW_LABELS = {"id", "index", "no", "row", "edge", "edgeid"}
_ARROWS = {"-", "--", "->", "-->", "<->", "<-", "=>", ">", "\u2192", "\u2013"}


def refuse_other_tables(rows: Rows, layout: Layout) -> None:
    """For a table whose endpoints are only assumed to come first."""
    if layout.body.rows:
        first, second = (column + 1 for column in layout.ends)
        for find_doubt in _DOUBTS:
            if doubt := find_doubt(rows, layout):
                raise rows.error(0, f"{doubt}; for an edge list with its ends first, --columns {first},{second}")


def _bare_matrix(rows: Rows, layout: Layout) -> str | None:
    body, size = layout.body, len(rows)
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


def _values_for_names(rows: Rows, layout: Layout) -> str | None:
    for column in layout.ends:
        if is_value_title(title := layout.titles[column]) or squashed(title) in ("community", "label"):
            return f"the column {title!r} does not seem to hold nodes. Name the two that do with --columns"
    return None


def _broken_matrix(rows: Rows, layout: Layout) -> str | None:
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


def _has_three_columns(layout: Layout) -> bool:
    return all(len(row) > layout.first_column + 2 for row in layout.body.rows)


def _relation_in_the_middle(rows: Rows, layout: Layout) -> str | None:
    """Whether the third column is more like the first than the second is, as in SIF."""
    body, left = layout.body, layout.first_column
    first, middle, third = (body.names(left + column) for column in range(3))
    if not middle or not _has_three_columns(layout) or not middle.isdisjoint(first | third):
        return None
    is_relation = all(cell in _ARROWS or squashed(cell) in _RELATIONS for cell in middle)
    has_names = left + 2 not in body.numeric or all(map(str.isdigit, first | third))
    has_few_kinds = left + 1 not in body.numeric and 2 * len(middle) <= min(len(third), 2 * len(first), 12)
    shares_names = left + 2 not in body.numeric and 2 * len(third & first) >= len(third)
    if is_relation or shares_names or (has_names and has_few_kinds and not layout.has_header and body.width <= 4):
        return f"the second column looks like a relation. Give --input-format sif or --columns {left + 1},{left + 3}"
    return None


def _labels_in_front(rows: Rows, layout: Layout) -> str | None:
    """Whether the first column only labels or weighs the edges, whose ends are in the next two."""
    body, left = layout.body, layout.first_column
    first, second, third = (body.names(left + column) for column in range(3))
    shares_names = left + 2 not in body.numeric and first.isdisjoint(second) and 2 * len(second & third) >= len(third)
    numbers_rows = squashed(layout.titles[left]) in _ROW_LABELS and len(first) == len(body.rows)
    has_fractions = left in body.numeric and left + 1 not in body.numeric and any("." in cell for cell in first)
    are_alike = (left + 1 in body.numeric) == (left + 2 in body.numeric)
    if second and are_alike and _has_three_columns(layout) and (shares_names or numbers_rows or has_fractions):
        return f"the first column seems to hold labels or values, not nodes. If so give --columns {left + 2},{left + 3}"
    return None


def _more_than_two_names(rows: Rows, layout: Layout) -> str | None:
    body, left = layout.body, layout.first_column
    if layout.has_header or not _has_three_columns(layout) or left + 2 in body.numeric:
        return None
    if 2 * len((third := body.names(left + 2)) & body.names(left, left + 1)) >= len(third):
        return "the third column holds nodes too. Quote names that hold the separator, or give --input-format adjlist"
    return None


def _split_brackets(rows: Rows, layout: Layout) -> str | None:
    """Whether rows like `(1, 2)` were cut inside their brackets."""
    names = layout.body.names(layout.ends[0])
    if names and all(name[0] in "([" and not {")", "]"} & set(name) for name in names):
        return "every row starts with a bracket that its first cell does not close. Remove the brackets, or quote names"
    return None


_DOUBTS = (
    _bare_matrix,
    _broken_matrix,
    _values_for_names,
    _split_brackets,
    _relation_in_the_middle,
    _labels_in_front,
    _more_than_two_names,
)
