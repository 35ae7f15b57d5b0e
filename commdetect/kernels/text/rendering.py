"""Print rows of texts, integers and floats as bytes, with fixed texts between the cells."""

import numpy as np

from commdetect.core.arrays import Array
from commdetect.kernels.runtime.bits import prefetch
from commdetect.kernels.runtime.jit import helper, kernel
from commdetect.kernels.text.numerals import fused_multiply_add, powers_of_ten
from commdetect.kernels.text.spans import LENGTH_BITS, LENGTH_MASK, WORD, ZERO, copy_span

SIGNIFICANT_DIGITS = 15
"""The most that every decimal keeps through a float, so that what was typed comes back and binary noise does not."""

LARGEST_INTEGER = 10**18 - 1

_LONGEST_NUMBER = 24
_ROWS_AHEAD = 8
_DIGIT_0, _POINT, _MINUS, _PLUS, _E = b"0.-+e"
_EXPONENT_BITS, _EXPONENT_BIAS = 10, 512
_UNSURE = -1
_POWERS = 10 ** np.arange(19, dtype=np.int64)


def text_cells(spans: Array) -> Array:
    """A cell below zero stands for a text."""
    return ~spans


def integer_cells(integers: Array) -> Array:
    """Integers of up to `LARGEST_INTEGER` as magnitude, sign and a clear last bit."""
    return np.abs(integers) << 2 | (integers < 0) << 1


def float_cells(values: Array) -> Array:
    """Finite floats as correctly rounded digits, the power of ten of the last digit, sign and a set last bit."""
    sizes = np.abs(values)
    exponents = np.floor(np.log10(sizes + (sizes == 0))).astype(np.int64) + 1 - SIGNIFICANT_DIGITS
    digits = np.empty(len(sizes), np.int64)
    _round(sizes, exponents, powers_of_ten(), digits)
    for row in np.flatnonzero(digits == _UNSURE).tolist():
        mantissa, _, exponent = f"{sizes[row]:.{SIGNIFICANT_DIGITS - 1}e}".partition("e")
        digits[row], exponents[row] = int(mantissa.replace(".", "")), int(exponent) + 1 - SIGNIFICANT_DIGITS
    return (digits << _EXPONENT_BITS | exponents + _EXPONENT_BIAS) << 2 | (values < 0) << 1 | 1


@kernel
def _round(sizes: Array, exponents: Array, powers: Array, digits: Array) -> None:
    """Scale in double-double arithmetic. A near tie, or a size too extreme for the `powers`, is left to the caller."""
    for row in range(len(sizes)):
        size, power = sizes[row], len(powers) // 2 - exponents[row]
        digits[row] = _UNSURE if size else 0
        if size and 0 <= power < len(powers):
            product = size * powers[power, 0]
            nearest = np.rint(product)
            rest = product - nearest + (fused_multiply_add(size, powers[power, 0], -product) + size * powers[power, 1])
            # The logarithm of a size just below a power of ten may have been rounded up, which would cost a digit.
            if abs(abs(rest) - 0.5) > 1e-9 and product >= _POWERS[SIGNIFICANT_DIGITS - 1]:
                digits[row] = nearest + np.rint(rest)


def render_rows(text: Array, cells: Array, glue: Array) -> Array:
    """Print `cells[column, row]` row by row. The spans `glue` come before each column and after the last.

    `text` is padded, and holds every span.
    """
    lengths = np.where(cells < 0, ~cells & LENGTH_MASK, _LONGEST_NUMBER)
    printed = np.empty(lengths.sum() + cells.shape[1] * (glue & LENGTH_MASK).sum() + WORD, np.uint8)
    return printed[: _render(text, cells, glue, printed)]


@helper
def _digit_count(number: int) -> int:
    count = 1
    while number >= _POWERS[count]:
        count += 1
    return count


@helper
def _put_digits(printed: Array, at: int, number: int, count: int, decimals: int) -> int:
    """Print `count` digits, with a point before the last `decimals` of them."""
    end = place = at + count + (decimals > 0)
    rest, ten = np.uint64(number), np.uint64(10)
    while place > at:
        place -= 1
        if decimals > 0 and place == end - decimals - 1:
            printed[np.uint64(place)] = _POINT
        else:
            printed[np.uint64(place)] = np.uint64(_DIGIT_0) + rest % ten
            rest //= ten
    return end


@helper
def _put_float(printed: Array, at: int, packed: int) -> int:
    """Print as Python does: 3.0, 0.25, 1e-05, 1.5e+20."""
    digits, exponent = packed >> _EXPONENT_BITS, (packed & (1 << _EXPONENT_BITS) - 1) - _EXPONENT_BIAS
    if digits == 0:
        exponent = 0
    else:
        while digits % 10_000 == 0:
            digits //= 10_000
            exponent += 4
        while digits % 10 == 0:
            digits //= 10
            exponent += 1
    count = _digit_count(digits)
    leading = exponent + count - 1
    if -4 <= leading < 16:
        if exponent >= 0:
            digits, count, exponent = digits * _POWERS[exponent + 1], count + exponent + 1, -1
        return _put_digits(printed, at, digits, count if leading >= 0 else 1 - exponent, -exponent)
    at = _put_digits(printed, at, digits, count, count - 1)
    printed[at] = _E
    printed[at + 1] = _MINUS if leading < 0 else _PLUS
    leading = -leading if leading < 0 else leading
    return _put_digits(printed, at + 2, leading, 2 + (leading >= 100), ZERO)


@kernel
def _render(text: Array, cells: Array, glue: Array, printed: Array) -> int:
    at = ZERO
    for row in range(cells.shape[1]):
        for column in range(len(glue)):
            at = copy_span(printed, at, text, glue[column])
            if column == len(cells):
                break
            cell = cells[column, row]
            if cell < 0:
                if row + _ROWS_AHEAD < cells.shape[1]:
                    prefetch(text, ~cells[column, row + _ROWS_AHEAD] >> LENGTH_BITS)
                at = copy_span(printed, at, text, ~cell)
                continue
            if cell & 2:
                printed[at] = _MINUS
                at += 1
            if cell & 1:
                at = _put_float(printed, at, cell >> 2)
            else:
                at = _put_digits(printed, at, cell >> 2, _digit_count(cell >> 2), ZERO)
    return at
