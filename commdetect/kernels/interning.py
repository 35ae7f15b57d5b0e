"""Number the distinct names in a column of cells, with an open-addressing hash table.

A name of up to eight bytes is its own key, so that most lookups never compare text.
"""

import numpy as np

from commdetect.arrays import Array
from commdetect.kernels.jit import inline, kernel
from commdetect.kernels.spans import LENGTH_BITS, LENGTH_MASK, WORD, word_at

NO_NAME = -1
"""The number of an empty cell."""

_SLOT = np.dtype([("key", np.int64), ("length", np.int32), ("number", np.int32)], align=True)
_FIRST_SLOTS = 1024
_GOLDEN_RATIO = 0x9E3779B97F4A7C15 - 2**64
# Keys are worked out for a batch at a time, so that the processor can overlap the batch's trips to memory.
_BATCH = 256


def intern(text: Array, spans: Array) -> tuple[Array, Array]:
    """The span of each distinct name in order of appearance, and each cell's number among those."""
    spans = np.ascontiguousarray(spans)
    numbers, distinct, keys = np.empty(len(spans), np.int32), np.empty_like(spans), np.empty(_BATCH, np.int64)
    table = np.zeros(_FIRST_SLOTS, _SLOT)
    done = count = 0
    while True:
        advance, count = _intern(text, spans[done:], table, keys, distinct, count, numbers[done:])
        done += advance
        if done == len(spans):
            return distinct[:count], numbers
        table = np.zeros(4 * len(table), _SLOT)
        _intern(text, distinct[:count], table, keys, distinct, 0, np.empty(count, np.int32))


@inline
def _mixed(key: int) -> int:
    key = (key ^ key >> 29 & 0x7FFFFFFFF) * _GOLDEN_RATIO
    return key ^ key >> 32 & 0xFFFFFFFF


@inline
def _key(text: Array, start: int, length: int) -> int:
    if length <= WORD:
        return word_at(text, start) << (8 * (WORD - length) & 63)
    key = word_at(text, start + length - WORD)
    for offset in range(0, length - WORD, WORD):
        key = _mixed(key) + word_at(text, start + offset)
    return key


@inline
def _same_text(text: Array, first: int, second: int, length: int) -> bool:
    """Compare two texts of a word or more."""
    difference = word_at(text, first + length - WORD) ^ word_at(text, second + length - WORD)
    for offset in range(0, length - WORD, WORD):
        difference |= word_at(text, first + offset) ^ word_at(text, second + offset)
    return difference == 0


@kernel
def _intern(
    text: Array, spans: Array, table: Array, keys: Array, distinct: Array, count: int, numbers: Array
) -> tuple[int, int]:
    """Number cells until the table is half full. Returns how many were done, and the count of names."""
    last_slot = len(table) - 1
    done = 0
    while done < len(spans) and 2 * count <= last_slot:
        size = _BATCH if done + _BATCH < len(spans) else len(spans) - done
        for cell in range(size):
            keys[cell] = _key(text, spans[done + cell] >> LENGTH_BITS, spans[done + cell] & LENGTH_MASK)
        for cell in range(size):
            span, key = spans[done + cell], keys[cell]
            length, place, number = span & LENGTH_MASK, _mixed(_mixed(key)), NO_NAME
            while length and number == NO_NAME:
                slot = table[place & last_slot]
                if slot.length == 0:
                    slot.key, slot.length, slot.number = key, length, count
                    distinct[count] = span
                    number = count
                    count += 1
                elif slot.key == key and slot.length == length:
                    known = distinct[slot.number] >> LENGTH_BITS if length > WORD else 0
                    if length <= WORD or _same_text(text, known, span >> LENGTH_BITS, length):
                        number = slot.number
                place += 1
            numbers[done + cell] = number
        done += size
    return done, count
