"""Timing, and Markdown tables of ratios."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import geometric_mean
from typing import Any, NamedTuple

_REPEAT_FOR_SECONDS = 2.0
_MOST_REPEATS = 200


class Timed(NamedTuple):
    seconds: float
    answer: Any


def timed(call: Callable[[], Any]) -> Timed:
    """The best of up to 200 calls within two seconds; a slower call runs once. Compile kernels before timing them."""
    times: list[float] = []
    while sum(times) < _REPEAT_FOR_SECONDS and len(times) < _MOST_REPEATS:
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return Timed(min(times), answer)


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
            print(f"| {' | '.join(cells)} |\n|{' --- |' * len(cells)}")
            self.has_header = True
        print(f"| {' | '.join(cells.values())} |", flush=True)

    def __exit__(self, *failure: object) -> None:
        if self.ratios:
            print(f"\nGeometric mean {geometric_mean(self.ratios):.1f}x, worst {min(self.ratios):.1f}x.")
