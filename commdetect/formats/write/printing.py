"""Print a table's rows as bytes, in blocks, for every text format."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.table import NodeColumn
from commdetect.formats.cells import Cells
from commdetect.kernels.text import rendering

_CELLS_A_BLOCK = 50_000


@dataclass(frozen=True)
class Style:
    """How a format spells texts, and the values that are not numbers."""

    escape: Callable[[list[str]], list[str]]
    undefined: str = ""
    infinite: tuple[str, str] = ("-inf", "inf")

    def spell(self, values: list[object]) -> list[str]:
        if set(map(type, values)) <= {str}:
            return self.escape(values)  # type: ignore[arg-type]
        return [self._spell_one(value) for value in values]

    def _spell_one(self, value: object) -> str:
        if isinstance(value, bool | np.bool_):
            return str(value).lower()
        if isinstance(value, int | np.integer):
            return str(value)
        if value is None or value != value:
            return self.undefined
        if isinstance(value, Real):
            rounded = float(f"{float(value):.{rendering.SIGNIFICANT_DIGITS}g}")
            return repr(rounded) if math.isfinite(rounded) else self.infinite[rounded > 0]
        return self.escape([str(value)])[0]


def printed_rows(columns: Sequence[Array | NodeColumn], glue: Sequence[str], style: Style) -> Iterator[memoryview]:
    """Each row is `glue[0]`, its first cell, `glue[1]` and so on, with one piece of glue more than there are cells."""
    texts = [*glue, *style.spell([-math.inf, math.inf, None])]
    starts: dict[int, int] = {}
    """Where the spellings of each array of names start among the texts."""
    columns = list(map(_as_numbers_or_names, columns))
    for column in columns:
        if isinstance(column, NodeColumn) and id(column.names) not in starts:
            starts[id(column.names)] = len(texts)
            texts += style.spell(column.names.tolist())
    spelled = Cells.of(texts)
    text_cells = rendering.text_cells(spelled.spans)

    def packed(column: Array | NodeColumn) -> Array:
        if isinstance(column, NodeColumn):
            return text_cells[starts[id(column.names)] :].take(column.positions)
        if column.dtype.kind != "f":
            return rendering.integer_cells(column.astype(np.int64, copy=False))
        finite = np.isfinite(column)
        cells = rendering.float_cells(np.where(finite, column, 0).astype(float, copy=False))
        others = column[~finite]
        cells[~finite] = text_cells[len(glue) + np.where(np.isnan(others), 2, others > 0)]
        return cells

    height = max(_CELLS_A_BLOCK // len(columns), 2000)
    for top in range(0, len(columns[0]), height):
        cells = np.array([packed(column[top : top + height]) for column in columns])
        yield rendering.render_rows(spelled.text, cells, spelled.spans[: len(glue)]).data


def _as_numbers_or_names(column: Array | NodeColumn) -> Array | NodeColumn:
    """Whatever the kernel cannot print as a number becomes a list of values to spell once each."""
    if isinstance(column, NodeColumn):
        if len(column) >= len(column.names) // 2:
            return column
        column = column.names[column.positions]
    if column.dtype.kind == "b":
        return NodeColumn(np.array([False, True]), column.astype(np.intp))
    if column.dtype.kind == "f":
        return column
    if column.dtype.kind in "iu" and (
        int(column.min(initial=0)) >= -rendering.LARGEST_INTEGER
        and int(column.max(initial=0)) <= rendering.LARGEST_INTEGER
    ):
        return column
    return NodeColumn(column, np.arange(len(column)))
