"""GraphML and GEXF. Entities are refused, so nothing is expanded or fetched."""

import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple, NoReturn
from xml.parsers import expat

import numpy as np

from commdetect.core.arrays import Array
from commdetect.formats.cells import Cells
from commdetect.formats.read.graphs.elements import Tree, grouped
from commdetect.formats.read.graphs.labelled import Attribute, Items, LabelledGraph
from commdetect.formats.read.listing import counting_from_1, declared_mutual, squashed
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.kernels.text.markup import scan_xml
from commdetect.kernels.text.spans import padded

_NAMED_CHARACTERS = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}
_MARKUP = re.compile(
    r"&#x([0-9a-fA-F]{1,20});|&#([0-9]{1,20});|&(\w+);|<!\[CDATA\[([^\0]*?)\]\]>|<!--[^\0]*?-->|<\?[^\0]*?\?>"
)
_ENTITIES = "uses XML entities of its own, which are not read; write their text out in place"
_TYPES = {name: name for name in ("boolean", "int", "long", "float", "double")} | {"integer": "int"}
_DEEPEST_LABEL = 6


class _Key(NamedTuple):
    """The declaration of an attribute."""

    title: str
    type: str = ""
    default: int = 0
    """A span."""


class _Values(NamedTuple):
    """What the file gives one attribute: the place of the node or edge that has each value, and its span."""

    owners: Array
    spans: Array


def parse_graphml(source: Source, settings: Settings) -> LabelledGraph:
    tree = _tree(source, "graphml")
    if len(hyperedges := tree.named("hyperedge")):
        raise source.error(
            "has a hyperedge; replace it with edges of two ends each", int(tree.positions(hyperedges[0]))
        )
    nodes, edges = _nodes_and_edges(tree, source, settings)
    keys, data = tree.named("key"), tree.named("data")
    kinds, items = np.array(tree.texts("for", keys), object), []
    for kind, elements in ("node", nodes), ("edge", edges):
        declared = _declared(tree, keys[np.isin(kinds, [kind, "all", ""])], "attr.name", "attr.type")
        values = _values(tree, tree.field("key", data), tree.places(tree.parents[data], elements), tree.contents(data))
        if kind == "node" and len(labels := tree.named("NodeLabel")):
            values["label"] = values.get("label") or _drawn_labels(tree, labels, nodes)
        items.append(_items(tree, elements, declared, values))
    return LabelledGraph(
        source,
        tree.references(nodes, edges),
        len(nodes),
        items[0],
        items[1],
        _are_mutual(tree, edges, "edgedefault", "directed"),
    )


def parse_gexf(source: Source, settings: Settings) -> LabelledGraph:
    tree = _tree(source, "gexf")
    nodes, edges = _nodes_and_edges(tree, source, settings)
    keys, data = tree.named("attribute"), tree.named("attvalue")
    are_for_edges = np.array(tree.texts("class", tree.parents[keys]), object) == "edge"
    named, by_id = tree.field("for", data), tree.field("id", data)  # version 1.0 has the second
    references = Cells(tree.text, np.where(named.lengths > 0, named.spans, by_id.spans))
    holders = tree.parents[tree.parents[data]]
    node_values, edge_values = (
        _values(tree, references, tree.places(holders, each), tree.field("value", data)) for each in (nodes, edges)
    )
    node_keys, edge_keys = (_declared(tree, keys[mask], "title", "type") for mask in (~are_for_edges, are_for_edges))
    node_items, edge_items = _items(tree, nodes, node_keys, node_values), _items(tree, edges, edge_keys, edge_values)
    edges, edge_items = _over_time(tree, edges, edge_items, edge_keys, edge_values, settings)
    edge_items = _with_weights(tree, edges, edge_items)
    return LabelledGraph(
        source,
        tree.references(nodes, edges),
        len(nodes),
        node_items,
        edge_items,
        _are_mutual(tree, edges, "defaultedgetype", "type"),
    )


def _are_mutual(tree: Tree, edges: Array, graph_field: str, edge_field: str) -> Array | bool | None:
    graphs = tree.named("graph")
    default = declared_mutual(tree.field(graph_field, graphs[graphs < edges[:1].sum()][-1:]), None)
    return declared_mutual(tree.field(edge_field, edges), None if default is None else bool(default))


def _over_time(
    tree: Tree, edges: Array, items: Items, keys: dict[str, _Key], values: dict[str, _Values], settings: Settings
) -> tuple[Array, Items]:
    """A wanted value that changes over time makes its edge one row for each time, for `--merge` to combine."""
    asked = set(map(squashed, map(str, settings.value_columns)))
    for name, (owners, spans) in values.items():
        counts, key = np.bincount(owners, minlength=len(edges)), keys.get(name, _Key(name))
        if squashed(key.title) in asked and counts.max(initial=0) > 1:
            rows = np.concatenate([owners, np.flatnonzero(counts == 0)])
            timed = _items(tree, edges[rows], {name: key}, {name: _Values(np.arange(len(owners)), spans)})
            repeated = {title: partial(_at, read, rows) for title, read in items.attributes.items()}
            return edges[rows], Items(
                {**repeated, key.title: timed.attributes[key.title]}, items.types, timed.positions
            )
    return edges, items


def _at(read: Attribute, places: Array, rows: slice) -> Cells:
    return read(slice(None))[places[rows]]


def _with_weights(tree: Tree, edges: Array, items: Items) -> Items:
    """A GEXF edge's weight is an attribute of that name, else its own `weight`, else 1, which Gephi leaves out."""
    title = next((title for title in reversed(list(items.attributes)) if title.lower() == "weight"), "weight")

    def weights(rows: slice) -> Cells:
        own = tree.field("weight", edges[rows])
        given = items.attributes[title](rows) if title in items.attributes else own
        (first, first_places), (second, second_places) = given.interned(), own.interned()
        places = np.where(first_places < 0, np.where(second_places < 0, -1, len(first) + second_places), first_places)
        return Cells.of([*first, *second, "1"])[places]

    others = {name: read for name, read in items.attributes.items() if name.lower() != "weight"}
    return replace(items, attributes=others | {title: weights}, types={title: "double", **items.types})


def _tree(source: Source, root: str) -> Tree:
    """Expat reads up to the root, and on from there only to explain a fault, as it takes longer than all the rest."""
    parser, starts, done = expat.ParserCreate("utf-8"), [], 0

    def start_root(name: str, attributes: object) -> None:
        if name.rpartition(":")[2] != root:
            raise source.error(f"starts with <{name}> and not <{root}>; check --input-format", parser.CurrentByteIndex)
        starts.append(parser.CurrentByteIndex)
        parser.StartElementHandler = None

    def refuse_entities(*details: object) -> NoReturn:
        raise source.error(_ENTITIES, parser.CurrentByteIndex)

    parser.StartElementHandler, parser.EntityDeclHandler = start_root, refuse_entities
    text = padded(source.data)
    try:
        while not starts:
            start, done = done, 2 * done + 2**12
            parser.Parse(source.data[start:done], start >= len(source.data))
        markup = scan_xml(text, starts[0])
        if markup.fault < 0 and markup.unclosed < 0:
            return Tree(text, markup, partial(_decoded, source))
        parser.Parse(source.data[done:], True)
        cause, position = "a tag is broken", markup.fault
    except expat.ExpatError as error:
        cause, position = expat.ErrorString(error.code), parser.ErrorByteIndex
    raise source.error(f"is not sound XML ({cause}); export it again, or check --input-format", max(position, 0))


def _decoded(source: Source, cells: Cells) -> Cells:
    joined = cells.joined()
    if not any(sign in joined for sign in "&<\r\n"):
        return cells

    def character(found: re.Match[str]) -> str:
        if found[3] in _NAMED_CHARACTERS or not found[0].startswith("&"):
            return _NAMED_CHARACTERS.get(found[3], found[4] or "")
        code = int(found[1], 16) if found[1] else int(found[2] or 0)
        if not (0 < code < 0xD800 or 0xE000 <= code <= sys.maxunicode):
            raise source.error(_ENTITIES, source.data.find(found[0].encode()))
        return chr(code)

    # Blanks round a value that has lines of its own are only the file's layout.
    joined = re.sub(r"(?<![^\0])\s*\n\s*|\n\s*+(?![^\0])", "", joined.replace("\r\n", "\n"))
    return Cells.of(_MARKUP.sub(character, joined).split("\0"))


def _nodes_and_edges(tree: Tree, source: Source, settings: Settings) -> list[Array]:
    """Those of one graph, with any graphs that nest inside its nodes."""
    graphs = tree.children("graph", np.zeros(1, np.int64))
    ids = tree.texts("id", graphs)
    chosen = (
        source.chosen_part(
            "graph", ids if len(set(ids) - {""}) == len(ids) else counting_from_1(len(ids)), settings.part
        )
        if ids
        else 0
    )
    start, stop = [*graphs.tolist(), len(tree.parents), len(tree.parents)][chosen : chosen + 2]
    return [found[(found > start) & (found < stop)] for found in map(tree.named, ("node", "edge"))]


def _declared(tree: Tree, keys: Array, title_field: str, type_field: str) -> dict[str, _Key]:
    defaults, spans = tree.children("default", keys), np.zeros(len(keys), np.int64)
    spans[tree.places(tree.parents[defaults], keys)] = tree.contents(defaults).spans
    fields = zip(*(tree.texts(field, keys) for field in ("id", title_field, type_field)), spans.tolist(), strict=True)
    # GEXF's own weight may be declared with the title `Weight`.
    return {
        key: _Key(
            key if key == "weight" == title.lower() else title or key,
            _TYPES.get(kind, "string") if kind else "",
            span,
        )
        for key, title, kind, span in fields
    }


def _values(tree: Tree, keys: Cells, owners: Array, values: Cells) -> dict[str, _Values]:
    is_kept = (owners >= 0) & (values.lengths > 0)
    owners, spans = owners[is_kept], values.spans[is_kept]
    return {key: _Values(owners[places], spans[places]) for key, places in grouped(tree.decode(keys[is_kept])).items()}


def _drawn_labels(tree: Tree, labels: Array, nodes: Array) -> _Values:
    """yEd keeps a node's label among its graphics, and the first one counts."""
    labels = labels[np.array([bool(text.strip()) for text in tree.contents(labels).texts()], bool)][::-1]
    holders = labels
    for _ in range(_DEEPEST_LABEL):
        holders = np.where((tree.places(holders, nodes) >= 0) | (holders < 0), holders, tree.parents[holders])
    owners = tree.places(holders, nodes)
    return _Values(owners[owners >= 0], tree.contents(labels).spans[owners >= 0])


def _items(tree: Tree, elements: Array, keys: Mapping[str, _Key], values: Mapping[str, _Values]) -> Items:
    """networkx declares a title once for each type that its values have, and those keys make one column."""
    sharing: dict[str, list[str]] = {}
    for key in dict.fromkeys([*keys, *values]):
        if key in values or keys[key].default:
            sharing.setdefault(keys.get(key, _Key(key)).title, []).append(key)

    def column(title: str) -> Callable[[slice], Cells]:
        def read(rows: slice) -> Cells:
            spans = np.full(len(elements), max(keys.get(key, _Key(key)).default for key in sharing[title]))
            for key in filter(values.__contains__, sharing[title]):
                spans[values[key].owners] = values[key].spans
            return tree.decode(Cells(tree.text, spans[rows]))

        return read

    types = {}
    for title, shared in sharing.items():
        if kinds := {keys[key].type for key in shared if key in keys} - {""}:
            types[title] = min(kinds) if len(kinds) == 1 else "string" if kinds & {"string", "boolean"} else "double"
    return Items(
        tree.other_fields(elements) | {title: column(title) for title in sharing}, types, tree.positions(elements)
    )
