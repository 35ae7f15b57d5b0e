"""JSON: a list of edges, or the nodes and links of networkx, D3, Gephi, VOSviewer, Cytoscape.js and CX2."""

import json
from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

from commdetect.core.arrays import Array, making_many_objects
from commdetect.core.errors import some_of
from commdetect.formats.cells import Cells
from commdetect.formats.read.graphs.labelled import Items, LabelledGraph
from commdetect.formats.read.graphs.sparse import may_be_matrix
from commdetect.formats.read.listing import Columns, counting_from_1, declared_mutual
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.titles import find_endpoint_titles

Record = dict[str, Any]

_ENVELOPES = ("elements", "network", "graph")
_HOLDERS = ("data", "attributes", "metadata", "weights", "scores")
_CX_TYPES = {"boolean": "boolean", "integer": "int", "long": "long", "double": "double"}


class _Integer(str):
    """A number as it was written, since any may be a name."""


class _Fraction(str):
    pass


_TYPES: dict[str, set[type]] = {"boolean": {bool}, "long": {_Integer}, "double": {_Integer, _Fraction}}


def parse_json(source: Source, integer: Callable[[str], str] = str, fraction: Callable[[str], str] = str) -> Any:
    if rb"\u0000" in source.data and (nul := source.data.replace(rb"\\", b"__").find(rb"\u0000")) >= 0:
        raise source.error("holds a NUL character, which text does not; remove it", nul)
    try:
        with making_many_objects():
            return json.loads(source.data, parse_int=integer, parse_float=fraction, parse_constant=fraction)
    except json.JSONDecodeError as error:
        raise source.error(f"is not sound JSON ({error.msg})", len(error.doc[: error.pos].encode())) from None
    except RecursionError:
        raise source.error("is JSON nested too deeply to be a graph or a partition") from None


def parse_json_graph(source: Source, settings: Settings) -> LabelledGraph:
    document = parse_json(source, _Integer, _Fraction)
    graphs = document.get("graphs") if isinstance(document, dict) else None
    graphs = graphs if isinstance(graphs, list) and graphs else [document]
    document = graphs[source.chosen_part("graph", counting_from_1(len(graphs)), settings.part)]
    if _are(document, dict) and document and ("CXVersion" in document[0] or "numberVerification" in document[0]):
        (nodes, node_types), (edges, edge_types) = (_aspect(document, kind, source) for kind in ("nodes", "edges"))
    else:
        (nodes, edges), node_types, edge_types = _nodes_and_edges(document, source), {}, {}
    ends = _end_keys(edges, source, settings)
    references = [edge.get(key) for key in ends for edge in edges]
    if dict in set(map(type, references)):  # D3 puts the nodes themselves in place of their ids
        references = [end.get("id", end.get("index")) if isinstance(end, dict) else end for end in references]
    texts = list(map(_text, references))
    id_key, ids = _node_ids(nodes, set(texts), set(map(type, references)) == {_Integer})
    items = _items(nodes, [id_key], node_types), _items(edges, ["id", "key", *ends], edge_types)
    return LabelledGraph(source, Cells.of(ids + texts), len(nodes), *items, _is_mutual(document))


def _is_mutual(document: Any) -> Array | bool | None:
    """networkx and the JSON Graph Format say whether a graph is directed, and Gephi gives its type."""
    for facts in (document, document.get("graph"), document.get("options")) if isinstance(document, dict) else ():
        if isinstance(facts, dict) and (word := facts.get("directed", facts.get("type"))) is not None:
            return declared_mutual(Cells.of([_text(word)]), None)
    return None


def _are(items: object, kind: type) -> bool:
    return isinstance(items, list) and set(map(type, items)) <= {kind}


def _nodes_and_edges(document: Any, source: Source) -> tuple[list[Record], list[Record]]:
    while isinstance(document, dict) and document.keys().isdisjoint(("edges", "links", "adjacency")):
        document = next((document[key] for key in _ENVELOPES if key in document), None)
    if not isinstance(document, dict):
        if _are(document, dict) and any("data" in item for item in document):  # Cytoscape.js's list of both kinds
            kinds: tuple[list[Record], list[Record]] = [], []
            for item in map(_flattened, document):
                kinds["source" in item and "target" in item].append(item)
            return kinds
        document = {"edges": document}
    nodes, edges = document.get("nodes", document.get("items", [])), document.get("edges", document.get("links"))
    if isinstance(nodes, dict) and _are(list(nodes.values()), dict):
        nodes = [node | {"id": key} for key, node in nodes.items()]
    if isinstance(nodes, list):
        nodes = [node if isinstance(node, dict) else {"id": node} for node in nodes]
    lists = document.get("adjacency")
    if edges is None and _are(nodes, dict) and _are(lists, list) and all(_are(each, dict) for each in lists):
        edges = [
            link | {"source": node.get("id"), "target": link.get("id")}
            for node, links in zip(nodes, lists, strict=False)
            for link in links
        ]
    if _are(edges, list) and set(map(len, edges)) <= {2, 3} and not may_be_matrix(edges):
        edges = list(map(_edge_record, edges))
    if not (_are(nodes, dict) and _are(edges, dict)):
        raise source.error('holds no list of edges like {"source": ..., "target": ...}; give one, or an edge list')
    return list(map(_flattened, nodes)), list(map(_flattened, edges))


def _edge_record(items: list[Any]) -> Record:
    third = "weight" if isinstance(items[-1], _Integer | _Fraction) else "data"
    return dict(zip(("source", "target", third), items, strict=False))


def _flattened(item: Record) -> Record:
    """Cytoscape.js has all that matters under `data`, and others keep their attributes one level down."""
    if isinstance(item.get("data"), dict) and item.keys().isdisjoint(("id", "key", "source", "from")):
        return item["data"]
    for holder in _HOLDERS:
        if isinstance(item.get(holder), dict):
            item = item.pop(holder) | item
    return item


def _aspect(document: list[Record], kind: str, source: Source) -> tuple[list[Record], dict[str, str]]:
    """CX2's nodes or edges, which may come in fragments. Their attributes have declared types, aliases and defaults."""
    if "CXVersion" not in document[0]:
        raise source.error("is CX version 1, which is not read; export it as CX2 or GraphML")
    try:
        blocks = chain.from_iterable(fragment.get("attributeDeclarations", ()) for fragment in document)
        declared = {title: facts for block in blocks for title, facts in block.get(kind, {}).items()}
        titles = {facts.get("a", title): title for title, facts in declared.items()}
        defaults = {title: facts["v"] for title, facts in declared.items() if "v" in facts}
        own = {"id": "id"} if kind == "nodes" else {"s": "source", "t": "target"}
        records = [
            defaults
            | {titles.get(key, key): value for key, value in item.get("v", {}).items()}
            | {name: item.get(key) for key, name in own.items()}
            for fragment in document
            for item in fragment.get(kind, ())
        ]
        return records, {title: _CX_TYPES.get(facts.get("d"), "string") for title, facts in declared.items()}
    except (AttributeError, TypeError) as error:
        raise source.error(f"is not sound CX2 in its {kind} ({error}); export it again") from None


def _end_keys(edges: list[Record], source: Source, settings: Settings) -> list[str]:
    titles = list(edges[0]) if edges else ["source", "target"]
    if settings.ends:
        return [titles[column] for column in Columns(titles).find_ends(settings.ends, source)]
    if not (found := find_endpoint_titles(titles)):
        raise source.error(f"its edges have the keys {some_of(titles, 12)}; name the two ends with --columns")
    return [titles[column] for column in found.columns]


def _node_ids(nodes: list[Record], ends: set[str], are_integers: bool) -> tuple[str, list[str]]:
    """The key by which edges refer to nodes, and its values. D3's links may count the nodes from 0."""
    places = list(map(str, range(len(nodes))))
    options = {
        key: [_text(node.get(key)) for node in nodes]
        for key in ("id", "key", "name", "label")
        if nodes and key in nodes[0]
    }
    ordered = [(key, options[key]) for key in ("id", "key") if key in options] + [("", places)] * are_integers
    ordered += [("", options[key]) for key in ("name", "label") if key in options] + [("", places)]
    key, ids = next(((key, ids) for key, ids in ordered if ends <= set(ids)), ordered[0])
    if ids is places and "id" in options and len(set(options["id"]) - {""}) == len(nodes):
        for node in nodes:
            node.setdefault("name", node["id"])
    return key, ids


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):  # networkx writes a tuple so
        return f"({', '.join(item if isinstance(item, str) else '...' for item in value)})"
    return str(value).lower() if isinstance(value, bool) else ""


def _items(records: list[Record], skipped: list[str], declared: dict[str, str]) -> Items:
    def column(title: str, rows: slice) -> Cells:
        return Cells.of([_text(record.get(title)) for record in records[rows]])

    titles = [title for title in dict.fromkeys(chain.from_iterable(records)) if title not in skipped]
    types = {title: declared.get(title) or _type_of(records, title) for title in titles}
    return Items({title: partial(column, title) for title in titles}, types)


def _type_of(records: list[Record], title: str) -> str:
    kinds = {type(record.get(title)) for record in records} - {type(None)}
    return next((name for name, allowed in _TYPES.items() if kinds and kinds <= allowed), "string")
