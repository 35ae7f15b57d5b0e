"""Many randomised runs on one network. Trials, scans, complexes and the null model all draw on this."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from commdetect.core.arrays import Array
from commdetect.core.errors import require_seed
from commdetect.core.parallel import map_chunks, thread_count
from commdetect.core.reporting import Advance, unreported
from commdetect.graph.network import Network
from commdetect.kernels.runtime.randomness import random_stream

Setting = TypeVar("Setting")
Result = TypeVar("Result")

_EDGES_WORTH_A_THREAD = 2000


class Run(NamedTuple):
    """What one run may use: its own random numbers, its share of the threads, and a progress bar."""

    stream: Array
    threads: int
    advance: Advance = unreported


class Ensemble:
    """Runs are numbered through all calls of `map`, and a run's random numbers depend on the seed and that alone."""

    def __init__(self, network: Network, seed: int, threads: int | None) -> None:
        require_seed(seed)
        self.seed, self.threads = int(seed), thread_count(threads)
        self._is_worth_threads = network.edge_count >= _EDGES_WORTH_A_THREAD
        self._started = 0

    def map(
        self, work: Callable[[Setting, Run], Result], settings: Sequence[Setting], title: str | None = None
    ) -> Iterator[Result]:
        """Yield `work(setting, run)` for each setting in order. The threads go to whole runs first."""
        first, count = self._started, len(settings)
        self._started += count
        at_once = max(min(self.threads, count), 1) if self._is_worth_threads else 1

        def start(index: int) -> Result:
            return work(settings[index], Run(random_stream(self.seed, first + index), self.threads // at_once))

        return map_chunks(start, range(count), at_once, title if count > 1 else None)
