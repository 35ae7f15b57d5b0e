"""The numbers of a listing's columns, for `--weight`, `--length`, `--min` and `--max`."""

import re

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import InputError
from commdetect.core.reporting import counted
from commdetect.formats.cells import Cells, is_missing
from commdetect.formats.read.listing import Listing, column_label
from commdetect.formats.read.numerals import Undecided, numbers_in
from commdetect.formats.read.settings import Bound, Settings
from commdetect.formats.read.source import Source
from commdetect.graph.builder import Column, Values, as_floats

Selection = Array | slice
"""Some of a listing's rows."""


class NumberColumn:
    """One column's numbers in all rows; NaN where a cell holds none."""

    def __init__(self, listing: Listing, column: Column, source: Source, settings: Settings) -> None:
        self._listing, self._source = listing, source
        columns = listing.columns
        index = columns.find(column, source)
        self.label = column_label(columns.titles, index)
        if index not in columns.cells:
            raise source.error(f"column {self.label} holds the edges' ends; name a column of numbers, or --columns")
        self._cells = cells = columns.cells[index]()
        if not isinstance(cells, Cells):
            self.values = as_floats(cells)
            return
        try:
            self.values = numbers_in(cells, settings.decimal, columns.points_may_group, b"," in source.data)
        except Undecided as doubt:
            remedy = "its mark may be for decimals or thousands, so name the decimal mark: --decimal point or comma"
            raise self.error(doubt.row, remedy) from None

    def text(self, row: int) -> str:
        if isinstance(self._cells, Cells):
            return self._cells.at(row)
        return "" if self._cells[row] is None else str(self._cells[row])

    def error(self, row: int, remedy: str) -> InputError:
        listing, text = self._listing, self.text(row)
        found = repr(text[:40]) if text else "no value"
        if listing.positions is None:
            found += f" for the edge {listing.names[listing.tails[row]]!r} - {listing.names[listing.heads[row]]!r}"
        return self._source.error(f"column {self.label} has {found}; {remedy}", listing.position(row))

    def first_text(self, rows: Array) -> int | None:
        """The first of some rows without a number that holds something other than a sign for a missing value."""
        if isinstance(self._cells, Cells):  # one row for each distinct text is enough
            rows = rows[np.sort(np.unique(self._cells[rows].interned()[1], return_index=True)[1])]
        texts = ((row, self.text(row)) for row in rows.tolist())
        return next((row for row, text in texts if not is_missing(text) or re.search("(?i)inf", text)), None)


def rows_within_bounds(listing: Listing, source: Source, settings: Settings) -> Selection:
    if not settings.bounds or not len(listing.tails):
        return slice(None)
    rows = np.arange(len(listing.tails))
    for bound in settings.bounds:
        rows = _within(bound, NumberColumn(listing, bound.column, source, settings), rows, source)
    return rows


def _within(bound: Bound, numbers: NumberColumn, rows: Array, source: Source) -> Array:
    values, (option, _, limit) = numbers.values[rows], bound
    if len(absent := rows[np.isnan(values)]):
        if (row := numbers.first_text(absent)) is not None or np.isnan(numbers.values).all():
            raise numbers.error(absent[0] if row is None else row, f"{option} needs a finite number")
        source.warn(f"{option} dropped {counted(len(absent), 'row')} with no value in column {numbers.label}")
    is_kept = values >= limit if option == "--min" else values <= limit
    dropped, side = len(rows) - len(absent) - int(np.count_nonzero(is_kept)), "below" if option == "--min" else "above"
    source.notes.append(f"dropped {counted(dropped, 'row')} with {numbers.label} {side} {limit:.15g}")
    if len(rows) > len(absent):
        lowest, highest = np.nanmin(values), np.nanmax(values)
        span = f"column {numbers.label} runs from {lowest:.15g} to {highest:.15g}"
        # STRING's scores run to 1 on its website and to 1000 in its downloads.
        if not dropped and option == "--min" and 0 < limit <= 1 < highest and (limit < 1 or lowest > 1):
            source.warn(f"--min {numbers.label}={limit:.15g} dropped nothing, as {span}; give a bound on that scale")
        elif not is_kept.any():
            source.warn(f"{option} {numbers.label}={limit:.15g} dropped every row, as {span}")
    return rows[is_kept]


def edge_values(listing: Listing, rows: Selection, source: Source, settings: Settings) -> Values | None:
    """The weights or lengths of some rows, if any were asked for."""
    if settings.value is None:
        return None
    numbers = NumberColumn(listing, settings.value, source, settings)

    def error(place: int, needed: str) -> InputError:
        row = int(np.arange(len(listing.tails))[rows][place])
        if not numbers.text(row):  # to some programs an omitted weight is 1, so such a row is not one to drop
            remedy = "give every edge a value, or leave the option out"
        elif numbers.values[row] < 0 and not settings.is_length and not settings.shaping.transform:
            remedy = "--signed keeps the signs, --transform abs takes the sizes, and "
            remedy += f"--min {numbers.label}=0 drops the negative rows"
        elif np.isnan(numbers.values[row]) and numbers.first_text(np.array([row])) is None:
            remedy = f"fill it in, or if such rows are no edges, drop them with --min {numbers.label}=0"
        else:
            remedy = "correct the row"
        return numbers.error(row, f"{needed}: {remedy}")

    return Values(numbers.values[rows], settings.value, settings.is_length, error)
