"""Join tables of attributes to a network's nodes, and keep only some of its communities."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from commdetect.core.errors import InputError, some_of
from commdetect.core.reporting import counted, log
from commdetect.formats.read.groupings.columns import is_node_title
from commdetect.formats.read.groupings.files import as_nodes, read_memberships
from commdetect.formats.read.node_tables import read_node_table
from commdetect.formats.read.source import load
from commdetect.graph.attributes import Attribute, Attributes, Owned, of_mappings
from commdetect.graph.network import Network
from commdetect.results.grouping import Memberships, memberships
from commdetect.results.shared_names import Side, positions_among


def with_node_table(network: Network, table: Any, strip_ids: bool) -> Network:
    """`table` is a path, a DataFrame or a Series, or a mapping from each node to a mapping of its attributes."""
    nodes, source = network.nodes.tolist(), "the table of nodes"
    notes: list[str] = []
    if isinstance(table, str | os.PathLike):
        loaded = load(table)
        texts, attributes = read_node_table(loaded, set(map(str, nodes)))
        names, source, notes = as_nodes(texts, nodes), loaded.name, loaded.notes
    elif hasattr(table, "iloc"):
        names, attributes = _from_pandas(table.to_frame() if table.ndim == 1 else table, network)
    elif isinstance(table, Mapping) and all(isinstance(each, Mapping) for each in table.values()):
        names, attributes = list(table), of_mappings(list(table.values()))
    else:
        raise TypeError("nodes= takes a path, a DataFrame, a Series, or a mapping like {node: {'team': 'x'}}")
    if not attributes or not len(names):
        raise InputError("has no attributes; it needs a column of nodes, and others beside it", source)
    positions = positions_among(Side(nodes, "the graph"), Side(names, source), strip_ids)
    _refuse_disagreement(network, positions, attributes, source)
    rows = np.flatnonzero(positions >= 0)
    matched = len(np.unique(positions[rows]))
    notes.insert(0, f"{some_of(list(attributes))} for {matched:,} of {counted(len(nodes), 'node')}")
    log.info(f"{source}: {'; '.join(notes)}")
    owned = Owned(nodes, [positions[rows]], partial(dict, {title: each.at(rows) for title, each in attributes.items()}))
    return network.annotated(nodes=(*network.annotations.nodes, owned))


def _from_pandas(frame: Any, network: Network) -> tuple[list[Hashable], Attributes]:
    """The nodes are the index, unless that only counts the rows and a column names nodes."""
    columns = {str(title): each.astype(object).where(each.notna(), None).tolist() for title, each in frame.items()}

    def matches(names: Iterable[Any]) -> int:
        return len({name for name in names if isinstance(name, Hashable) and name in network.positions})

    names, most = frame.index.tolist(), matches(frame.index)
    if frame.index.name is None and frame.index.dtype.kind == "i":
        titled = [title for title in columns if is_node_title(title) and matches(columns[title])]
        key = max(titled or columns, key=lambda title: matches(columns[title]), default=None)
        if key is not None and (titled or matches(columns[key]) >= max(most, 1)):
            names = columns.pop(key)
    return names, {title: Attribute.of_values(values) for title, values in columns.items()}


def _refuse_disagreement(network: Network, positions: Any, attributes: Attributes, source: str) -> None:
    order = positions.argsort(kind="stable")
    repeats = np.flatnonzero((np.diff(positions[order]) == 0) & (positions[order][1:] >= 0))
    for title, (_, values) in attributes.items():
        for row in repeats[values[order[repeats]] != values[order[repeats + 1]]][:1]:
            node, (first, second) = network.nodes[positions[order[row]]], values[order[row : row + 2]]
            raise InputError(f"{node!r} has two rows, with {title} {first!r} and {second!r}; keep one", source)


def keeping_only(network: Network, listed: Memberships, wanted: Sequence[Any]) -> Network:
    """The network among the members of some groups, which go by their own names or else by their numbers."""
    names = list(map(str, listed.names or range(listed.groups.max(initial=-1) + 1)))
    source, wanted = listed.source or "the grouping", list(map(str, wanted))
    if ",".join(wanted) in names:  # a name with commas in it
        wanted = [",".join(wanted)]
    wanted = [name if name in names else name.strip() for name in wanted]
    if missing := [name for name in wanted if name not in names]:
        raise InputError(f"has no community {missing[0]!r} for --only, but {some_of(names, 12)}", source)
    positions = positions_among(Side(network.nodes.tolist(), "the graph"), Side(listed.nodes, source), strip_ids=False)
    kept = np.zeros(network.node_count + 1, bool)  # the last is for nodes that are not in the graph
    kept[positions[np.isin(np.array(names, object), wanted)[listed.groups]]] = True
    if not (kept := kept[:-1]).any():
        raise InputError(f"no node of {some_of(wanted)} is in the graph; check --only", source)
    part = network.keep_nodes(kept)
    log.info(
        f"{source}: kept {counted(part.node_count, 'node')} and {counted(part.edge_count, 'edge')} of {some_of(wanted)}"
    )
    return part.annotated(left_out=network.annotations.left_out.union(network.nodes[~kept].tolist()))


def as_memberships(grouping: Any, network: Network | None) -> Memberships:
    """What a grouping lists, or the file of that name."""
    return read_memberships(grouping, network) if isinstance(grouping, str | os.PathLike) else memberships(grouping)
