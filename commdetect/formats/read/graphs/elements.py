"""The nested elements of XML or GML as arrays, from which a column is picked without a step for each element."""

from collections.abc import Callable
from functools import partial

import numpy as np

from commdetect.core.arrays import Array, offsets_of, stable_order
from commdetect.formats.cells import Cells
from commdetect.formats.read.graphs.labelled import Attribute
from commdetect.kernels.text.markup import Markup
from commdetect.kernels.text.spans import LENGTH_BITS


class Tree:
    """Elements are numbered in the order of the file. `decode` turns values as they are written into their text."""

    def __init__(self, text: Array, markup: Markup, decode: Callable[[Cells], Cells]) -> None:
        self.text, self._elements, self._fields, self.decode = text, markup.elements, markup.fields, decode
        self._tags, self._tag_numbers = Cells(text, self._elements["name"]).interned()
        self._keys, self._key_numbers = Cells(text, self._fields["name"]).interned()
        self.parents = self._elements["parent"]

    def named(self, name: str) -> Array:
        """The elements of this name, whatever their prefix."""
        is_named = np.array([tag.rpartition(":")[2] == name for tag in self._tags], bool)
        return np.flatnonzero(is_named[self._tag_numbers])

    def outermost(self, name: str) -> Array:
        found = self.named(name)
        return found[self.parents[found] < 0]

    def places(self, elements: Array, among: Array) -> Array:
        """Where each of some elements is among others, or -1."""
        places = np.full(len(self._elements) + 1, -1)
        places[among] = np.arange(len(among))
        return places[elements]

    def children(self, name: str, parents: Array) -> Array:
        found = self.named(name)
        return found[self.places(self.parents[found], parents) >= 0]

    def positions(self, elements: Array | int) -> Array:
        return self._elements["name"][elements] >> LENGTH_BITS

    def contents(self, elements: Array) -> Cells:
        return Cells(self.text, self._elements["content"][elements])

    def field(self, key: str, elements: Array) -> Cells:
        """The value of a field as it is written, which is empty where an element lacks it."""
        spans = np.zeros(len(self._elements) + 1, np.int64)
        if key in self._keys:
            fields = np.flatnonzero(self._key_numbers == self._keys.index(key))
            spans[self._fields["owner"][fields]] = self._fields["value"][fields]
        return Cells(self.text, spans[elements])

    def texts(self, key: str, elements: Array) -> list[str]:
        return self.decode(self.field(key, elements)).texts()

    def references(self, nodes: Array, edges: Array) -> Cells:
        return self.decode(self.field("id", nodes) + self.field("source", edges) + self.field("target", edges))

    def other_fields(self, elements: Array) -> dict[str, Attribute]:
        """The fields of nodes or edges, apart from their ids and ends."""
        counts = np.bincount(self._key_numbers[self.places(self._fields["owner"], elements) >= 0])
        keys = [self._keys[key] for key in np.flatnonzero(counts).tolist()]
        return {key: partial(self._column, key, elements) for key in keys if key not in ("id", "source", "target")}

    def _column(self, key: str, elements: Array, rows: slice) -> Cells:
        return self.decode(self.field(key, elements[rows]))


def grouped(keys: Cells) -> dict[str, Array]:
    """The places of the cells that have each text."""
    texts, numbers = keys.interned()
    order, offsets = stable_order(numbers + 1), offsets_of(np.bincount(numbers + 1, minlength=len(texts) + 1))
    return {text: order[offsets[number] : offsets[number + 1]] for number, text in enumerate(texts, 1)}
