"""Graphs whose nodes have ids and attributes, as GML, GraphML, GEXF and JSON have them."""

import html
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import InputError, some_of
from commdetect.core.reporting import counted
from commdetect.formats.cells import Cells, holds_numbers
from commdetect.formats.read.listing import Columns, Listing, numbered_listing
from commdetect.formats.read.source import Source

_LABELS = ("label", "name")
_SAMPLED_ROWS = 60
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w+);")

Attribute = Callable[[slice], Cells]
"""Gives the values of some of the nodes or edges, when they are wanted. One that is missing is empty."""


@dataclass(frozen=True)
class Items:
    """The nodes or the edges of a file."""

    attributes: Mapping[str, Attribute]
    types: Mapping[str, str] = field(default_factory=dict)
    positions: Array | None = None

    def texts(self, title: str) -> list[str]:
        return self.attributes[title](slice(None)).texts()

    def columns(self, may_be_numeric: bool) -> Columns:
        def whole(read: Attribute) -> Callable[[], Cells]:
            return lambda: read(slice(None))

        attributes = self.attributes.items()
        numeric = [
            title for title, read in attributes if may_be_numeric and holds_numbers(read(slice(_SAMPLED_ROWS)).texts())
        ]
        return replace(Columns.of({title: whole(read) for title, read in attributes}, numeric), types=self.types)

    def error(self, source: Source, message: str, item: int) -> InputError:
        return source.error(message, None if self.positions is None else int(self.positions[item]))


@dataclass(frozen=True)
class LabelledGraph:
    source: Source
    references: Cells
    """Each node's id, then each edge's source, then each edge's target."""
    node_count: int
    nodes: Items
    edges: Items
    is_mutual: Array | bool | None = None

    def ids(self) -> list[str]:
        return self.references[: self.node_count].texts()

    def names(self, ids: list[str]) -> list[str]:
        titles = [title for label in _LABELS for title in self.nodes.attributes if title.lower() == label]
        return chosen_names(ids, map(self.nodes.texts, titles), self.source)

    def listing(self) -> Listing:
        (ids, places), count, source = self.references.interned(), self.node_count, self.source
        if (is_odd := places[:count] != np.arange(count)).any():
            node = int(is_odd.argmax())
            fault = "a node has no id" if places[node] < 0 else f"two nodes have the id {ids[places[node]]!r}"
            raise self.nodes.error(source, f"{fault}; give each node its own", node)
        tails, heads = places[count:].reshape(2, -1)
        if (is_loose := (tails < 0) | (heads < 0)).any():
            raise self.edges.error(
                source, "an edge lacks its source or target; give each edge both", int(is_loose.argmax())
            )
        if count and (undeclared := ids[count:]):
            if places[count:].min() >= count:
                raise source.error(f"its edges join {some_of(undeclared, 3)}, and no node has such an id; use the ids")
            source.warn(f"added {counted(len(undeclared), 'node')} that only edges name: {some_of(undeclared)}")
        names = self.names(ids[:count]) + ids[count:]
        if len(ids) > count and len(set(names)) < len(names):
            names = ids
        listing = numbered_listing(names, tails, heads, self.edges.positions, self.edges.columns(may_be_numeric=True))
        return replace(
            listing,
            declared=np.arange(count),
            node_columns=self.nodes.columns(may_be_numeric=False),
            is_mutual=self.is_mutual,
        )


def without_entities(text: str) -> str:
    """GML and Pajek write a quote or an accent as HTML does, but always with the semicolon."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def chosen_names(ids: list[str], labellings: Iterable[Sequence[str]], source: Source) -> list[str]:
    """The first labelling that gives every node a name of its own, or else the ids."""
    has_labels = False
    for labels in labellings:
        if all(labels) and len(set(labels)) == len(ids):
            return list(labels)
        has_labels |= any(labels)
    if has_labels:
        source.notes.append("named the nodes by their ids, as some labels are missing or repeated")
    return ids
