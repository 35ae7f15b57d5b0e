"""Random graphs with given degrees, by double edge swaps (Maslov and Sneppen 2002).

A swap that would make a loop or a repeated edge is skipped but counted, which makes every simple graph equally likely
in the long run (Fosdick et al. 2018). The edges are also kept in a hash set with linear probing.
"""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.runtime.bits import prefetch
from commdetect.kernels.runtime.jit import helper, inline, kernel, signed
from commdetect.kernels.runtime.randomness import GOLDEN_RATIO, random_below

ATTEMPTS_PER_EDGE = 10
_ATTEMPTS_PER_CALL = 1_000_000
_BATCH = 16
_HEADS_ONLY = 2  # in place of whether the second edge is turned
_FREE = 0  # the key of a loop, which is never stored


def rewire(keys: Array, stream: Array, directed: bool = False, boundary: int = 0) -> Array:
    """Rewire the edges with these `edge_keys`. Each keeps its position, and so whatever value belongs to it.

    Arcs swap only their heads, and no swap crosses the `boundary`, so degrees are kept on both sides of it.
    """
    keys = keys.copy()
    buckets = np.zeros(1 << (3 * len(keys)).bit_length(), np.int64)
    _insert_all(buckets, keys)
    for remaining in range(ATTEMPTS_PER_EDGE * len(keys), 0, -_ATTEMPTS_PER_CALL):
        _swap_at_random(buckets, keys, min(remaining, _ATTEMPTS_PER_CALL), stream, bool(directed), int(boundary))
    return keys


@kernel
def _insert_all(buckets: Array, keys: Array) -> None:
    for key in keys:
        buckets[_find(buckets, key)] = key


@kernel
def _swap_at_random(buckets: Array, keys: Array, attempts: int, stream: Array, directed: bool, boundary: int) -> None:
    """Attempts are drawn in batches, so that their scattered loads from memory overlap."""
    draws = np.empty((_BATCH, 3), np.uint32)
    for _ in range(-(-attempts // _BATCH)):
        for attempt in range(_BATCH):
            draws[attempt, 0] = random_below(stream, len(keys))
            start, stop = (0, boundary) if draws[attempt, 0] < boundary else (boundary, len(keys))
            draws[attempt, 1] = start + signed(random_below(stream, stop - start))
            draws[attempt, 2] = _HEADS_ONLY if directed else signed(random_below(stream, 2))
            for which in range(2):
                prefetch(keys, draws[attempt, which])
        for attempt in range(_BATCH):
            first, second = keys[draws[attempt, 0]], keys[draws[attempt, 1]]
            new_first, new_second = _crossed(first, second, draws[attempt, 2])
            for key in (first, second, new_first, new_second):
                prefetch(buckets, _home(buckets, key))
        for attempt in range(_BATCH):
            _try_swap(buckets, keys, draws[attempt, 0], draws[attempt, 1], draws[attempt, 2])


@helper
def _try_swap(buckets: Array, keys: Array, first: int, second: int, turned: int) -> None:
    new_first, new_second = _crossed(keys[first], keys[second], turned)
    for key in (new_first, new_second):
        if key >> 32 == key & 0xFFFFFFFF or buckets[_find(buckets, key)] != _FREE:
            return
    for edge, key in ((first, new_first), (second, new_second)):
        _remove(buckets, keys[edge])
        buckets[_find(buckets, key)] = keys[edge] = key


@inline
def _crossed(first: int, second: int, turned: int) -> tuple[int, int]:
    """The edges a-d and c-b that replace a-b and c-d."""
    a, b = first >> 32, first & 0xFFFFFFFF
    if turned == _HEADS_ONLY:
        return a << 32 | second & 0xFFFFFFFF, second >> 32 << 32 | b
    c, d = (second >> 32 * turned) & 0xFFFFFFFF, (second >> 32 * (1 - turned)) & 0xFFFFFFFF
    return min(a, d) << 32 | max(a, d), min(c, b) << 32 | max(c, b)


@inline
def _home(buckets: Array, key: int) -> int:
    return signed(np.uint64(key ^ key >> 29) * GOLDEN_RATIO >> np.uint64(32)) & (len(buckets) - 1)


@inline
def _find(buckets: Array, key: int) -> int:
    """The bucket that holds `key`, or the free one where it belongs."""
    bucket = _home(buckets, key)
    while buckets[bucket] != _FREE and buckets[bucket] != key:
        bucket = (bucket + 1) & (len(buckets) - 1)
    return bucket


@inline
def _remove(buckets: Array, key: int) -> None:
    """Close the gap by moving back each later key that would otherwise be cut off from its home (Knuth's 6.4R)."""
    mask = len(buckets) - 1
    gap = _find(buckets, key)
    bucket = (gap + 1) & mask
    while buckets[bucket] != _FREE:
        if (bucket - _home(buckets, buckets[bucket])) & mask >= (bucket - gap) & mask:
            buckets[gap] = buckets[bucket]
            gap = bucket
        bucket = (bucket + 1) & mask
    buckets[gap] = _FREE
