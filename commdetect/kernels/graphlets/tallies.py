"""Run a kernel over all the nodes of a ranked graph on several threads, and add up what it tallies."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.parallel import PerThread, map_chunks, threads_that_fit
from commdetect.kernels.runtime.lanes import line_aligned

Tallies = dict[str, Array]
Record: TypeAlias = Any
"""One element of an array of `fields`."""
ArraySpecs = list[tuple[int, Any]]
"""The lengths and types of some arrays."""

_STEPS_WORTH_A_CHUNK = 300_000
_STEPS_PER_CHUNK = 10_000_000
_CHUNKS_PER_THREAD = 4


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
    threads = threads_that_fit(threads, thread_bytes)
    stride = max(steps // _STEPS_PER_CHUNK, min(steps // _STEPS_WORTH_A_CHUNK, threads * _CHUNKS_PER_THREAD))
    stride = max(1, min(int(stride), inputs[0].node_count))
    owned = PerThread(lambda: [line_aligned(length, dtype, np.zeros) for length, dtype in specs])
    list(map_chunks(lambda first: kernel(first, stride, *inputs, *owned.own()), range(stride), threads, title))
    sums: Tallies = {}
    for arrays in owned.drain():
        for records in arrays[: len(tallies)]:
            for name in records.dtype.names or ():
                if name in sums:
                    sums[name] += records[name]
                else:
                    sums[name] = np.ascontiguousarray(records[name])
    return sums
