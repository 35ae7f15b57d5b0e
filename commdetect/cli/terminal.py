"""Messages and progress on standard error."""

import logging
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from commdetect.core import reporting

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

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
