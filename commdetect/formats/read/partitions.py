"""Read the communities that a file gives a network's nodes."""

from typing import Any

import numpy as np

from commdetect.core.choices import InputFormat
from commdetect.core.errors import some_of
from commdetect.core.reporting import log
from commdetect.formats.names import appearance
from commdetect.formats.read.detection import recognised
from commdetect.formats.read.graphs.json_graphs import parse_json
from commdetect.formats.read.graphs.labelled import LabelledGraph
from commdetect.formats.read.networks import LABELLED_PARSERS
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import PathName, Source, load
from commdetect.formats.read.tables.groupings import Memberships, community_column, node_column, read_grouping
from commdetect.graph.network import Network
from commdetect.results.grouping import memberships


def read_memberships(source: PathName, network: Network, groups: bool = False) -> Memberships:
    """The nodes that a file lists and the number of each one's group. Nodes may be unknown, repeated or left out."""
    return memberships_in(load(source), network, groups)


def memberships_in(source: Source, network: Network, groups: bool) -> Memberships:
    nodes = network.nodes.tolist()
    is_text = set(map(type, nodes)) == {str}
    known: dict[Any, Any] = network.positions if is_text else {str(node): place for place, node in enumerate(nodes)}
    source, format, settings = recognised(source, Settings())
    if format not in LABELLED_PARSERS:
        names, numbers = read_grouping(source, settings, known, groups)
    elif format == InputFormat.JSON:
        names, numbers = _from_json(source)
    else:
        names, numbers = _from_graph(LABELLED_PARSERS[format](source), known)
    if not names:
        raise source.error("lists no nodes; a partition has a node and its community on each row")
    if source.notes:
        log.info(f"{source.name}: {'; '.join(source.notes)}")
    if is_text and "".join(map(str, names)).isascii():
        return names, numbers
    # Each name becomes the node that it spells, or else the one that it looks like.
    places = {appearance(name): place for name, place in known.items()} | known
    found = [places.get(name, places.get(appearance(str(name)))) for name in names]
    return [name if place is None else nodes[place] for name, place in zip(names, found, strict=True)], numbers


def _from_json(source: Source) -> Memberships:
    """Lists of names, alone or under `communities`; a mapping from node to community; or rows of both."""
    grouping = parse_json(source)
    if isinstance(grouping, dict) and isinstance(grouping.get("communities"), list | dict):
        grouping = grouping["communities"]
    items = list(grouping.values()) if isinstance(grouping, dict) else grouping
    if isinstance(grouping, dict) and _all_are(items, str):
        return memberships(grouping)
    if _all_are(items, list) and all(_all_are(group, str) for group in items):
        return memberships(items)
    if _all_are(items, dict) and items:
        titles = list(items[0])
        node, community = node_column(titles), community_column(titles)
        if node is not None and community is not None:
            names, labels = ([item.get(titles[column]) for item in items] for column in (node, community))
            if _all_are(names + labels, str):
                return names, np.unique(labels, return_inverse=True)[1]
    raise source.error('holds no partition; give lists of names, as in {"communities": [["a", "b"], ["c"]]}')


def _all_are(items: object, kind: type) -> bool:
    return isinstance(items, list) and set(map(type, items)) <= {kind}


def _from_graph(graph: LabelledGraph, known: dict[str, int]) -> Memberships:
    titles = graph.node_titles()
    if (column := community_column(titles)) is None:
        found = f"only {some_of(titles)}" if titles else "no attributes"
        raise graph.source.error(f"its nodes have {found}; a partition needs one named `community`")
    names = max(graph.names(), list(graph.nodes), key=lambda names: sum(map(known.__contains__, names)))
    labels = graph.node_attribute(titles[column])
    return memberships({name: label.strip() for name, label in zip(names, labels, strict=True) if label.strip()})
