"""Write a graph with attributes on its nodes and edges, as GraphML or GEXF."""

import re
from typing import BinaryIO

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import InputError
from commdetect.core.table import NodeColumn
from commdetect.formats.write.edge_attributes import edges_with_attributes
from commdetect.formats.write.printing import Style, printed_rows
from commdetect.graph.attributes import Attribute, Attributes
from commdetect.graph.network import Network

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REFERENCES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_RESULT_TITLES = ("community", "communities", "supports", "community_count")
_AS_THEY_ARE = Style(list)

Piece = str | Array | NodeColumn
"""A part of each row of XML: fixed markup, or a column of numbers or of escaped texts."""


def write_graph(network: Network, result: Attributes, stream: BinaryIO, kind: str) -> None:
    """The nodes carry the `result`, the edges any `weight` or `length`, and both the attributes that they came with.

    An attribute of the result may hold numbers in place of texts.
    """
    nodes = result | {
        f"input_{title}" if title in _RESULT_TITLES else title: each for title, each in network.node_attributes.items()
    }
    if network.sides is not None:
        nodes["bipartite"] = Attribute("int", network.sides.astype(np.int32))
    sources, targets, edges = edges_with_attributes(network)
    direction = "directed" if network.directed else "undirected"
    names = np.array(_escaped(list(map(str, network.nodes.tolist()))), object)
    ends = [NodeColumn(names, positions) for positions in (np.arange(len(names)), sources, targets)]
    title = network.annotations.label or next((title for title in nodes if title.lower() == "label"), None)
    labels = None if title is None else network.annotated(label=title).display_names
    if kind == "graphml":
        if labels is not None and "label" not in nodes:
            nodes["label"] = Attribute("string", labels)
        _write_graphml(ends, nodes, edges, direction, stream)
    else:
        shown = ends[0] if labels is None else np.array(_escaped(list(map(str, labels.tolist()))), object)
        _write_gexf(ends, shown, _beside_gexfs_own(nodes, title), edges, direction, stream)


def _beside_gexfs_own(nodes: Attributes, shown: str | None) -> Attributes:
    """A node's `label` is part of the format, so an attribute of that title is either it or must give way."""
    return {
        "input_label" if title == "label" else title: each
        for title, each in nodes.items()
        if not title == shown == "label"
    }


def _write_graphml(
    ends: list[NodeColumn], nodes: Attributes, edges: Attributes, direction: str, stream: BinaryIO
) -> None:
    ids = {"node": _ids(nodes, {}), "edge": _ids(edges, nodes)}
    keys = "".join(
        f'  <key id="{key}" for="{owner}" attr.name="{title}" attr.type="{attribute.kind}"/>\n'
        for owner, attributes in (("node", nodes), ("edge", edges))
        for key, title, attribute in zip(ids[owner], _escaped(list(attributes)), attributes.values(), strict=True)
    )
    stream.write(f'{_DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n{keys}'.encode())
    stream.write(f'  <graph edgedefault="{direction}">\n'.encode())
    node_data, edge_data = (
        _data('<data key="{}">', "</data>", ids[owner], each) for owner, each in (("node", nodes), ("edge", edges))
    )
    _write_rows(stream, ['    <node id="', ends[0], '">', *node_data, "</node>\n"])
    ending: list[Piece] = [">", *edge_data, "</edge>\n"] if edges else ["/>\n"]
    _write_rows(stream, ['    <edge source="', ends[1], '" target="', ends[2], '"', *ending])
    stream.write(b"  </graph>\n</graphml>\n")


def _write_gexf(
    ends: list[NodeColumn],
    labels: Array | NodeColumn,
    nodes: Attributes,
    edges: Attributes,
    direction: str,
    stream: BinaryIO,
) -> None:
    edges, weight = dict(edges), edges.get("weight")
    native: list[Piece] = []
    if weight and weight.is_numeric:
        native = _data(' {}="', '"', ["weight"], {"weight": edges.pop("weight")})
    stream.write(f'{_DECLARATION}<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'.encode())
    stream.write(f'  <graph defaultedgetype="{direction}" mode="static">\n'.encode())
    endings: dict[str, list[Piece]] = {}
    for owner, attributes in ("node", nodes), ("edge", edges):
        ids = _ids(attributes, {})
        declared = "".join(
            f'<attribute id="{key}" title="{title}" type="{"integer" if kind == "int" else kind}"/>'
            for key, title, (kind, _) in zip(ids, _escaped(list(attributes)), attributes.values(), strict=True)
        )
        stream.write(f'    <attributes class="{owner}">{declared}</attributes>\n'.encode() if declared else b"")
        data = _data('<attvalue for="{}" value="', '"/>', ids, attributes)
        endings[owner] = ["><attvalues>", *data, f"</attvalues></{owner}>\n"] if data else ["/>\n"]
    stream.write(b"    <nodes>\n")
    _write_rows(stream, ['      <node id="', ends[0], '" label="', labels, '"', *endings["node"]])
    stream.write(b"    </nodes>\n    <edges>\n")
    start: list[Piece] = [
        '      <edge id="',
        np.arange(len(ends[1])),
        '" source="',
        ends[1],
        '" target="',
        ends[2],
        '"',
    ]
    _write_rows(stream, [*start, *native, *endings["edge"]])
    stream.write(b"    </edges>\n  </graph>\n</gexf>\n")


def _ids(attributes: Attributes, taken: Attributes) -> list[str]:
    """A plain title is its own id. Any other id has a dot, which no plain title has."""
    return [
        title if title.isascii() and title.isidentifier() and title not in taken else f"a{len(taken)}.{number}"
        for number, title in enumerate(attributes)
    ]


def _data(opening: str, closing: str, ids: list[str], attributes: Attributes) -> list[Piece]:
    pieces: list[Piece] = []
    for start, (_, values) in zip(map(opening.format, ids), attributes.values(), strict=True):
        if values.dtype == object:
            pieces.append(np.array([text and start + text + closing for text in _escaped(values.tolist())], object))
        else:
            pieces += [start, values, closing]
    return pieces


def _write_rows(stream: BinaryIO, pieces: list[Piece]) -> None:
    glue, columns = [""], []
    for piece in pieces:
        if isinstance(piece, str):
            glue[-1] += piece
        else:
            columns.append(piece)
            glue.append("")
    stream.writelines(printed_rows(columns, glue, _AS_THEY_ARE))


def _escaped(texts: list[str]) -> list[str]:
    joined = "".join(texts)
    if _NOT_XML.search(joined):
        text = next(filter(_NOT_XML.search, texts))
        raise InputError(f"XML cannot hold the control character in {text!r}; write the result as .csv")
    if not any(character in joined for character in _REFERENCES):
        return texts
    references = str.maketrans(_REFERENCES)
    return [text.translate(references) for text in texts]
