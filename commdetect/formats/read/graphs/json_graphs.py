"""JSON: a list of edges as our own tables are, or the nodes and links that networkx, D3 and Cytoscape write."""

import json
from typing import Any

from commdetect.formats.read.graphs.labelled import Attributes, LabelledGraph
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.endpoint_titles import find_endpoint_titles


def parse_json(source: Source) -> Any:
    """Numbers stay the text that was written, as any of them may be a name."""
    try:
        return json.loads(source.data, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise source.error(f"is not sound JSON ({error.msg})", len(error.doc[: error.pos].encode())) from None
    except RecursionError:
        raise source.error("is JSON nested too deeply to be a graph or a partition") from None


def parse_json_graph(source: Source) -> LabelledGraph:
    document = parse_json(source)
    if isinstance(document, dict):
        document = document.get("elements", document)
    if not isinstance(document, dict):
        document = {"edges": document}
    nodes, edges = document.get("nodes", []), document.get("edges", document.get("links", ()))
    if not all(isinstance(items, list) and all(isinstance(item, dict) for item in items) for items in (nodes, edges)):
        raise source.error('holds no list of edges like {"source": ..., "target": ...}; give one, or an edge list')
    graph = LabelledGraph(source)
    for place, node in enumerate(nodes):
        graph.add_node({"id": str(place)} | _attributes(node), None)  # D3's links count the nodes from 0
    titles = list(_attributes(edges[0])) if edges else []
    found = find_endpoint_titles(titles)
    first, second = (titles[column] for column in found.columns) if found else ("source", "target")
    for attributes in map(_attributes, edges):
        ends = {"source": attributes.pop(first, ""), "target": attributes.pop(second, "")}
        graph.add_edge(attributes | ends, None)
    return graph


def _attributes(item: dict[str, Any]) -> Attributes:
    inner = item.get("data")
    return {key: value for key, value in (inner if isinstance(inner, dict) else item).items() if isinstance(value, str)}
