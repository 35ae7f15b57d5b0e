"""Tables for people to read: cut to fit a terminal, or complete as plain text."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable

from commdetect.cli.terminal import printable
from commdetect.core.table import Table, row_count, select_rows, values_of

SHOWN_ROWS = 40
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


def show_table(table: Table, stream: TextIO) -> None:
    """Draw a table on a terminal, cut to fit, and say what was left out."""
    console = Console(file=stream, markup=False, emoji=False, highlight=False)
    shown = select_rows(table, slice(SHOWN_ROWS))
    cells, textual = _cells(shown)
    widths = {name: max(map(cell_len, [name, *column])) + len(_GAP) for name, column in cells.items()}
    if row_count(table) == 1 and sum(widths.values()) > console.width:
        cells, textual = {"quantity": list(cells), "value": [column[0] for column in cells.values()]}, {"quantity"}
        blocks = [list(cells)]
    else:
        blocks = _column_blocks(widths, console.width)[: max(SHOWN_ROWS // (row_count(shown) + 3), 1)]

    for block in blocks:
        drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for name in block:
            drawn.add_column(name, justify="left" if name in textual else "right", no_wrap=name not in textual)
            drawn.columns[-1].overflow = "fold"
        for row in zip(*(cells[name] for name in block), strict=True):
            drawn.add_row(*row)
        if block is not blocks[0]:
            console.print()
        console.print(drawn)
    cuts = [f"{row_count(shown)} of {row_count(table):,} rows"] if row_count(shown) < row_count(table) else []
    if (drawn_columns := len(set().union(*blocks))) < len(cells):
        cuts.append(f"{drawn_columns} of {len(table)} columns")
    if cuts:
        console.print(f"Showing {' and '.join(cuts)}; -o FILE or a pipe gets them all.", style="dim")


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
