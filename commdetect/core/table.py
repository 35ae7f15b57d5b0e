"""Result tables as plain columns. The commands write these directly, which spares them importing pandas."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, wraps
from inspect import signature
from typing import TYPE_CHECKING, ParamSpec, Protocol, cast

import numpy as np

from commdetect.core.arrays import Array

if TYPE_CHECKING:
    import pandas as pd

Options = ParamSpec("Options")


@dataclass(frozen=True, eq=False)
class NodeColumn:
    """A column of nodes, as positions in `names`, so that a writer escapes each name once."""

    names: Array
    positions: Array

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, rows: slice | Array) -> "NodeColumn":
        return NodeColumn(self.names, self.positions[rows])


Table = dict[str, Array | NodeColumn]
"""Columns of equal length: integers, floats (NaN is undefined), booleans, or objects (text, huge integers, None)."""


def values_of(column: Array | NodeColumn) -> Array:
    return column.names.take(column.positions) if isinstance(column, NodeColumn) else column


def single_row(**cells: object) -> Table:
    return {name: np.array([cell], object if isinstance(cell, str) else None) for name, cell in cells.items()}


def row_count(table: Table) -> int:
    return len(next(iter(table.values())))


def select_rows(table: Table, rows: slice | Array) -> Table:
    return {name: column[rows] for name, column in table.items()}


def stacked(tables: list[Table]) -> Table:
    """The rows of several tables with the same columns."""
    return {name: np.concatenate([values_of(table[name]) for table in tables]) for name in tables[0]}


def to_frame(table: Table) -> "pd.DataFrame":
    """Objects stay as they are: pandas would turn nodes that are dates into its own. Columns that are views are copied,
    so that editing the frame changes nothing else."""
    import pandas as pd

    rows, columns = pd.RangeIndex(row_count(table)), {}
    for position, values in enumerate(map(values_of, table.values())):
        owned = values if values.base is None and values.flags.writeable else values.copy()
        columns[position] = pd.Series(owned, rows, object, copy=False) if owned.dtype == object else owned
    frame = pd.DataFrame(columns, rows, copy=False)
    frame.columns = _titles(*table).copy()
    return frame


@lru_cache
def _titles(*names: str) -> "pd.Index":
    """Making them anew would be a third of the cost on a small graph."""
    import pandas as pd

    return pd.Index(names)


class FrameFunction(Protocol[Options]):
    """A public function that returns a DataFrame. `.table(...)` is the same call without pandas."""

    def __call__(self, *args: Options.args, **kwargs: Options.kwargs) -> "pd.DataFrame": ...

    def table(self, *args: Options.args, **kwargs: Options.kwargs) -> Table: ...


def returns_frame(function: Callable[Options, Table]) -> FrameFunction[Options]:
    @wraps(function)
    def as_frame(*args: Options.args, **kwargs: Options.kwargs) -> "pd.DataFrame":
        return to_frame(function(*args, **kwargs))

    vars(as_frame).update(
        table=function, __signature__=signature(function).replace(return_annotation="pandas.DataFrame")
    )
    return cast(FrameFunction[Options], as_frame)
