"""What a person sees: messages and progress on standard error, and tables on a terminal."""

import logging
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TextIO

from commdetect import reporting

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

    from commdetect.table import Table

SHOWN_ROWS = 40
_BAR_DELAY_SECONDS = 0.4
_TERMINAL_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _TERMINAL_CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(message: str) -> None:
    with suppress(OSError):  # with nobody left to tell, the result still matters
        print(printable(message), file=sys.stderr, flush=True)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class _Bars:
    """Progress bars that appear only once their work has lasted a moment, so quick runs never import rich."""

    def __init__(self) -> None:
        self.live: Progress | None = None

    def _add(self, title: str, total: float) -> "TaskID":
        from rich import progress
        from rich.console import Console

        if self.live is None:
            self.live = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                progress.TimeRemainingColumn(),
                progress.TextColumn("left"),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self.live.start()
        return self.live.add_task(title, total=total)

    @contextmanager
    def __call__(self, title: str, total: float) -> Iterator[reporting.Advance]:
        due, done, task = time.monotonic() + _BAR_DELAY_SECONDS, 0.0, None

        def advance(amount: float) -> None:
            nonlocal done, task
            done += amount
            if task is None and time.monotonic() > due:
                task = self._add(title, total)
            if task is not None and self.live:
                self.live.update(task, completed=done)

        try:
            yield advance
        finally:
            if task is not None and self.live:
                self.live.remove_task(task)
                if not self.live.tasks:
                    self.close()

    def close(self) -> None:
        live, self.live = self.live, None
        if live:
            live.stop()


bars = _Bars()


def restore_cursor() -> None:
    """Clear a progress bar in a hurry, without waiting for rich's locks."""
    if bars.live:
        os.write(sys.stderr.fileno(), b"\r\x1b[2K\x1b[?25h")


@contextmanager
def listening(quiet: bool) -> Iterator[None]:
    """Show the library's notes and progress. `quiet` leaves only its warnings."""
    handler, level = _Messages(), reporting.log.level
    reporting.log.addHandler(handler)
    reporting.log.setLevel(logging.WARNING if quiet else logging.INFO)
    token = reporting.display.set(bars if sys.stderr.isatty() and not quiet else None)
    try:
        yield
    finally:
        reporting.display.reset(token)
        reporting.log.setLevel(level)
        reporting.log.removeHandler(handler)


def _cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        return f"{value:.1f}" if abs(value) >= 1e5 else f"{value:.6g}"
    return printable(str(value).lower() if isinstance(value, bool) else str(value))


def _column_blocks(widths: dict[str, int], room: int) -> list[list[str]]:
    """Sets of columns that fit side by side, each led by the first. Names can wrap; a split number would be misread."""
    first, *others = widths
    blocks = [[first]]
    for name in others:
        if len(blocks[-1]) > 1 and sum(min(widths[each], 21) for each in [*blocks[-1], name]) > room:
            blocks.append([first])
        blocks[-1].append(name)
    return blocks


def show_table(table: "Table", stream: TextIO) -> None:
    """Draw a table. On a terminal it is cut to fit, and says what was left out; elsewhere it is complete."""
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table as RichTable

    from commdetect.table import row_count, select_rows, values_of

    on_terminal = stream.isatty()
    console = Console(file=stream, markup=False, emoji=False, highlight=False, width=None if on_terminal else 10**6)
    shown = select_rows(table, slice(SHOWN_ROWS if on_terminal else None))
    values = {name: values_of(column).tolist() for name, column in shown.items()}
    cells = {name: list(map(_cell, column)) for name, column in values.items()}
    textual = {name for name, column in values.items() if any(isinstance(value, str) for value in column)}
    widths = {name: max(map(cell_len, [name, *column])) + 3 for name, column in cells.items()}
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
