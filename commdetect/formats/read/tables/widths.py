"""Signs that a name holds the separator, and so was cut in two."""

import numpy as np

from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.attributes import has_attributes
from commdetect.formats.read.tables.column_roles import Layout
from commdetect.formats.read.tables.rows import Rows


def refuse_ragged_rows(rows: Rows, layout: Layout, may_be_adjacency_list: bool) -> None:
    """Refuse rows with extra cells, as their columns may have shifted."""
    widths = rows.widths[rows.filled > layout.first_column + 1]
    titled_width = max((column + 1 for column, title in enumerate(layout.titles) if title), default=0)
    # Columns without a title are fine if all rows have them.
    usual = max(titled_width, int(widths.min()) if len(widths) else layout.first_column + 2)
    ragged = rows.filled > usual
    if not layout.has_header and ragged.any() and not (may_be_adjacency_list and _lists_neighbours(rows, layout)):
        if rows.dialect.separator == "\t":  # hardly a name holds a tab
            message = "left the extra cells of longer rows unused; if they are neighbours, give --input-format adjlist"
            if may_be_adjacency_list and usual == layout.first_column + 2 and usual not in layout.numeric:
                rows.source.warn(message, int(rows.positions[ragged.argmax()]))
            return
        if usual == layout.first_column + 2:  # some rows may leave out their weight
            third = rows.column(usual)
            ragged &= (rows.filled > usual + 1) | (np.isnan(third.numbers()) & ~third.starting_with(["{"]))
    if ragged.any():
        row = int(ragged.argmax())
        inside = {" ": "a space", "\t": "a tab"}.get(rows.dialect.separator, repr(rows.dialect.separator))
        others = "the header has" if layout.has_header else "others have"
        remedy = f"If a name holds {inside}, put it in double quotes or give the right --delimiter"
        if not layout.has_header:
            remedy += "; --input-format adjlist reads lists of neighbours, and --columns 1,2 ignores extra cells"
        raise rows.error(row, f"has {rows.filled[row]} cells where {others} {usual}. {remedy}")


def _lists_neighbours(rows: Rows, layout: Layout) -> bool:
    """Whether the rows each start with another node, and their third cells are mostly nodes too."""
    firsts, seconds, thirds = (rows.column(layout.first_column + column).interned()[0] for column in range(3))
    return len(firsts) == len(rows) and 2 * len(set(thirds).intersection(firsts + seconds)) >= len(thirds)


def doubt_spaces(source: Source, layout: Layout) -> None:
    """Spaces are the separator that names hold most often."""
    if any(separator in name for name in layout.body.names(0, 1) for separator in ",;"):
        source.warn("split at spaces, though some rows hold commas or semicolons; --delimiter picks the separator")
    elif layout.body.width > 2 and 2 not in layout.numeric and not has_attributes(layout):
        source.warn("left the third word of each row unused; quote names that hold spaces, or give --columns 1,2")
