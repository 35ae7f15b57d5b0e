"""Groupings in JSON, and on the nodes of a graph file."""

import json
from dataclasses import replace
from typing import Any

from commdetect.core.errors import some_of
from commdetect.formats.cells import Cells
from commdetect.formats.read.graphs.json_graphs import parse_json, parse_json_graph
from commdetect.formats.read.graphs.labelled import LabelledGraph
from commdetect.formats.read.groupings.columns import Request, community_columns, from_columns
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.results.grouping import Memberships, memberships


def from_json(source: Source, request: Request) -> Memberships:
    """Lists of names, alone or under `communities`; a mapping from node to community; rows of both; or a graph."""
    document = grouping = parse_json(source)
    if isinstance(document, dict) and isinstance(document.get("communities"), list | dict):
        grouping = document["communities"]
    items = list(grouping.values()) if isinstance(grouping, dict) else grouping
    is_mapping = isinstance(grouping, dict) and all(item is None or isinstance(item, str) for item in items)
    if is_mapping or (_all_are(items, list) and all(_all_are(group, str) for group in items)):
        if request.column is not None:
            raise source.error("has no columns, and so no use for --community-column; drop the option")
        found = memberships(grouping)
        return found if grouping is document else _with_record(found, document, len(items), source)
    if records := record_columns(grouping):
        return from_columns(*records, request, source)
    if isinstance(document, dict) and document.keys().isdisjoint(("nodes", "elements", "network")):
        raise source.error('holds no partition; give lists of names, as in {"communities": [["a", "b"], ["c"]]}')
    return from_graph(parse_json_graph(source, Settings()), request)


def record_columns(items: Any) -> tuple[list[str], list[Cells]] | None:
    """The titles and cells of a JSON list with an object for each row, if it is one."""
    if not (_all_are(items, dict) and items and "CXVersion" not in items[0]):
        return None
    titles = list(dict.fromkeys(title for item in items for title in item))

    def text(value: object) -> str:
        return value if isinstance(value, str) else str(value).lower() if isinstance(value, bool) else ""

    return titles, [Cells.of([text(item.get(title)) for item in items]) for title in titles]


def _all_are(items: object, kind: type) -> bool:
    return isinstance(items, list) and set(map(type, items)) <= {kind}


def _with_record(found: Memberships, document: dict[str, Any], group_count: int, source: Source) -> Memberships:
    """Add what our own JSON records beside the communities."""
    if (support := document.get("support")) is not None:
        if not _all_are(support, str) or len(support) != group_count:
            raise source.error("its `support` does not match its `communities`; give a number for each, or none")
        found = replace(found, support=Cells.of(support).numbers())
    if isinstance(document.get("method"), str) and isinstance(document.get("parameters"), dict):
        # Here numbers are wanted as numbers.
        found = replace(found, method=document["method"], parameters=json.loads(source.data)["parameters"])
    return found


def from_graph(graph: LabelledGraph, request: Request) -> Memberships:
    titles = list(graph.nodes.attributes)
    if request.column is None:
        # Our own result stands beside whatever attributes the input had.
        own = [title for title in titles if title in ("community", "communities")]
        if len(own) == 1:
            request = replace(request, column=own[0])
        elif not community_columns(titles):
            found = f"only {some_of(titles)}" if titles else "no attributes"
            raise graph.source.error(f"its nodes have {found}; name one `community`, or give --community-column")
    names = max(graph.names(graph.ids()), graph.ids(), key=request.count_known)
    columns = [Cells.of(names), *(Cells.of(list(map(str.strip, graph.nodes.texts(title)))) for title in titles)]
    return from_columns(["node", *titles], columns, request, graph.source, node=0)
