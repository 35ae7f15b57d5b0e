"""Combine the values of a repeated edge as the decimals that were typed: 0.1 + 0.2 is 0.3, in any order."""

from decimal import Decimal, localcontext

import numpy as np

from commdetect.core.arrays import Array, offsets_of
from commdetect.core.choices import Merge

_EXACT_INTEGERS = 2**53
# Enough to add any two floats without rounding.
_DIGITS = 700


def merged(values: Array, firsts: Array, merge: Merge) -> Array:
    """One value for each run of `values`, given where the runs start."""
    if merge in (Merge.MAX, Merge.MIN):
        return (np.maximum if merge == Merge.MAX else np.minimum).reduceat(values, firsts)
    sizes = np.diff(firsts, append=len(values))
    repeated = sizes > 1
    result = values[firsts]
    if repeated.any():
        divisors = sizes[repeated] if merge == Merge.MEAN else np.ones(np.count_nonzero(repeated), np.int64)
        result[repeated] = _sums_over(values[np.repeat(repeated, sizes)], sizes[repeated], divisors)
    return result


def _sums_over(values: Array, sizes: Array, divisors: Array) -> Array:
    firsts = offsets_of(sizes)[:-1]
    scale, room = 1, _EXACT_INTEGERS / sizes.max() / max(np.abs(values).max(), 1.0)
    while scale < room / 10:
        scaled = np.rint(values * scale)
        if (scaled / scale == values).all():
            return np.add.reduceat(scaled, firsts) / (divisors * scale)
        scale *= 10
    with localcontext(prec=_DIGITS):
        decimals = np.array(list(map(Decimal, map(repr, values.tolist()))))
        return (np.add.reduceat(decimals, firsts) / divisors.astype(object)).astype(float)
