"""Graphs whose nodes have ids and attributes, as GML, GraphML, GEXF and JSON have them."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

import numpy as np

from commdetect.core.errors import some_of
from commdetect.core.reporting import counted
from commdetect.formats.cells import Cells, holds_numbers
from commdetect.formats.read.listing import Columns, Listing, numbered_listing
from commdetect.formats.read.source import Source

Attributes = dict[str, str]

_LABELS = ("label", "name")
_SAMPLED_EDGES = 60
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w+);")


@dataclass
class LabelledGraph:
    source: Source
    nodes: dict[str, Attributes] = field(default_factory=dict)
    ends: list[str] = field(default_factory=list)
    """Two ids for each edge."""
    edges: list[Attributes] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    node_defaults: Attributes = field(default_factory=dict)
    edge_defaults: Attributes = field(default_factory=dict)

    def add_node(self, attributes: Attributes, position: int | None) -> None:
        """The dictionary itself is kept, less its `id`, so a reader may go on filling it."""
        if not (node := attributes.pop("id", None)):
            raise self.source.error("a node has no id; give each node one", position)
        if node in self.nodes:
            raise self.source.error(f"two nodes have the id {node!r}; give each its own", position)
        self.nodes[node] = attributes

    def add_edge(self, attributes: Attributes, position: int | None) -> None:
        """The dictionary itself is kept, less its `id`, `source` and `target`."""
        ends = attributes.pop("source", ""), attributes.pop("target", "")
        if "" in ends:
            raise self.source.error("an edge lacks its source or target; give each edge both", position)
        attributes.pop("id", None)
        self.ends += ends
        self.edges.append(attributes)
        if position is not None:
            self.positions.append(position)

    def node_attribute(self, title: str) -> list[str]:
        default = self.node_defaults.get(title, "")
        return [attributes.get(title, default) for attributes in self.nodes.values()]

    def node_titles(self) -> list[str]:
        return list(dict.fromkeys(chain(*self.nodes.values(), self.node_defaults)))

    def names(self) -> list[str]:
        titles = [title for label in _LABELS for title in self.node_titles() if title.lower() == label]
        return chosen_names(list(self.nodes), map(self.node_attribute, titles), self.source)

    def listing(self) -> Listing:
        if undeclared := [node for node in dict.fromkeys(self.ends) if node not in self.nodes]:
            if self.nodes:
                self.source.warn(
                    f"added {counted(len(undeclared), 'node')} that only edges name: {some_of(undeclared)}"
                )
            self.nodes.update((node, {}) for node in undeclared)
        number_of = dict(zip(self.nodes, range(len(self.nodes)), strict=True)).__getitem__
        ends = np.fromiter(map(number_of, self.ends), np.int32, len(self.ends))
        titles = dict.fromkeys(chain(chain.from_iterable(self.edges), self.edge_defaults))
        numeric = [title for title in titles if holds_numbers(self._edge_attribute(title, _SAMPLED_EDGES))]
        columns = Columns.of({title: partial(self._edge_cells, title) for title in titles}, numeric)
        positions = np.array(self.positions) if self.positions else None
        return numbered_listing(self.names(), ends[::2], ends[1::2], positions, columns)

    def _edge_attribute(self, title: str, count: int | None = None) -> list[str]:
        default = self.edge_defaults.get(title, "")
        return [attributes.get(title, default).strip() for attributes in self.edges[:count]]

    def _edge_cells(self, title: str) -> Cells:
        return Cells.of(self._edge_attribute(title))


def without_entities(text: str) -> str:
    """GML and Pajek write a quote or an accent as HTML does, but always with the semicolon."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def chosen_names(ids: list[str], labellings: Iterable[Sequence[str]], source: Source) -> list[str]:
    """The first labelling that gives every node a name of its own, or else the ids."""
    has_labels = False
    for labels in labellings:
        if len(set(labels) - {""}) == len(ids):
            return list(labels)
        has_labels |= any(labels)
    if has_labels:
        source.notes.append("named the nodes by their ids, as some labels are missing or repeated")
    return ids
