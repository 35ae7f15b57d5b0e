"""The array type and the few numpy idioms that every layer uses."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

TIE_TOLERANCE = 1e-9
"""Scores within this relative distance of each other are equal."""


def frozen(values: Any, dtype: Any) -> Array:
    """A contiguous, read-only view of `values`, or a copy where the type differs."""
    view = np.ascontiguousarray(values, dtype).view()
    view.flags.writeable = False
    return view


@contextmanager
def making_many_objects() -> Iterator[None]:
    """Pause the garbage collector, whose searches through millions of new containers take longer than making them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def offsets_of(sizes: Array) -> Array:
    """Where each of a row of groups starts, and lastly where they end."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def stable_order(keys: Array) -> Array:
    """The stable argsort of integers from 0 to 2**31, as one vectorised sort of (key, position) words."""
    words = (keys.astype(np.int64) << 32) | np.arange(len(keys))
    words.sort()
    return words & 0xFFFFFFFF


def ratio(numerators: Any, denominators: Any) -> Array:
    """The quotients, which are undefined (NaN) where the denominator is zero."""
    return numerators / np.where(denominators == 0, np.nan, denominators)


def ranked(scores: Array) -> tuple[Array, Array]:
    """Positions from the highest score down, the earlier first among ties; and each one's tier of tied scores."""
    order = np.argsort(scores)[::-1]
    descending = scores[order]
    words = np.zeros(len(scores), np.int64)
    np.cumsum(descending[1:] < descending[:-1] - TIE_TOLERANCE * np.abs(descending[:-1]), out=words[1:])
    words <<= 32
    words |= order
    words.sort()
    return words & 0xFFFFFFFF, words >> 32


def highest_of_each(owners: Array, scores: Array) -> Array:
    """The position of each owner's highest score, the earliest on a tie."""
    order = np.lexsort((-scores, owners))
    return order[np.diff(owners[order], prepend=-1) > 0]
