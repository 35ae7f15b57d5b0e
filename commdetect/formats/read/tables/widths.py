"""Signs that a row's cells are not in their columns, as when a name holds the separator and was cut in two."""

import re

import numpy as np

from commdetect.formats.read.settings import Settings
from commdetect.formats.read.tables.attributes import has_attributes
from commdetect.formats.read.tables.end_names import NamedRows
from commdetect.formats.read.tables.layout import Layout
from commdetect.formats.read.tables.rows import Rows
from commdetect.kernels.text.interning import NO_NAME


def refuse_shifted_cells(rows: Rows, layout: Layout, settings: Settings) -> None:
    """Refuse rows with extra cells, and a header that may lack the title of either the first column or the last."""
    if settings.ends and not layout.header:
        return
    left, separator = layout.first_column, rows.dialect.separator
    if layout.header and layout.header.was_short and not settings.ends and _may_lack_row_names(rows, layout):
        remedy = "give --columns 2,3 if the rows start with their names, and else --columns 1,2"
        raise rows.error(0, f"has a cell more than the header; {remedy}")
    widths = rows.widths[rows.filled > left + 1]
    titled_width = max((column + 1 for column, title in enumerate(layout.titles) if title), default=0)
    # Columns without a title are fine if all rows have them.
    usual = max(titled_width, int(widths.min()) if len(widths) else left + 2)
    ragged = rows.filled > usual
    if not layout.header and ragged.any() and not (layout.ends is None and _lists_neighbours(rows, left)):
        if usual == left + 2:  # some rows may leave out their weight
            third = rows.column(usual)
            is_value = ~np.isnan(third.numbers()) | third.starting_with(["{"])
            ragged &= ~is_value | ((rows.filled > usual + 1) & (separator != "\t"))
        ragged &= separator != "\t" or (usual == left + 2 and layout.ends is None)  # hardly a name holds a tab
    if ragged.any():
        row, inside = int(ragged.argmax()), {" ": "a space", "\t": "a tab"}.get(separator, repr(separator))
        remedy = f"If a name holds {inside}, put it in double quotes or give the right --delimiter"
        if not layout.header:
            remedy += "; lists of neighbours need --input-format adjlist or sif, and --columns 1,2 ignores extra cells"
        others = "the header has" if layout.header else "others have"
        raise rows.error(row, f"has {rows.filled[row]} cells where {others} {usual}. {remedy}")


def _may_lack_row_names(rows: Rows, layout: Layout) -> bool:
    """R would have quoted the header, or numbered the rows."""
    if layout.body.width != 3 or 2 not in layout.body.numeric or rows.source.data.startswith(b'"'):
        return False
    return len(rows) < 10 or (np.diff(np.sort(rows.column(0).numbers())) != 1).any()


def _lists_neighbours(rows: Rows, left: int) -> bool:
    """Whether the rows each start with another node, and their third cells are mostly nodes too."""
    firsts, seconds, thirds = (rows.column(left + column).interned()[0] for column in range(3))
    return len(firsts) == len(rows) and 2 * len(set(thirds).intersection(firsts + seconds)) >= len(thirds)


def refuse_split_names(named: NamedRows, layout: Layout, settings: Settings) -> None:
    """Refuse names that suggest the wrong separator. Spaces are the one that names hold most often."""
    rows, body, firsts = named.rows, layout.body, layout.body.names(named.ends[0])
    if len(rows) and (named.heads == NO_NAME).all() and (named.tails != NO_NAME).all():
        if len(rows) > 1 and not settings.separator and all(re.search(r"\w\W+\w", name) for name in named.names):
            raise rows.error(0, "no row has two names; give the separator with --delimiter, or --input-format")
        rows.source.warn("no row has two names, so there are no edges; check --delimiter and --input-format")
    swallowed = re.compile(f"\n[^\n\0]+{re.escape(rows.dialect.separator)}[^\n\0]+\n")
    if b'"' in rows.source.data and (found := swallowed.search("\0".join(named.names))):
        position = rows.source.data.find(found[0].encode())
        raise rows.source.error(
            "a name in quotes holds whole rows; remove the stray quote at its start", max(position, 0)
        )
    if layout.ends is None and firsts and all(name[0] in "([" and not {")", "]"} & set(name) for name in firsts):
        raise rows.error(0, "every row starts with a bracket that its first cell does not close; remove the brackets")
    if layout.ends or layout.header or settings.separator or rows.dialect.separator != " " or named.ends != (0, 1):
        return
    has_marks = any(mark in name for name in body.names(0, 1) for mark in ",;")
    has_third_word = body.width > 2 and 2 not in body.numeric and not has_attributes(layout)
    if (has_marks or has_third_word) and set(named.tails.tolist()).isdisjoint(named.heads.tolist()):
        if has_marks:
            raise rows.error(0, "some rows hold commas or semicolons and some only spaces; give the --delimiter")
        if 2 * len(rows.column(2).interned()[0]) > len(rows):
            raise rows.error(0, "each row has a third word; quote names that hold spaces, or give --columns 1,2")
