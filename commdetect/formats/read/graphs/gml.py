"""GML: nested lists of keys and values (Himsolt 1997)."""

import re

from commdetect.formats.read.graphs.labelled import Attributes, LabelledGraph, without_entities
from commdetect.formats.read.source import Source

_ITEM = re.compile(
    rb"""(?: ([A-Za-z_][^\s\[\]"]*+) \s*+ (?: (\[) | "([^"]*+)" | ([^\s\[\]"]++) )  # a key, then a list, text or word
           | (\])
           | \#[^\r\n]*+
           | (\S) ) \s*+""",
    re.VERBOSE,
)
_OPENING, _TEXT, _WORD, _CLOSING, _STRAY = range(2, 7)


def parse_gml(source: Source) -> LabelledGraph:
    graph, graph_count = LabelledGraph(source), 0
    lists: list[tuple[bytes, int, Attributes]] = []
    attributes: Attributes = {}
    for item in _ITEM.finditer(source.data):
        kind = item.lastindex
        if kind == _WORD:
            attributes[item[1].decode()] = item[_WORD].decode()
        elif kind == _TEXT:
            attributes[item[1].decode()] = without_entities(item[_TEXT].decode())
        elif kind == _OPENING:
            if item[1] == b"graph" and not lists and (graph_count := graph_count + 1) > 1:
                raise source.error("holds a second graph; put each in its own file", item.start())
            lists.append((item[1], item.start(), attributes))
            attributes = {}
        elif kind == _CLOSING and lists:
            key, position, outer = lists.pop()
            if len(lists) == 1 and key == b"node":
                graph.add_node(attributes, position)
            elif len(lists) == 1 and key == b"edge":
                graph.add_edge(attributes, position)
            attributes = outer
        elif kind in (_CLOSING, _STRAY):
            raise source.error("expected a GML key and its value; check the quotes, or --input-format", item.start())
    if lists:
        raise source.error("this list is never closed, so the file is cut short; fetch all of it", lists[-1][1])
    if not graph_count:
        raise source.error("has no `graph [ ... ]`, so it is not GML; check --input-format")
    return graph
