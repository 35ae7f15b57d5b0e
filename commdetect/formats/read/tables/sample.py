"""A table's first rows as plain text, which is all that the rules for headers look at."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np

from commdetect.formats.cells import DATE_OR_TIME, holds_numbers
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.rows import Dialect, Rows

_ROWS, _FEWEST_ROWS = 60, 8
_FIRST_BYTES, _ENOUGH_BYTES = 2**12, 2**17


class Comment(NamedTuple):
    """The last comment above the first row of the usual width, without its mark."""

    cells: list[str]
    place: int
    rows_above: int


@dataclass(frozen=True)
class Sample:
    """The first rows that are neither empty nor comments, without the `margin` of columns that all leave empty."""

    rows: list[list[str]]
    margin: int
    places: list[int]
    """Where each row is among all of the file's."""
    comment: Comment | None

    @classmethod
    def of(cls, source: Source, dialect: Dialect) -> "Sample":
        size = _FIRST_BYTES
        while True:
            is_whole = size >= len(source.data)
            rows = Rows.split(source, dialect, size=size)[: None if is_whole else -1]
            marked = rows.marked()
            plain = np.flatnonzero(~marked & (rows.filled > 0))[:_ROWS]
            if is_whole or len(plain) >= (_ROWS if size < _ENOUGH_BYTES else _FEWEST_ROWS):
                break
            size *= 8
        texts = rows[plain].texts()
        margin = min((next(column for column, cell in enumerate(row) if cell) for row in texts), default=0)
        usual = Body(texts).width
        table_start = next((place for place, row in zip(plain, texts, strict=True) if len(row) == usual), None)
        comment = None
        for place in np.flatnonzero(marked[:table_start])[-1:].tolist():
            cells = _without_mark(rows[place : place + 1].texts()[0], dialect)
            comment = Comment(cells, place, int(np.count_nonzero(plain < place)))
        return cls([row[margin:] for row in texts], margin, plain.tolist(), comment)


def _without_mark(cells: list[str], dialect: Dialect) -> list[str]:
    first = cells[0].lstrip("".join(dialect.comment_marks)).strip()
    return [first, *cells[1:]] if first or dialect.separator != " " else cells[1:]


class Body:
    """Some sampled rows, seen as columns. Rows with a lone name say nothing about those."""

    def __init__(self, rows: Iterable[list[str]]) -> None:
        self.rows = [row for row in rows if len(row) > 1]

    @cached_property
    def width(self) -> int:
        """The most usual width."""
        widths = list(map(len, self.rows))
        return max(widths, key=widths.count, default=0)

    @cached_property
    def columns(self) -> list[Sequence[str]]:
        """One freak row does not make the table wide."""
        return list(islice(zip_longest(*self.rows, fillvalue=""), 2 * self.width + _ROWS))

    @cached_property
    def numeric(self) -> list[int]:
        """The columns of numbers. The first two are likely to be names, and must hold nothing else."""
        return [column for column, cells in enumerate(self.columns) if holds_numbers(cells, 1 if column < 2 else 0.6)]

    @cached_property
    def measured(self) -> list[int]:
        """The columns of numbers or dates."""
        dated = [at for at, cells in enumerate(self.columns) if all(map(DATE_OR_TIME.fullmatch, cells))]
        return self.numeric + dated

    def names(self, *columns: int) -> set[str]:
        return {row[column] for row in self.rows for column in columns if column < len(row)} - {""}
