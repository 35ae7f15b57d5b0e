"""What every reader hands over: the edges as the file lists them, repeats and all, with their columns still text."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import some_of
from commdetect.formats.cells import Cells
from commdetect.formats.read.source import Source
from commdetect.graph.builder import Column

_VALUE_TITLE = re.compile(r"(edge|combined)?(weight|score|value|length|distance|count|strength|betweenness)s?")


@dataclass(frozen=True)
class Columns:
    """The columns that options can ask for, counted from 0. One without a name has an empty title."""

    titles: Sequence[str] = ("", "")
    cells: Mapping[int, Callable[[], Cells]] = field(default_factory=dict)
    numeric: Sequence[int] = ()
    """The columns of numbers, apart from the endpoints."""
    has_decimal_commas: bool = False
    """Whether a comma in a number may be its decimal mark."""

    @classmethod
    def of(cls, attributes: Mapping[str, Callable[[], Cells]], numeric: Sequence[str]) -> "Columns":
        """Named attributes, which count from the third column on."""
        titles = ["", "", *attributes]
        return cls(titles, dict(enumerate(attributes.values(), 2)), [titles.index(title) for title in numeric])

    @classmethod
    def weights(cls, cells: Callable[[], Cells]) -> "Columns":
        """The one number that a matrix, METIS or Pajek gives an edge."""
        return cls.of({"weight": cells}, ["weight"])


@dataclass(frozen=True)
class Listing:
    """Row r joins `names[tails[r]]` to `names[heads[r]]` and stands at the byte `positions[r]` of the file.

    The nodes are the ends of the rows and the names numbered in `declared`.
    """

    names: list[str]
    tails: Array
    heads: Array
    positions: Array | None
    declared: Array
    columns: Columns = field(default_factory=Columns)
    vertex_labels: Mapping[str, str] | None = None

    def position(self, row: int) -> int | None:
        return None if self.positions is None else int(self.positions[row])

    def renamed(self, names: list[str]) -> "Listing":
        """The listing with a new name in place of each, where names that became equal are one."""
        if names == self.names:
            return self
        numbers: dict[str, int] = {}
        renumbered = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)
        tails, heads, declared = (renumbered[ends] for ends in (self.tails, self.heads, self.declared))
        return replace(self, names=list(numbers), tails=tails, heads=heads, declared=declared)


def numbered_listing(
    names: int | list[str], tails: Array, heads: Array, positions: Array | None, columns: Columns | None = None
) -> Listing:
    """A listing in which every name is a node. Given only their count, nodes are named from 1."""
    if isinstance(names, int):
        names = list(map(str, range(1, names + 1)))
    return Listing(names, tails, heads, positions, np.arange(len(names)), columns or Columns())


def squashed(title: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return "".join(filter(str.isalnum, title.casefold()))


def is_value_title(title: str) -> bool:
    return _VALUE_TITLE.fullmatch(squashed(title)) is not None


def main_column(titles: Sequence[str], numeric: Sequence[int]) -> int:
    """The numeric column that most likely holds the edges' strengths."""
    return next((column for column in numeric if is_value_title(titles[column])), numeric[0])


def column_label(titles: Sequence[str], column: int) -> str:
    """How an option would ask for a column."""
    return titles[column] or str(column + 1)


def titled(titles: Sequence[str], name: str) -> list[int]:
    """The columns of this name: spelled exactly so, or failing that, loosely."""
    exact = [column for column, title in enumerate(titles) if title == name != ""]
    return exact or [column for column, title in enumerate(titles) if squashed(title) == squashed(name) != ""]


def column_number(column: Column) -> int | None:
    return int(column) if re.fullmatch(r"[1-9][0-9]{0,8}", str(column).strip()) else None


def find_column(titles: Sequence[str], column: Column, source: Source) -> int:
    """The column that an option asks for by its number from 1 or by its name."""
    if (number := column_number(column)) and number <= len(titles):
        return number - 1
    matches = titled(titles, column) if isinstance(column, str) else []
    if len(matches) == 1:
        return matches[0]
    if matches:
        numbers = " and ".join(str(match + 1) for match in matches)
        raise source.error(f"columns {numbers} are all named {column!r}; give the number of one")
    if named := [title for title in titles if title]:
        raise source.error(f"has no column {column!r}; give a number from 1 to {len(titles)} or {some_of(named, 40)}")
    raise source.error(f"has no column {column!r}; its columns have no names, so give a number from 1 to {len(titles)}")
