"""A column of text cells that stays in its file's bytes until its names or numbers are needed."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from commdetect.core.arrays import Array, offsets_of
from commdetect.kernels.text.interning import NO_NAME, intern
from commdetect.kernels.text.numerals import parse_numerals
from commdetect.kernels.text.spans import LENGTH_BITS, LENGTH_MASK, join_spans, padded

SPREADSHEET_ERRORS = {
    "#N/A",
    "#REF!",
    "#VALUE!",
    "#NAME?",
    "#DIV/0!",
    "#NUM!",
    "#NULL!",
    "#SPILL!",
    "#CALC!",
    "#ERROR!",
}

DATE_OR_TIME = re.compile(r"\d{4}[-/]\d\d[-/]\d\d.*|\d\d?[/.-]\d\d?[/.-]\d{2,4}\b.*|\d\d?:\d\d.*")
_NUMERAL = re.compile(r"[-+]?(?:[0-9]++[.,]?[0-9]*+|[.,][0-9]++)(?:[eE][-+]?[0-9]+)?")
_GROUPED_NUMERAL = re.compile(r"[-+]?[0-9]{1,3}(?:[.,' \u00a0\u202f][0-9]{3})+(?:[.,][0-9]+)?")
_MISSING = re.compile(r"|-+|\.|\?|n/?a|[-+]?nan|none|null|<na>|[-+]?inf(inity)?|#[a-z/0]+[!?]?", re.IGNORECASE)


def is_number(cell: str) -> bool:
    return _NUMERAL.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    """Whether a cell is one of the things that programs write in place of a number."""
    return _MISSING.fullmatch(cell) is not None


def holds_numbers(cells: Sequence[str], share: float = 1.0) -> bool:
    """Whether numbers, even with thousands marks, are at least `share` of the cells that are not missing."""
    others = [cell for cell in cells if not _NUMERAL.fullmatch(cell) and not _GROUPED_NUMERAL.fullmatch(cell)]
    numbers = len(cells) - len(others)
    return numbers > 0 and numbers >= share * (len(cells) - sum(map(is_missing, others)))


@dataclass(frozen=True)
class Cells:
    text: Array
    spans: Array

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Cells":
        joined = "".join(texts)
        data = joined.encode(errors="backslashreplace")
        pieces = texts if len(data) == len(joined) else [text.encode(errors="backslashreplace") for text in texts]
        lengths = np.fromiter(map(len, pieces), np.int64, len(texts))
        return cls(padded(data), offsets_of(lengths)[:-1] << LENGTH_BITS | lengths)

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, rows: slice | Array) -> "Cells":
        return Cells(self.text, self.spans[rows])

    def __add__(self, other: "Cells") -> "Cells":
        """These cells and then others of the same text."""
        return Cells(self.text, np.concatenate([self.spans, other.spans]))

    @property
    def lengths(self) -> Array:
        return self.spans & LENGTH_MASK

    def starting_with(self, prefixes: Sequence[str]) -> Array:
        return starting_with(self.text, self.spans >> LENGTH_BITS, prefixes) & (self.lengths > 0)

    def at(self, row: int) -> str:
        return self[row : row + 1].joined()

    def joined(self) -> str:
        """The cells with a NUL between each two."""
        return join_spans(self.text, self.spans).decode()

    def texts(self) -> list[str]:
        return self.joined().split("\0") if len(self) else []

    def interned(self) -> tuple[list[str], Array]:
        """The distinct texts, and each cell's place among them, which is `NO_NAME` for an empty cell."""
        distinct, places = self.distinct()
        return distinct.texts(), places

    def distinct(self) -> tuple["Cells", Array]:
        """As `interned`, with the texts left in the file's bytes."""
        spans, places = intern(self.text, self.spans)
        return Cells(self.text, spans), places

    def used(self, places: Array) -> tuple["Cells", Array]:
        """The cells that `places` refer to, and the same references to just those."""
        is_used = np.zeros(len(self) + 1, bool)
        is_used[places] = True
        renumbered = np.cumsum(is_used, dtype=np.int32) - 1
        renumbered[NO_NAME] = NO_NAME
        return self[is_used[:-1]], renumbered[places]

    def are_quoted(self) -> Array:
        return (self.text[(self.spans >> LENGTH_BITS) - 1] == ord('"')) & (self.lengths > 0)

    def numbers(self) -> Array:
        """Each cell as the nearest float, or NaN if it is no numeral. A comma is a decimal mark."""
        values = parse_numerals(self.text, self.spans)
        unusual = np.flatnonzero(np.isnan(values))
        if len(unusual):
            texts, places = self[unusual].interned()
            parsed = [float(text.replace(",", ".")) if is_number(text) else math.nan for text in texts]
            values[unusual] = np.array([*parsed, math.nan])[places]
        return values


def starting_with(text: Array, positions: Array, prefixes: Sequence[str]) -> Array:
    """Marks the positions in a text at which one of the prefixes stands."""
    found, first_bytes = np.zeros(len(positions), bool), text.take(positions)
    for prefix in map(str.encode, prefixes):
        rows = np.flatnonzero(first_bytes == prefix[0])
        for offset, byte in enumerate(prefix[1:], 1):
            rows = rows[text.take(positions[rows] + offset, mode="clip") == byte]
        found[rows] = True
    return found
