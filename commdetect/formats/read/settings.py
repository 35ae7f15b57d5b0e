"""The options of reading, checked and brought from their command-line or Python spellings into one form."""

import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from commdetect.core.choices import InputFormat, Merge
from commdetect.core.errors import UsageError
from commdetect.graph.builder import Column

Minimums = str | Iterable[str] | Mapping[Column, float]

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "spaces": " ", "comma": ",", "semicolon": ";", "bar": "|"}


@dataclass(frozen=True)
class Settings:
    value: Column | None = None
    """The column of `--weight`, or of `--length` if `is_length`."""
    is_length: bool = False
    merge: Merge | None = None
    minimums: tuple[tuple[Column, float], ...] = ()
    largest_component: bool = False
    ends: tuple[Column, ...] = ()
    separator: str | None = None
    header: bool | None = None
    comment: str | None = None
    encoding: str | None = None
    input_format: InputFormat | None = None

    def __post_init__(self) -> None:
        if self.merge and self.value is None:
            raise UsageError("--merge combines the values of --weight or --length; give one of those, or drop it")
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise UsageError(f"--encoding {self.encoding} is unknown; try a name like utf-8 or cp1250") from None

    @property
    def value_columns(self) -> list[Column]:
        """Every column whose numbers are asked for."""
        return [column for column, _ in self.minimums] + ([] if self.value is None else [self.value])


def parse_minimums(given: Minimums | None) -> tuple[tuple[Column, float], ...]:
    if isinstance(given, Mapping):
        return tuple(_minimum(column, value, f"{column}={value}") for column, value in given.items())
    texts = [given] if isinstance(given, str) else map(str, given or ())
    return tuple(_minimum(*text.rpartition("=")[::2], text) for text in texts)


def _minimum(column: Column, value: object, typed: str) -> tuple[Column, float]:
    try:
        number = float(str(value).replace(",", "."))
    except ValueError:
        number = math.nan
    if column == "" or not math.isfinite(number):
        raise UsageError(f"--min takes COLUMN=VALUE, such as combined_score=700, not {typed!r}")
    return column, number


def parse_ends(given: str | Sequence[Column] | None) -> tuple[Column, ...]:
    if given is None:
        return ()
    parts = given.split(",") if isinstance(given, str) else given
    ends = tuple(part.strip() if isinstance(part, str) else operator.index(part) for part in parts)
    if len(ends) != 2 or ends[0] == ends[1] or "" in ends:
        raise UsageError(f"--columns takes two different columns, such as from,to or 1,3, not {given!r}")
    return ends


def parse_separator(given: str | None) -> str | None:
    if given is None:
        return None
    separator = _SEPARATOR_NAMES.get(given.lower(), given)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise UsageError(f"--delimiter takes one ASCII character other than a quote, or tab or space, not {given!r}")
    return separator
