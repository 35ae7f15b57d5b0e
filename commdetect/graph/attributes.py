"""What an input says about its nodes and edges beyond the graph. It goes by names, and is made only when it is used."""

import math
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from commdetect.core.arrays import Array

_WHOLE = re.compile(r"-?(?:0|[1-9][0-9]*)")
_PARSERS: dict[str, Callable[[str], Any]] = {
    "int": int,
    "long": int,
    "float": float,
    "double": float,
    "boolean": "true".__eq__,
}


class Attribute(NamedTuple):
    """`kind` is GraphML's name for the type. `values` are texts, which lose no digit, and an empty one is absent."""

    kind: str
    values: Array

    @classmethod
    def of_values(cls, values: Iterable[Any]) -> "Attribute":
        """From Python values, among which None and NaN are absent."""
        given = [None if isinstance(value, Real) and math.isnan(value) else value for value in values]
        kinds = set(map(type, given)) - {type(None)}
        texts = np.array(["" if value is None else str(value) for value in given], object)
        if kinds and kinds <= {bool, np.bool_}:
            return cls("boolean", np.array(list(map(str.lower, texts)), object))
        if not kinds or bool in kinds or not all(issubclass(kind, float | np.floating | Integral) for kind in kinds):
            return cls("string", texts)
        return cls(
            whole_kind(texts) or "string" if all(issubclass(kind, Integral) for kind in kinds) else "double", texts
        )

    @property
    def is_numeric(self) -> bool:
        return self.kind not in ("string", "boolean")

    def numbers(self) -> Array:
        return np.array([float(text or "nan") for text in self.values.tolist()], float)

    def typed(self) -> Array:
        """As Python values, with None for an absent one."""
        parse = _PARSERS.get(self.kind, str)
        return np.fromiter((parse(text) if text else None for text in self.values.tolist()), object, len(self.values))

    def at(self, rows: Array) -> "Attribute":
        """Row -1 is absent."""
        return Attribute(self.kind, np.append(self.values, np.array([""], object))[rows])


def whole_kind(texts: Iterable[str]) -> str | None:
    """`int` or `long`, if the texts that are not empty are integers that fit one."""
    distinct = set(texts) - {""}
    if not all(len(text) <= 20 and _WHOLE.fullmatch(text) for text in distinct):
        return None
    size = max((abs(int(text)) for text in distinct), default=0)
    return "int" if size < 2**31 else "long" if size < 2**63 else None


Attributes = dict[str, Attribute]


class Owned:
    """The attributes of some rows. Row r is about the node `names[ends[0][r]]`, or the edge from it to `ends[1][r]`."""

    def __init__(self, names: Sequence[Hashable], ends: Sequence[Array], make: Callable[[], Attributes]) -> None:
        self.names, self.ends, self._make = names, ends, make

    def __reduce__(self) -> tuple[Any, ...]:
        return Owned, (self.names, self.ends, partial(dict, self.attributes))

    @cached_property
    def attributes(self) -> Attributes:
        return self._make()

    def positions(self, position_of: Mapping[Hashable, int]) -> list[Array]:
        """Where each row's ends are in a network, or -1."""
        positions = np.fromiter((position_of.get(name, -1) for name in self.names), np.int64, len(self.names))
        return [positions[end] for end in self.ends]


def of_mappings(mappings: Sequence[Mapping[Any, Any]]) -> Attributes:
    """From a dictionary for each row, as networkx has."""
    keys = dict.fromkeys(key for mapping in mappings for key in mapping)
    return {str(key): Attribute.of_values(mapping.get(key) for mapping in mappings) for key in keys}


@dataclass(frozen=True)
class Annotations:
    nodes: tuple[Owned, ...] = ()
    """Where two tables give a node the same attribute, the later one holds."""
    edges: Owned | None = None
    label: str | None = None
    """The attribute that names nodes in pictures and summaries."""
    left_out: frozenset[Hashable] = frozenset()
    """The nodes that `--only` took away, which a grouping may still list."""

    def on_nodes(self, position_of: Mapping[Hashable, int]) -> Attributes:
        found: Attributes = {}
        for table in self.nodes:
            rows = np.full(len(position_of) + 1, -1)  # the last is for nodes that are not in the network
            rows[table.positions(position_of)[0]] = np.arange(len(table.ends[0]))
            for title, attribute in table.attributes.items():
                found[title] = _over(attribute.at(rows[:-1]), found.get(title))
        return found


def _over(later: Attribute, earlier: Attribute | None) -> Attribute:
    if earlier is None or not (is_kept := (later.values == "") & (earlier.values != "")).any():
        return later
    kind = (
        later.kind if later.kind == earlier.kind else "double" if later.is_numeric and earlier.is_numeric else "string"
    )
    return Attribute(kind, np.where(is_kept, earlier.values, later.values))
