"""Delimited text split into rows of cells."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from commdetect.core.arrays import Array, offsets_of
from commdetect.core.errors import InputError
from commdetect.formats.cells import Cells, starting_with
from commdetect.formats.names import COMMENT_MARKS
from commdetect.formats.read.source import Source
from commdetect.kernels.text.spans import padded
from commdetect.kernels.text.tokenizer import tokenize


@dataclass(frozen=True)
class Dialect:
    separator: str = " "
    """A space stands for any run of spaces and tabs."""
    comment_marks: tuple[str, ...] = COMMENT_MARKS


@dataclass(frozen=True)
class Rows:
    """Some rows of a source. If only the columns in `stored` were kept, any other takes a new pass."""

    source: Source
    dialect: Dialect
    cells: Cells
    records: Array
    stored: list[int] | None

    @classmethod
    def split(
        cls, source: Source, dialect: Dialect, columns: set[int] | None = None, size: int | None = None
    ) -> "Rows":
        """Split the whole source or its first `size` bytes. Empty lines and comments are rows too."""
        text, stored = padded(source.data[:size]), None if columns is None else sorted(columns)
        records, spans = tokenize(text, dialect.separator, "#" if "#" in dialect.comment_marks else "", stored)
        return cls(source, dialect, Cells(text, spans), records, stored)

    @classmethod
    def at_blanks(cls, source: Source) -> "Rows":
        """The rows of a format that is always split at blanks, without comments and empty lines."""
        rows = cls.split(source, Dialect())
        return rows.without(rows.marked() | (rows.filled == 0))

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, rows: slice | Array) -> "Rows":
        return replace(self, records=self.records[rows])

    def without(self, dropped: Array) -> "Rows":
        """The rows that a mask leaves unmarked. Those that open a file are the usual ones, and go without a copy."""
        count = np.count_nonzero(dropped)
        return self[count:] if dropped[:count].all() else replace(self, records=self.records.compress(~dropped))

    def without_rows(self, rows: list[int]) -> "Rows":
        dropped = np.zeros(len(self), bool)
        dropped[rows] = True
        return self.without(dropped)

    @property
    def positions(self) -> Array:
        return self.records["position"]

    @property
    def widths(self) -> Array:
        return self.records["width"]

    @cached_property
    def filled(self) -> Array:
        """The widths without the empty cells at the end."""
        return np.ascontiguousarray(self.records["filled"])

    def marked(self) -> Array:
        """The rows that start with a comment mark outside quotes."""
        marks = [mark for mark in self.dialect.comment_marks if self.source.holds(mark.encode()[:1])]
        if not marks:
            return np.zeros(len(self), bool)
        return starting_with(self.cells.text, self.positions, marks) & (self.filled > 0)

    @cached_property
    def _stride(self) -> int:
        """How many spans each row has, if all have as many and none lie between, so that a column is a slice; or 0."""
        if len(self) < 2 or not (self.widths == self.widths[0]).all():
            return 0
        count = sum(column < self.widths[0] for column in self.stored) if self.stored else self.widths[0]
        first, last = self.records["first_span"][[0, -1]].tolist()
        return int(count) if last - first == (len(self) - 1) * int(count) else 0

    def column(self, column: int) -> Cells:
        """One cell a row, which is empty where the row is too short."""
        if self.stored is not None and column not in self.stored:
            again = Rows.split(self.source, self.dialect, {column})
            return again[np.searchsorted(again.positions, self.positions)].column(column)
        place = column if self.stored is None else self.stored.index(column)
        if place < self._stride:
            return self.cells[int(self.records["first_span"][0]) + place :: self._stride][: len(self)]
        places = self.records["first_span"].astype(np.intp)
        places += place
        spans = self.cells.spans.take(places, mode="clip") if len(self.cells) else places
        spans *= self.widths > column
        return Cells(self.cells.text, spans)

    def columns(self, columns: Iterable[int]) -> Cells:
        """The cells of one column after another."""
        return Cells(self.cells.text, np.concatenate([self.column(column).spans for column in columns]))

    def flattened(self, first_column: int = 0) -> tuple[Cells, Array]:
        """The cells from a column on, row after row, and how many each row gave."""
        assert self.stored is None
        counts = np.maximum(self.filled - first_column, 0)
        offsets = offsets_of(counts)
        places = np.repeat(self.records["first_span"] - offsets[:-1] + first_column, counts)
        return self.cells[places + np.arange(offsets[-1])], counts

    def texts(self) -> list[list[str]]:
        """Each row's cells, up to the last that is not empty."""
        cells, counts = self.flattened()
        texts = cells.texts()
        return [texts[start:stop] for start, stop in pairwise(offsets_of(counts).tolist())]

    def words(self, row: int) -> str:
        """A row's cells with a space between each two, or nothing past the last row."""
        return " ".join(chain(*self[row : row + 1].texts()))

    def error(self, row: int, message: str) -> InputError:
        return self.source.error(message, int(self.positions[row]))

    def require_sound_quotes(self) -> None:
        if (misquoted := self.records["misquoted"]).any():
            raise self.error(
                int(misquoted.argmax()),
                'a quote opens a cell but does not close it; quote the whole cell, and write a quote inside it as ""',
            )

    def integers(self, cells: Cells, lowest: int, highest: float, what: str, counts: Array | None = None) -> Array:
        """Cells that must be whole numbers in a range: one from each row, or else `counts` from each."""
        values = cells.numbers()
        valid = (values >= lowest) & (values <= min(highest, 2**53)) & (values == np.floor(values))
        if not valid.all():
            cell = int(valid.argmin())
            row = cell if counts is None else row_of_cell(cell, counts)
            bounds = f"from {lowest}" + (f" to {highest:,}" if highest < np.inf else "")
            raise self.error(row, f"expected {what} {bounds}, not {cells.at(cell)[:40]!r}; check --input-format")
        return values.astype(np.int64)


def row_of_cell(cell: int, counts: Array) -> int:
    """The row that gave a cell of `Rows.flattened`."""
    return int(np.searchsorted(np.cumsum(counts), cell, "right"))
