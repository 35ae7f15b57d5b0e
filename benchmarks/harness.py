"""Timing, and Markdown tables of ratios."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

_REPEAT_FOR_SECONDS = 2.0
_MOST_REPEATS = 200


class Timed(NamedTuple):
    seconds: float
    answer: Any


def timed(call: Callable[[], Any], once: bool = False) -> Timed:
    """The best of up to 200 calls within two seconds; a slower call runs once. Compile kernels before timing them."""
    times: list[float] = []
    while sum(times) < _REPEAT_FOR_SECONDS and len(times) < (1 if once else _MOST_REPEATS):
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return Timed(min(times), answer)


# A child's peak memory starts at its parent's, so a small process stands between this one and the command.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run_command(arguments: str, folder: Path) -> tuple[float, int]:
    """The seconds and the peak bytes of one `commdetect` process."""
    command = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "commdetect", *arguments.split(), "--quiet"]
    seconds, peak = subprocess.check_output(command, cwd=folder).split()
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024)


def print_row(cells: Iterable[str], is_header: bool = False) -> None:
    cells = list(cells)
    print(f"| {' | '.join(cells)} |" + f"\n|{' --- |' * len(cells)}" * is_header, flush=True)


def print_table(title: str, header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    print(f"\n### {title}\n")
    print_row(header, is_header=True)
    for row in rows:
        print_row(row)


@dataclass
class Problems:
    skipped: list[str] = field(default_factory=list)
    disagreements: list[str] = field(default_factory=list)

    def skip(self, peer: str, reason: str) -> None:
        if (line := f"Could not run {peer}: {reason}") not in self.skipped:
            self.skipped.append(line)

    def expect(self, agrees: bool, what: str) -> None:
        if not agrees:
            self.disagreements.append(f"ANSWERS DIFFER: {what}")


problems = Problems()


class Report:
    """Prints a table row by row, and on leaving the `with` block the mean and the worst of its ratios."""

    def __init__(self, title: str) -> None:
        self.ratios: list[float] = []
        self.has_header = False
        print(f"\n### {title}\n")

    def __enter__(self) -> "Report":
        return self

    def row(self, graph: str, ours: float, peers: dict[str, float | None], **extra: object) -> None:
        """Add our seconds, each peer's (None if it did not run), and the ratio to the fastest peer."""
        fastest = min((seconds for seconds in peers.values() if seconds is not None), default=None)
        cells = {"graph": graph, "commdetect (s)": f"{ours:.3g}"}
        cells |= {f"{name} (s)": "not run" if seconds is None else f"{seconds:.3g}" for name, seconds in peers.items()}
        if peers:
            cells["ratio"] = "" if fastest is None else f"{fastest / ours:.1f}"
        cells |= {name.replace("_", " "): str(value) for name, value in extra.items()}
        if fastest is not None:
            self.ratios.append(fastest / ours)
        if not self.has_header:
            print_row(cells, is_header=True)
            self.has_header = True
        print_row(cells.values())

    def __exit__(self, *failure: object) -> None:
        if self.ratios:
            print(f"\nGeometric mean {geometric_mean(self.ratios):.1f}x, worst {min(self.ratios):.1f}x.")
