"""Write a graph with a `community` on each node, as GraphML or GEXF."""

import re
from typing import BinaryIO

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import InputError
from commdetect.core.table import NodeColumn
from commdetect.formats.write.printing import Style, printed_rows
from commdetect.graph.network import Network
from commdetect.results.partition import Partition

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REFERENCES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def _escaped(names: list[str]) -> list[str]:
    joined = "".join(names)
    if _NOT_XML.search(joined):
        name = next(filter(_NOT_XML.search, names))
        raise InputError(f"XML cannot hold the control character in the name {name!r}; write the result as .csv")
    if not any(character in joined for character in _REFERENCES):
        return names
    references = str.maketrans(_REFERENCES)
    return [name.translate(references) for name in names]


_XML = Style(_escaped)


def write_graphml(partition: Partition, stream: BinaryIO) -> None:
    network = partition.network
    title, values = ("weight", network.weights) if network.lengths is None else ("length", network.lengths)
    key = "" if values is None else f'  <key id="{title}" for="edge" attr.name="{title}" attr.type="double"/>\n'
    stream.write(
        f'{_DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        f'  <key id="community" for="node" attr.name="community" attr.type="int"/>\n{key}'
        '  <graph edgedefault="undirected">\n'.encode()
    )
    node = '    <node id="{}"><data key="community">{}</data></node>\n'
    _write_each(stream, node, network.node_column(), partition.labels)
    ending = "/>" if values is None else f'><data key="{title}">{{}}</data></edge>'
    _write_each(stream, f'    <edge source="{{}}" target="{{}}"{ending}\n', *_edge_columns(network))
    stream.write(b"  </graph>\n</graphml>\n")


def write_gexf(partition: Partition, stream: BinaryIO) -> None:
    network = partition.network
    declarations, ending = _gexf_declaration("node", "community", "integer"), "/>"
    if network.weights is not None:
        ending = ' weight="{}"/>'
    elif network.lengths is not None:
        declarations += _gexf_declaration("edge", "length", "double")
        ending = '><attvalues><attvalue for="length" value="{}"/></attvalues></edge>'
    stream.write(
        f'{_DECLARATION}<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
        f'  <graph defaultedgetype="undirected" mode="static">\n{declarations}    <nodes>\n'.encode()
    )
    node = '      <node id="{}" label="{}"><attvalues><attvalue for="community" value="{}"/></attvalues></node>\n'
    _write_each(stream, node, network.node_column(), network.node_column(), partition.labels)
    stream.write(b"    </nodes>\n    <edges>\n")
    edge = f'      <edge id="{{}}" source="{{}}" target="{{}}"{ending}\n'
    _write_each(stream, edge, np.arange(network.edge_count), *_edge_columns(network))
    stream.write(b"    </edges>\n  </graph>\n</gexf>\n")


def _gexf_declaration(owner: str, title: str, kind: str) -> str:
    return f'    <attributes class="{owner}"><attribute id="{title}" title="{title}" type="{kind}"/></attributes>\n'


def _edge_columns(network: Network) -> list[Array | NodeColumn]:
    """The ends, and the weights or lengths if there are any."""
    ends = map(network.node_column, (network.sources, network.targets))
    return [*ends, *(values for values in (network.weights, network.lengths) if values is not None)]


def _write_each(stream: BinaryIO, template: str, *columns: Array | NodeColumn) -> None:
    stream.writelines(printed_rows(columns, template.split("{}"), _XML))
