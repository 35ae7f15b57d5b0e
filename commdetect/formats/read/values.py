"""The numbers of a listing's columns, for `--weight`, `--length` and `--min`."""

import re

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import InputError, some_of
from commdetect.core.reporting import counted
from commdetect.formats.cells import Cells, is_missing
from commdetect.formats.read.listing import Listing, column_label, find_column, main_column
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.graph.builder import Column, Values

Selection = Array | slice
"""Some of a listing's rows."""


class NumberColumn:
    """One column's numbers in some rows; NaN where a cell holds none."""

    def __init__(self, listing: Listing, column: Column, rows: Selection, source: Source) -> None:
        self._listing, self._rows, self._source = listing, rows, source
        index = find_column(listing.columns.titles, column, source)
        self.label = column_label(listing.columns.titles, index)
        if index not in listing.columns.cells:
            raise source.error(f"column {self.label} holds the edges' ends; name a column of numbers, or --columns")
        self.cells = listing.columns.cells[index]()[rows]
        self.values = self.cells.numbers()
        if b"," in source.data and "," in (joined := self.cells.joined()):
            self._check_commas(f"\0{joined}\0")

    def error(self, row: int, remedy: str) -> InputError:
        found = repr(self.cells.at(row)[:40]) if self.cells.at(row) else "no value"
        return self._source.error(f"column {self.label} has {found}; {remedy}", self._position(row))

    def _position(self, row: int) -> int | None:
        return self._listing.position(np.arange(len(self._listing.tails))[self._rows][row])

    def _check_commas(self, joined: str) -> None:
        """A comma is a decimal mark, unless it may as well group thousands."""

        def first_row(pattern: str) -> int | None:
            found = re.search(rf"\0{pattern}(?=\0)", joined)
            return joined.count("\0", 0, found.start()) if found else None

        grouped = r"-?[1-9][0-9]{0,2}[%s][0-9]{3}"
        if (comma := first_row(r"[-0-9]*,[-+0-9eE]+")) is None:
            return
        if not self._listing.columns.has_decimal_commas:
            raise self.error(comma, "write numbers here with a decimal point and no thousands mark")
        if first_row(r"[-0-9]*\.[0-9]+") is not None and (row := first_row(grouped % ".,")) is not None:
            raise self.error(row, "the column mixes points and commas, so write it without thousands marks")
        if first_row(rf"(?!{grouped % ','}\0)[-0-9]*,[-+0-9eE]+") is None:
            cell = self.cells.at(comma)
            self._source.warn(
                f"read {cell} as {cell.replace(',', '.')}; if the comma marks thousands, remove it",
                self._position(comma),
            )


def rows_reaching_minimums(listing: Listing, source: Source, settings: Settings) -> Selection:
    if not settings.minimums:
        return slice(None)
    rows = np.arange(len(listing.tails))
    for column, minimum in settings.minimums:
        numbers = NumberColumn(listing, column, rows, source)
        if len(absent := np.flatnonzero(np.isnan(numbers.values))):
            texts, places = numbers.cells[absent].interned()
            is_text = np.array([*(not is_missing(text) or "inf" in text.lower() for text in texts), False])[places]
            if is_text.any():
                raise numbers.error(absent[is_text.argmax()], "--min needs a finite number")
            source.warn(f"--min dropped {counted(len(absent), 'row')} with no value in column {numbers.label}")
        below = np.count_nonzero(numbers.values < minimum)
        source.notes.append(f"dropped {counted(int(below), 'row')} with {numbers.label} below {minimum:.15g}")
        rows = rows[numbers.values >= minimum]
    return rows


def edge_values(listing: Listing, rows: Selection, source: Source, settings: Settings) -> Values | None:
    """The weights or lengths of some rows, if any were asked for."""
    if settings.value is None:
        return None
    numbers = NumberColumn(listing, settings.value, rows, source)
    return Values(
        numbers.values,
        settings.value,
        settings.is_length,
        lambda row, needed: numbers.error(row, f"{needed}: correct the row, or drop it with --min"),
    )


def note_unused_numbers(listing: Listing, rows: Selection, source: Source, settings: Settings) -> None:
    columns = listing.columns
    if settings.value is not None or not columns.numeric:
        return
    labels = [column_label(columns.titles, column) for column in columns.numeric]
    main = main_column(columns.titles, columns.numeric)
    label = column_label(columns.titles, main)
    if len(labels) == 1:
        note = f"unweighted: numeric column {label} is unused (--weight or --length uses it)"
    else:
        listed = some_of([label, *(other for other in labels if other != label)], 3)
        note = f"unweighted: numeric columns {listed} are unused (--weight or --length uses one)"
    if (smallest := _smallest_if_zeros(columns.cells[main]()[rows])) is not None:
        note += f", and rows with 0 in column {label} count as edges (--min {label}={smallest:.15g} drops them)"
    source.notes.append(note)


def _smallest_if_zeros(cells: Cells) -> float | None:
    """The smallest value above zero, if there are zeros."""
    values = cells.numbers()
    return float(min(values[values > 0].min(initial=np.inf), 1.0)) if (values == 0).any() else None
