"""The order of nodes, which makes every result independent of the order of the input."""

import re
from collections.abc import Hashable, Sequence
from itertools import takewhile
from numbers import Integral
from operator import eq
from typing import Any

import numpy as np

from commdetect.core.arrays import Array, stable_order

_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_WORD, _MACHINE_DIGITS = 8, 18
_NEGATED_DIGITS = str.maketrans("0123456789", "9876543210")


def in_node_order(names: Sequence[Hashable]) -> tuple[Array, Array]:
    """The names sorted into node order, and the position that each one went to."""
    order = node_order(names)
    ranks = np.empty(len(names), np.int32)
    ranks[order] = np.arange(len(names))
    return np.fromiter(names, object, len(names))[order], ranks


def node_order(nodes: Sequence[Any]) -> Array:
    """The positions of `nodes` when sorted: by value if all are plain integers, else as text by code point."""
    kinds = set(map(type, nodes))
    if kinds == {str} and (order := _order_of_texts(nodes)) is not None:
        return order
    if kinds == {int} and -(2**63) <= min(nodes) <= max(nodes) < 2**63:
        return _order_of_integers(np.array(nodes, np.int64))
    keys: Sequence[Any] = nodes
    if not all(issubclass(kind, Integral) for kind in kinds):
        texts: Sequence[Any] = nodes if kinds == {str} else [_text(node) for node in nodes]
        keys = _by_value(texts) if all(map(_PLAIN_INTEGER.fullmatch, texts)) else texts
        if len(kinds) > 1:  # 7 and "7"
            keys = [(key, type(node).__name__) for key, node in zip(keys, nodes, strict=True)]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)


def _order_of_integers(values: Array) -> Array:
    return stable_order(values) if 0 <= values.min() <= values.max() < 2**31 else np.argsort(values)


def _order_of_texts(texts: Sequence[Any]) -> Array | None:
    """The same order for the names that files usually have, at a fraction of the cost; None for any others."""
    data = "\0".join([*texts, ""]).encode(errors="surrogatepass")
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == 0)
    if len(ends) != len(texts):
        return None
    starts = np.concatenate([[0], ends[:-1] + 1])
    if data[:1].isdigit() and not data.translate(None, b"0123456789\0"):
        lengths, firsts = ends - starts, np.frombuffer(data, np.uint8)[starts]
        if lengths.max() <= _MACHINE_DIGITS and ((firsts > ord("0")) | (lengths == 1)).all():
            return _order_of_integers(np.fromstring(data.replace(b"\0", b" "), np.int64, sep=" "))
    if all(map(_PLAIN_INTEGER.fullmatch, texts)):
        return None
    # UTF-8 sorts by code point, and the word after a shared prefix such as "9606.ENSP00000" settles most pairs.
    lowest, highest = (text.encode(errors="surrogatepass") for text in (min(texts), max(texts)))
    shared = sum(takewhile(bool, map(eq, lowest, highest)))
    words: Array = np.ndarray(len(data), ">u8", data + bytes(_WORD), strides=1)
    keys = words[starts + shared].astype(np.uint64)
    order = np.argsort(keys)
    return order if np.diff(keys[order]).all() else np.array(sorted(order.tolist(), key=texts.__getitem__))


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
