"""Lengths as integers, so that they add up as the decimals that were typed: 0.1 + 0.2 ties with 0.3."""

from decimal import Decimal
from math import floor, log10

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import InputError
from commdetect.core.reporting import log
from commdetect.kernels.paths.links import FAR

_EXACT_DIGITS = 15
_EXACT_POWERS = 22


def integer_lengths(lengths: Array, node_count: int) -> tuple[Array, int]:
    """The lengths times 10 ** places, and `places`. They are rounded only if a path's sum would not fit otherwise."""
    if not len(lengths):
        return np.zeros(0, np.int64), 0
    largest = lengths.max()
    longest_path = min((lengths / largest).sum(), node_count - 1)
    most_places = floor(log10(FAR / 2 / longest_path) - log10(largest))
    # A decimal of up to 15 digits is the only one that short with its float, so float arithmetic can find it.
    for places in range(min(most_places, _EXACT_DIGITS - 1 - floor(log10(largest)), _EXACT_POWERS) + 1):
        scaled = np.rint(lengths * 10.0**places)
        if (scaled / 10.0**places == lengths).all():
            return scaled.astype(np.int64), places

    values, uses = np.unique(lengths, return_inverse=True)
    decimals = [Decimal(repr(value)).scaleb(most_places) for value in values.tolist()]
    integers = [round(decimal) for decimal in decimals]
    if integers[0] == 0:
        raise InputError(
            f"the lengths run from {values[0]:g} to {largest:g}, too wide a range for one path to add up; "
            "drop the extreme edges, or use their logarithms"
        )
    if integers != decimals:
        log.warning(f"lengths were rounded to multiples of 1e{-most_places} so that their sums stay exact")
    return np.array(integers, np.int64)[uses], most_places
