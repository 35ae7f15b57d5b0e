"""Matrix Market files, with their nodes numbered from 1 as the file has them."""

import re
from dataclasses import replace

import numpy as np

from commdetect.core.arrays import Array
from commdetect.formats.cells import Cells
from commdetect.formats.read.listing import Listing, counting_from_1, entries_listing
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.matrix import nonzero_entries, rectangle_error
from commdetect.formats.read.tables.rows import Rows
from commdetect.formats.read.unread import COMMENTS

_BANNER = re.compile(rb"\s*%(%?)MatrixMarket +matrix +(coordinate|array) +([a-z]+) +([a-z-]+)", re.IGNORECASE)
_SIZES = re.compile(r"([0-9]{1,18}) ([0-9]{1,18})(?: ([0-9]{1,18}))?")
_SQUARE_SIZES = re.compile(rb".*" + COMMENTS + rb"([0-9]+)[ \t]+\1[ \t]+[0-9]+\s")


def has_banner(source: Source) -> bool:
    """One that lacks a percent sign counts if the sizes follow it."""
    banner = _BANNER.match(source.data)
    return banner is not None and bool(banner[1] or _SQUARE_SIZES.match(source.data, banner.end()))


def read_matrix_market(source: Source, settings: Settings) -> Listing:
    banner = _BANNER.match(source.data)
    assert banner
    layout, field, symmetry = (word.decode().lower() for word in banner.groups()[1:])
    if field == "complex":
        raise source.error("holds complex numbers, which are no weights; save the pattern or the magnitudes", 0)
    rows = Rows.at_blanks(source)
    sizes = _SIZES.fullmatch(rows.words(0))
    if not sizes or (layout == "coordinate") != bool(sizes[3]):
        raise source.error("lacks the line of sizes after its banner; try --input-format edgelist")
    height, width, top, rows = int(sizes[1]), int(sizes[2]), int(rows.positions[0]), rows[1:]
    source.require_declarable(max(height, width), top)
    if height != width and not (settings.bipartite and symmetry == "general"):
        raise source.error(rectangle_error(height, width), top)
    if settings.bipartite and symmetry != "general":
        raise source.error("is symmetric, so its rows and columns are the same nodes; drop --bipartite", 0)
    if layout == "array":
        tails, heads, positions, cells = _dense(rows, height, width, symmetry, top)
    else:
        _require_entries(source, len(rows), int(sizes[3]), top)
        if field != "pattern":
            rows = rows.without(rows.column(2).numbers() == 0)
        tails, heads = (
            rows.integers(rows.column(end), 1, size, "an index") - 1 for end, size in enumerate((height, width))
        )
        positions, cells = rows.positions, rows.column(2)
    columns = counting_from_1(width) if settings.bipartite else None
    listing = entries_listing(
        counting_from_1(height), columns, tails, heads, positions, None if field == "pattern" else cells
    )
    return replace(listing, is_mutual=symmetry != "general")


def _dense(rows: Rows, height: int, width: int, symmetry: str, top: int) -> tuple[Array, Array, Array, Cells]:
    """Entries run down the columns, from the diagonal on if the matrix is symmetric."""
    cells, counts = rows.flattened()
    skipped = int(symmetry == "skew-symmetric")
    expected = height * width if symmetry == "general" else (height - skipped) * (height - skipped + 1) // 2
    _require_entries(rows.source, len(cells), expected, top)
    entries = nonzero_entries(cells, rows, counts)
    if symmetry == "general":
        heads, tails = np.divmod(entries, max(height, 1))
    else:
        heads, tails = (ends[entries] for ends in np.triu_indices(height, skipped))
    return tails, heads, np.repeat(rows.positions, counts)[entries], cells[entries]


def _require_entries(source: Source, found: int, expected: int, position: int) -> None:
    if found != expected:
        raise source.error(f"declares {expected:,} entries but has {found:,}; fetch the whole file", position)
