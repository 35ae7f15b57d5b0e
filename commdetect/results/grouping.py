"""From the many ways in which callers group nodes to a checked `Partition` or `Cover`."""

import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, compress, repeat
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import InputError, some_of
from commdetect.core.reporting import counted, log
from commdetect.graph.network import Network
from commdetect.graph.node_order import in_node_order
from commdetect.results.communities import Communities
from commdetect.results.cover import Cover
from commdetect.results.partition import Partition
from commdetect.results.shared_names import Side, positions_among

if TYPE_CHECKING:
    import pandas as pd

Grouping: TypeAlias = "Partition | Cover | Mapping[Hashable, Hashable] | Iterable[Iterable[Hashable]] | pd.DataFrame"

_FORMS = "a Partition, a mapping from node to community, sets of nodes, or a DataFrame with node and community columns"


@dataclass(frozen=True, eq=False)
class Memberships:
    """A grouping as it was listed, unchecked: `nodes[i]` is in group `groups[i]`, and may be in others too."""

    nodes: list[Any]
    groups: Array
    names: list[Any] | None = None
    """What the file or mapping calls each group, by its number. A group that it names may have no members."""
    support: Array | None = None
    """How firmly each group holds together, by its number; NaN where that is not given."""
    method: str = "given"
    parameters: Mapping[str, Any] = field(default_factory=dict)
    source: str | None = None
    descriptions: list[str] | None = None
    """What a GMT file says of each group, by its number."""


def as_partition(network: Network, grouping: Grouping) -> Partition:
    """What every public function does with its partition."""
    if isinstance(grouping, Partition):
        if grouping.network is network:
            return grouping
        if np.array_equal(grouping.network.nodes, network.nodes):
            return Partition(network, grouping.labels, grouping.method, grouping.parameters, names=grouping.names)
    return partition_from(network, memberships(grouping))


def is_labelled(grouping: Any) -> bool:
    """Whether it is a pandas Series or DataFrame, told without importing pandas."""
    return hasattr(grouping, "iloc")


def memberships(grouping: Any) -> Memberships:
    """What a `Grouping` lists."""
    if isinstance(grouping, Memberships):
        return grouping
    if isinstance(grouping, Communities):
        (positions, labels), support = grouping.rows, getattr(grouping, "support", None)
        nodes, names = grouping.network.nodes[positions].tolist(), list(grouping.names or ())
        return Memberships(nodes, labels, names or None, support, grouping.method, grouping.parameters)
    if isinstance(grouping, str | os.PathLike):
        raise TypeError(f"expected {_FORMS}, not a file name; see read_partition")
    if is_labelled(grouping):
        return _from_pandas(grouping)
    own_names = None
    if isinstance(grouping, Mapping):
        if set(map(type, grouping.values())).isdisjoint((set, list)):
            return _numbered(list(grouping), list(grouping.values()))
        own_names, grouping = list(grouping), grouping.values()
    groups = list(grouping)
    if not all(issubclass(kind, Iterable) for kind in set(map(type, groups))):
        raise TypeError(f"expected {_FORMS}; pair a row of labels with its nodes, as in dict(zip(nodes, labels))")
    groups = [group if hasattr(group, "__len__") else list(group) for group in groups]
    numbers = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    return Memberships(list(chain.from_iterable(groups)), numbers, own_names)


def _from_pandas(labelled: Any) -> Memberships:
    if labelled.ndim == 1:
        labelled = labelled.dropna()
        return _numbered(labelled.index.tolist(), labelled.tolist())
    if not {"node", "community"} <= set(labelled):
        raise TypeError(f"expected {_FORMS}, not the columns {some_of(list(labelled))}")
    rows = labelled.dropna(subset="community")
    found = _numbered(rows["node"].tolist(), rows["community"].tolist())
    if "support" not in rows:
        return found
    return replace(found, support=rows.drop_duplicates("community")["support"].to_numpy(float))


def _numbered(nodes: list[Hashable], labels: list[Hashable]) -> Memberships:
    """A node whose label is None or NaN is in no group."""
    names = [label for label in dict.fromkeys(labels) if label is not None and label == label]
    numbers = _looked_up({label: number for number, label in enumerate(names)}, labels)
    return Memberships(list(compress(nodes, (numbers >= 0).tolist())), numbers[numbers >= 0], names)


def locate(network: Network, nodes: list[Hashable]) -> Array:
    """The position of each node in the network, or -1."""
    # A partition file lists just the graph's names, and sorting those is three times quicker than looking them up.
    if len(nodes) == network.node_count and set(map(type, nodes)) == {str}:
        ordered, positions = in_node_order(nodes)
        if np.array_equal(ordered, network.nodes):
            return positions.astype(np.int64)
    return _looked_up(network.positions, nodes)


def _looked_up(numbers: dict[Hashable, int], keys: list[Hashable]) -> Array:
    return np.fromiter(map(numbers.get, keys, repeat(-1)), np.int64, len(keys))


def within(network: Network, listed: Memberships) -> Memberships:
    """Without the nodes that `--only` took away. The groups that remain keep their numbers, as their names."""
    if not (left_out := network.annotations.left_out):
        return listed
    kept = [node not in left_out for node in listed.nodes]
    names = listed.names or list(range(listed.groups.max(initial=-1) + 1))
    return replace(listed, nodes=list(compress(listed.nodes, kept)), groups=listed.groups[kept], names=names)


def partition_from(network: Network, listed: Memberships) -> Partition:
    """The partition that a grouping gives a network, each of whose nodes it must list exactly once."""
    listed = within(network, listed)
    nodes, positions = listed.nodes, locate(network, listed.nodes)
    listings = np.bincount(positions[positions >= 0], minlength=network.node_count)
    labels = np.empty(network.node_count + 1, np.int64)  # the last is for nodes that are not in the graph
    labels[positions] = listed.groups
    if (is_shared := (labels[positions] != listed.groups) & (positions >= 0)).any():
        shared = network.nodes[np.unique(positions[is_shared])].tolist()
        raise InputError(
            f"this grouping is a cover, with {counted(len(shared), 'node')} listed more than once ({some_of(shared)}) "
            "and in different communities; a partition is needed here, with each node in one",
            listed.source,
        )
    if listed.support is not None and not listings.all():
        raise InputError("this grouping is a cover, which leaves nodes out; a partition is needed here", listed.source)
    faults = {
        "not in the graph": [nodes[row] for row in np.flatnonzero(positions < 0)],
        "listed more than once": network.nodes[listings > 1].tolist(),
        "in the graph but in no community": network.nodes[listings == 0].tolist(),
    }
    if found := [f"{counted(len(bad), 'node')} {fault} ({some_of(bad)})" for fault, bad in faults.items() if bad]:
        raise InputError(f"{'; '.join(found)}. A partition must list each node of the graph once", listed.source)
    return Partition(network, labels[:-1], listed.method, listed.parameters, names=listed.names)


def partition_or_cover(network: Network, listed: Memberships) -> Partition | Cover:
    """For what can use either. Groups that overlap, have a support or leave nodes out are a cover.

    A cover may name nodes beyond the graph, as a catalogue does. Any other grouping that does belongs to another graph.
    """
    listed = within(network, listed)
    positions = locate(network, listed.nodes)
    known = positions >= 0
    is_cover = (
        listed.support is not None or len(set(listed.nodes)) < len(listed.nodes) or ".gmt" in (listed.source or "")
    )
    is_exact = known.all() and (np.bincount(positions, minlength=network.node_count) == 1).all()
    if (is_exact and listed.support is None) or not (is_cover or known.all()):
        return partition_from(network, listed)
    source = listed.source or "the grouping"
    if not known.all():
        positions_among(Side(network.nodes.tolist(), "the graph"), Side(listed.nodes, source), strip_ids=False)
        unknown = list(dict.fromkeys(compress(listed.nodes, (~known).tolist())))
        log.info(f"{source}: left out {counted(len(unknown), 'node')} not in the graph ({some_of(unknown, 3)})")
    elif not is_cover:
        log.warning(f"warning: {source} lists only {len(positions):,} of {counted(network.node_count, 'node')}")
    rows = positions[known], listed.groups[known]
    return Cover(network, *rows, listed.support, listed.method, listed.parameters, names=listed.names)


def spelled_as(network: Network, listed: Memberships) -> Memberships:
    """The grouping with the network's own name for each node that matches once ids are stripped."""
    nodes = network.all_names()
    found = positions_among(
        Side(nodes, "the graph"), Side(listed.nodes, listed.source or "the grouping"), strip_ids=True
    )
    return replace(
        listed, nodes=[name if at < 0 else nodes[at] for name, at in zip(listed.nodes, found.tolist(), strict=True)]
    )
