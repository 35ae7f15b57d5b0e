"""The order of nodes, which makes every result independent of the order of the input."""

import re
from collections.abc import Hashable, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from commdetect.arrays import Array

_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_NEGATED_DIGITS = str.maketrans("0123456789", "9876543210")


def node_order(nodes: Sequence[Hashable]) -> Array:
    """The positions of `nodes` when sorted: by value if all are plain integers, else as text by code point."""
    kinds = set(map(type, nodes))
    keys: Sequence[Any] = nodes
    if not all(issubclass(kind, Integral) for kind in kinds):
        texts: Sequence[Any] = nodes if kinds == {str} else [_text(node) for node in nodes]
        keys = _by_value(texts) if all(map(_PLAIN_INTEGER.fullmatch, texts)) else texts
        if len(kinds) > 1:  # 7 and "7"
            keys = [(key, type(node).__name__) for key, node in zip(keys, nodes, strict=True)]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)


def _by_value(integers: Sequence[str]) -> list[Any]:
    try:
        return list(map(int, integers))
    except ValueError:  # more digits than Python agrees to convert
        return [
            (-len(text), text.translate(_NEGATED_DIGITS)) if text[0] == "-" else (len(text), text) for text in integers
        ]


def _text(node: Hashable) -> str:
    """The text of any node, free of hash order and memory addresses."""
    if isinstance(node, frozenset):
        return str(sorted(map(_text, node)))
    if isinstance(node, tuple):
        return f"({', '.join(map(_text, node))})"
    kind: Any = type(node)
    return kind.__name__ if kind.__repr__ is object.__repr__ and kind.__str__ is object.__str__ else str(node)
