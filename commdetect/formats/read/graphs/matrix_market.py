"""Matrix Market files, with their nodes numbered from 1 as the file has them."""

import re

import numpy as np

from commdetect.formats.read.listing import Columns, Listing, numbered_listing
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.matrix import entry_columns, nonzero_entries
from commdetect.formats.read.tables.rows import Rows

_BANNER = re.compile(rb"\s*%%MatrixMarket +matrix +(coordinate|array) +([a-z]+) +([a-z-]+)", re.IGNORECASE)
_SIZES = re.compile(r"([0-9]{1,18}) ([0-9]{1,18})(?: ([0-9]{1,18}))?")


def has_banner(source: Source) -> bool:
    return _BANNER.match(source.data) is not None


def read_matrix_market(source: Source) -> Listing:
    banner = _BANNER.match(source.data)
    assert banner
    layout, field, symmetry = (word.decode().lower() for word in banner.groups())
    if field == "complex":
        raise source.error("holds complex numbers, which are no weights; save the pattern or the magnitudes", 0)
    rows = Rows.at_blanks(source)
    sizes = _SIZES.fullmatch(rows.words(0))
    if not sizes or (layout == "coordinate") != bool(sizes[3]):
        raise source.error("lacks the line of sizes after its banner; try --input-format edgelist")
    size, top, rows = int(sizes[1]), int(rows.positions[0]), rows[1:]
    source.require_declarable(max(size, int(sizes[2])), top)
    if size != int(sizes[2]):
        message = f"the matrix is {sizes[1]} by {sizes[2]}, so its rows and columns are not the same nodes"
        raise source.error(f"{message}; give an edge list with distinct names for the two kinds", top)
    if layout == "array":
        return _dense(rows, size, symmetry, top)
    _require_entries(source, len(rows), int(sizes[3]), top)
    tails, heads = (rows.integers(rows.column(end), 1, size, "an index") - 1 for end in (0, 1))
    columns = Columns() if field == "pattern" else entry_columns(rows.column(2))
    return numbered_listing(size, tails, heads, rows.positions, columns)


def _dense(rows: Rows, size: int, symmetry: str, top: int) -> Listing:
    """Entries run down the columns, from the diagonal on if the matrix is symmetric."""
    cells, counts = rows.flattened()
    skipped = int(symmetry == "skew-symmetric")
    expected = size**2 if symmetry == "general" else (size - skipped) * (size - skipped + 1) // 2
    _require_entries(rows.source, len(cells), expected, top)
    entries = nonzero_entries(cells, rows, counts)
    if symmetry == "general":
        heads, tails = np.divmod(entries, max(size, 1))
    else:
        heads, tails = (ends[entries] for ends in np.triu_indices(size, skipped))
    return numbered_listing(
        size, tails, heads, np.repeat(rows.positions, counts)[entries], entry_columns(cells[entries])
    )


def _require_entries(source: Source, found: int, expected: int, position: int) -> None:
    if found != expected:
        message = f"declares {expected:,} entries but has {found:,}"
        raise source.error(f"{message}; fetch the whole file, or give --input-format edgelist", position)
