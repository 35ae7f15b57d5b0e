"""Run a kernel over all the nodes of a ranked graph on several threads, and add up what it tallies."""

from collections.abc import Callable
from threading import get_ident
from typing import Any, TypeAlias

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.parallel import map_chunks, thread_count
from commdetect.kernels.runtime.lanes import line_aligned

Tallies = dict[str, Array]
Record: TypeAlias = Any
"""One element of an array of `fields`."""
ArraySpecs = list[tuple[int, Any]]
"""The lengths and types of some arrays."""

_STEPS_WORTH_A_CHUNK = 300_000
_STEPS_PER_CHUNK = 10_000_000
_CHUNKS_PER_THREAD = 4
# Every thread has tallies of its own, so on a large graph and many cores memory sets the number of threads.
_BYTES_FOR_THREADS = 4 << 30


def fields(names: str, dtype: Any = np.int64) -> list[tuple[str, Any]]:
    """The fields of a record of tallies. Records keep the tallies of one node or edge together in the cache."""
    return [(name, dtype) for name in names.split()]


def sweep(
    kernel: Callable[..., None],
    inputs: tuple[Any, ...],
    tallies: ArraySpecs,
    scratch: ArraySpecs,
    steps: float,
    threads: int | None,
    title: str,
) -> Tallies:
    """Call `kernel(first, stride, *inputs, *tallies, *scratch)` for every `first` below a stride, and sum the tallies.

    The first input is the graph. Each thread gets its own zeroed arrays; integers add up alike in any order. A chunk
    takes every stride-th node, so all chunks are about equally long; `steps` is a rough total, which sets the stride.
    """
    specs = [(length, np.dtype(dtype)) for length, dtype in tallies + scratch]
    thread_bytes = sum(length * dtype.itemsize for length, dtype in specs)
    threads = min(thread_count(threads), max(2, _BYTES_FOR_THREADS // (thread_bytes + 1)))
    stride = max(steps // _STEPS_PER_CHUNK, min(steps // _STEPS_WORTH_A_CHUNK, threads * _CHUNKS_PER_THREAD))
    stride = max(1, min(int(stride), inputs[0].node_count))
    owned: dict[int, list[Array]] = {}

    def run_chunk(first: int) -> None:
        if get_ident() not in owned:
            owned[get_ident()] = [line_aligned(length, dtype, np.zeros) for length, dtype in specs]
        kernel(first, stride, *inputs, *owned[get_ident()])

    for _ in map_chunks(run_chunk, range(stride), threads, title):
        pass
    sums: Tallies = {}
    while owned:
        for records in owned.popitem()[1][: len(tallies)]:
            for name in records.dtype.names or ():
                if name in sums:
                    sums[name] += records[name]
                else:
                    sums[name] = np.ascontiguousarray(records[name])
    return sums
