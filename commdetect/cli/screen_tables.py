"""Tables for people to read: cut to fit a terminal, or complete as plain text."""

from collections.abc import Iterator
from functools import singledispatch
from itertools import chain
from typing import Any, TextIO

import numpy as np
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable

from commdetect.cli.terminal import printable
from commdetect.core.table import Table, row_count, select_rows, values_of
from commdetect.results.communities import Communities
from commdetect.results.ties import Ties

SHOWN_ROWS = 40
_FEWEST_ROWS, _MOST_BLOCKS = 10, 6
_GAP = "   "


def _cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        return f"{value:.1f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"
    return printable(str(value).lower() if isinstance(value, bool) else str(value))


def _cells(table: Table) -> tuple[dict[str, list[str]], set[str]]:
    """Each column's texts, and the names of the columns that are not numbers."""
    values = {name: values_of(column).tolist() for name, column in table.items()}
    textual = {name for name, column in values.items() if str in map(type, column)}
    return {name: list(map(_cell, column)) for name, column in values.items()}, textual


def _column_blocks(widths: dict[str, int], room: int) -> list[list[str]]:
    """Sets of columns that fit side by side, each led by the first. Names can wrap; a split number would be misread."""
    first, *others = widths
    blocks = [[first]]
    for name in others:
        if len(blocks[-1]) > 1 and sum(min(widths[each], 21) for each in [*blocks[-1], name]) > room:
            blocks.append([first])
        blocks[-1].append(name)
    return blocks


@singledispatch
def show(result: Any, stream: TextIO) -> None:
    """Put a result on a terminal."""
    raise TypeError(f"a {type(result).__name__} cannot be shown")


@show.register(dict)
def show_table(table: Table, stream: TextIO) -> None:
    """Draw a table on a terminal, cut to fit, and say what was left out."""
    console = Console(file=stream, markup=False, emoji=False, highlight=False)
    cells, textual = _cells(select_rows(table, slice(SHOWN_ROWS)))
    widths = {name: max(map(cell_len, [name, *column])) + len(_GAP) for name, column in cells.items()}
    if row_count(table) == 1 and sum(widths.values()) > console.width:
        cells, textual = {"quantity": list(cells), "value": [column[0] for column in cells.values()]}, {"quantity"}
        blocks, height = [list(cells)], len(table)
    else:
        # Rows give way before columns do, since the last columns are often the ones that were asked for.
        blocks = _column_blocks(widths, console.width)
        height = max(SHOWN_ROWS // len(blocks), _FEWEST_ROWS)
        blocks = blocks[: max(SHOWN_ROWS // (min(row_count(table), height) + 3), _MOST_BLOCKS)]

    for block in blocks:
        drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for name in block:
            drawn.add_column(name, justify="left" if name in textual else "right", no_wrap=name not in textual)
            drawn.columns[-1].overflow = "fold"
        for row in zip(*(cells[name][:height] for name in block), strict=True):
            drawn.add_row(*row)
        if block is not blocks[0]:
            console.print()
        console.print(drawn)
    cuts = [f"{height} of {row_count(table):,} rows"] if height < row_count(table) else []
    if (drawn_columns := len(set().union(*blocks))) < len(cells):
        cuts.append(f"{drawn_columns} of {len(table)} columns")
    if cuts:
        console.print(f"Showing {' and '.join(cuts)}; -o FILE or a pipe gets them all.", style="dim")


@show.register(Communities)
def show_grouping(grouping: Communities, stream: TextIO) -> None:
    """One line a community, with as many of its leading members as fit."""
    console = Console(file=stream, markup=False, emoji=False, highlight=False)
    table: Table = {"community": np.arange(len(grouping)), "nodes": grouping.sizes}
    if (support := getattr(grouping, "support", None)) is not None:
        table["support"] = support
    cells, _ = _cells(
        select_rows(table | {"leading members": Ties(grouping).leaders(console.width // 3)}, slice(SHOWN_ROWS))
    )
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in table:
        drawn.add_column(name, justify="right")
    room = console.width - sum(len(name) + len(_GAP) + 1 for name in table)
    drawn.add_column("leading members", no_wrap=True, overflow="ellipsis", max_width=max(room, 1))
    for row in zip(*cells.values(), strict=True):
        drawn.add_row(*row)
    console.print(drawn)
    cut = f"Showing {SHOWN_ROWS} of {len(grouping):,} communities; " * (len(grouping) > SHOWN_ROWS)
    console.print(f"{cut}-o FILE or a pipe gets a row for each node.", style="dim")


def plain_lines(table: Table) -> Iterator[str]:
    """The whole table in aligned columns. rich would take minutes over a million rows."""
    cells, textual = _cells(table)
    columns = []
    for name, column in cells.items():
        texts = [name, *column]
        lengths = list(map(len if "".join(texts).isascii() else cell_len, texts))
        width, pad = max(lengths), str.ljust if name in textual else str.rjust
        columns.append([pad(text, width + len(text) - length) for text, length in zip(texts, lengths, strict=True)])
    lines = map(_GAP.join, zip(*columns, strict=True))
    header = next(lines)
    return (f"{line.rstrip()}\n" for line in chain([header, "─" * len(header)], lines))
