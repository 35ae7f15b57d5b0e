"""What every reader hands over: the edges as the file lists them, repeats and all, with their columns still text."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import UsageError, some_of
from commdetect.formats.cells import Cells
from commdetect.formats.read.source import Source
from commdetect.graph.builder import Column

_VALUE_TITLE = re.compile(r"(edge|combined)?(weight|score|value|length|distance|count|strength|betweenness)s?")
_MUTUAL = dict.fromkeys(("undirected", "mutual", "false", "0"), True) | dict.fromkeys(("directed", "true", "1"), False)


Reader = Callable[[], Cells | Array]
"""Gives a column when it is wanted: a file's as text, and a Python value's as it is."""


@dataclass(frozen=True)
class Columns:
    """The columns that options can ask for, counted from 0. One without a name has an empty title."""

    titles: Sequence[str] = ("", "")
    cells: Mapping[int, Reader] = field(default_factory=dict)
    numeric: Sequence[int] = ()
    """The columns of numbers, apart from the endpoints."""
    types: Mapping[str, str] = field(default_factory=dict)
    """By title, the type that the input declares, in GraphML's words: boolean, int, long, float, double or string."""
    points_may_group: bool = False
    """Whether the file is from where `1.200` may be twelve hundred."""
    titles_first: bool = False
    """Whether a title like `2` comes before the column of that number, as a Python value's keys do."""

    @classmethod
    def of(cls, attributes: Mapping[str, Reader], numeric: Sequence[str]) -> "Columns":
        """Named attributes, which count from the third column on."""
        titles = ["", "", *attributes]
        return cls(titles, dict(enumerate(attributes.values(), 2)), [titles.index(title, 2) for title in numeric])

    @classmethod
    def weights(cls, cells: Reader) -> "Columns":
        """The one number that a matrix, METIS or Pajek gives an edge."""
        return cls.of({"weight": cells}, ["weight"])

    def by_title(self) -> dict[str, Reader]:
        return {self.titles[column]: read for column, read in self.cells.items() if self.titles[column]}

    def find(self, column: Column, source: Source) -> int:
        if self.titles_first and str(column) in self.titles:
            return self.titles.index(str(column))
        return find_column(self.titles, column, source)

    def find_ends(self, asked: Sequence[Column], source: Source) -> tuple[int, int]:
        # pandas titles its columns 0 and 1, and `--columns 0,1` can only mean those.
        columns = replace(self, titles_first=True) if "0" in map(str, asked) else self
        first, second = (columns.find(column, source) for column in asked)
        if first == second:
            raise UsageError(f"--columns names column {first + 1} twice; give the two ends of an edge")
        return first, second


@dataclass(frozen=True)
class Listing:
    """Row r joins `names[tails[r]]` to `names[heads[r]]` and stands at the byte `positions[r]` of the file.

    The nodes are the ends of the rows, and the names numbered in `declared` or `declared_heads`. If there are two
    sides, the latter are on that of the heads.
    """

    names: list[Any]
    tails: Array
    heads: Array
    positions: Array | None
    declared: Array
    columns: Columns = field(default_factory=Columns)
    """The attributes of the rows."""
    node_columns: Columns = field(default_factory=Columns)
    """The attributes of the nodes in `declared`, in that order."""
    declared_heads: Array = field(default_factory=lambda: np.zeros(0, np.int32))
    vertex_labels: Mapping[str, Any] | None = None
    is_matrix: bool = False
    is_bipartite: bool = False
    """Whether the file says that its tails and its heads are two sides."""
    lists_nodes: bool = False
    """Whether the nodes stand apart from the rows, so that a name is one node at whichever end."""
    is_mutual: Array | bool | None = None
    """Which rows the input declares to run both ways, and not to be arcs; None if it declares nothing."""

    def position(self, row: int) -> int | None:
        return None if self.positions is None else int(self.positions[row])

    def renamed(self, names: list[str]) -> "Listing":
        """The listing with a new name in place of each, where names that became equal are one."""
        if names == self.names:
            return self
        numbers: dict[str, int] = {}
        renumbered = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)
        changes: Any = {key: renumbered[getattr(self, key)] for key in ("tails", "heads", "declared", "declared_heads")}
        return replace(self, names=list(numbers), **changes)


def declared_mutual(words: Cells, otherwise: bool | None) -> Array | bool | None:
    """`is_mutual`, from what each row says of itself, if anything: its type, or whether it is directed."""
    texts, places = words.interned()
    meanings = [_MUTUAL.get(text.lower(), otherwise) for text in texts]
    if not texts or None in meanings:
        return otherwise
    return bool(meanings[0]) if len(places) == 1 else np.array([*meanings, bool(otherwise)])[places]


def counting_from_1(count: int) -> list[str]:
    return list(map(str, range(1, count + 1)))


def numbered_listing(
    names: list[Any], tails: Array, heads: Array, positions: Array | None, columns: Columns | None = None
) -> Listing:
    """A listing in which every name is a node."""
    return Listing(names, tails, heads, positions, np.arange(len(names)), columns or Columns(), lists_nodes=True)


def entries_listing(
    rows: list[Any],
    columns: list[Any] | None,
    tails: Array,
    heads: Array,
    positions: Array | None,
    entries: Cells | Array | None,
) -> Listing:
    """The entries of a matrix that are edges. The `columns` have names only if they are other nodes than the rows."""
    values = None if entries is None else Columns.weights(lambda: entries)
    listing = replace(numbered_listing(rows, tails, heads, positions, values), is_matrix=True, is_mutual=False)
    if columns is None:
        return listing
    others = len(rows) + np.arange(len(columns))
    return replace(listing, names=rows + columns, heads=others[heads], declared_heads=others, is_bipartite=True)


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
