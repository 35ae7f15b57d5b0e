"""Run chunks of work on threads and hand back their results in order.

Kernels release the GIL. When the chunks do not depend on the thread count and their results are combined in order,
the answer is the same on every machine; progress and Ctrl-C are served between chunks.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from commdetect.core.errors import require_at_least
from commdetect.core.reporting import progress

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

# Enough queued chunks to keep a thread busy, few enough that waiting results take little memory.
_QUEUED_PER_THREAD = 3


def thread_count(threads: int | None) -> int:
    """The threads asked for, or else the cores that this process may use."""
    require_at_least(1, threads=threads)
    if threads is not None:
        return int(threads)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threads_that_fit(threads: int | None, bytes_each: int) -> int:
    """As `thread_count`, but by default no more threads than have room in half of the machine's memory."""
    if threads is not None or not hasattr(os, "sysconf"):
        return thread_count(threads)
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return max(min(thread_count(None), memory // 2 // bytes_each), 1)


def map_chunks(
    work: Callable[[Chunk], Result],
    chunks: Sequence[Chunk],
    threads: int | None,
    title: str | None = None,
    cancel: Callable[[], None] | None = None,
) -> Iterator[Result]:
    """Yield `work(chunk)` for each chunk in order, with a progress bar if there is a `title`.

    `cancel` tells long chunks to give up once no more results are wanted.
    """
    workers = min(thread_count(threads), len(chunks))
    with progress(title, len(chunks)) as advance:
        for result in _on_threads(work, chunks, workers, cancel) if workers > 1 else map(work, chunks):
            advance(1)
            yield result


def submit(pool: ThreadPoolExecutor, work: Callable[[Chunk], Result], chunk: Chunk) -> Future[Result]:
    try:
        return pool.submit(work, chunk)
    except RuntimeError as error:  # no room for another thread's stack
        raise MemoryError from error


def results_in_order(futures: Iterator[Future[Result]], window: int) -> Iterator[Result]:
    """Draw on `futures`, which starts each as it is asked for, so that at most `window` are under way."""
    queued: deque[Future[Result]] = deque()
    for future in futures:
        queued.append(future)
        if len(queued) >= window:
            yield queued.popleft().result()
    while queued:
        yield queued.popleft().result()


def _on_threads(
    work: Callable[[Chunk], Result], chunks: Sequence[Chunk], workers: int, cancel: Callable[[], None] | None
) -> Iterator[Result]:
    pool = ThreadPoolExecutor(workers)
    try:
        yield from results_in_order((submit(pool, work, chunk) for chunk in chunks), workers * _QUEUED_PER_THREAD)
    finally:
        if cancel:
            cancel()
        pool.shutdown(cancel_futures=True)
