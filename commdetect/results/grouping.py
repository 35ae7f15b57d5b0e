"""From the many ways in which callers group nodes to a checked `Partition`."""

import os
from collections.abc import Hashable, Iterable, Mapping
from itertools import chain, compress, repeat
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import InputError, some_of
from commdetect.graph.network import Network
from commdetect.graph.node_order import in_node_order
from commdetect.results.partition import Partition
from commdetect.core.reporting import counted

if TYPE_CHECKING:
    import pandas as pd

Grouping: TypeAlias = "Partition | Mapping[Hashable, Hashable] | Iterable[Iterable[Hashable]] | pd.DataFrame"

_FORMS = "a Partition, a mapping from node to community, sets of nodes, or a DataFrame with node and community columns"


def as_partition(network: Network, grouping: Grouping) -> Partition:
    """What every public function does with its partition."""
    if isinstance(grouping, Partition):
        if grouping.network is network:
            return grouping
        if np.array_equal(grouping.network.nodes, network.nodes):
            return Partition(network, grouping.labels)
    return partition_from(network, *memberships(grouping))


def is_labelled(grouping: Any) -> bool:
    """Whether it is a pandas Series or DataFrame, told without importing pandas."""
    return hasattr(grouping, "iloc")


def memberships(grouping: Any) -> tuple[list[Hashable], Array]:
    """The nodes that a `Grouping` lists, and the number of the group that each is listed in."""
    if isinstance(grouping, Partition):
        return grouping.network.nodes.tolist(), grouping.labels
    if isinstance(grouping, str | os.PathLike):
        raise TypeError(f"expected {_FORMS}, not a file name; see read_partition")
    if is_labelled(grouping):
        return _from_pandas(grouping)
    if isinstance(grouping, Mapping):
        if set(map(type, grouping.values())).isdisjoint((set, list)):
            return _numbered(list(grouping), list(grouping.values()))
        grouping = grouping.values()
    groups = list(grouping)
    if not all(issubclass(kind, Iterable) for kind in set(map(type, groups))):
        raise TypeError(f"expected {_FORMS}; pair a row of labels with its nodes, as in dict(zip(nodes, labels))")
    groups = [group if hasattr(group, "__len__") else list(group) for group in groups]
    return list(chain.from_iterable(groups)), np.repeat(np.arange(len(groups)), list(map(len, groups)))


def _from_pandas(labelled: Any) -> tuple[list[Hashable], Array]:
    if labelled.ndim == 1:
        nodes, labels = labelled.index, labelled
    elif {"node", "community"} <= set(labelled):
        nodes, labels = labelled["node"], labelled["community"]
    else:
        raise TypeError(f"expected {_FORMS}, not the columns {some_of(list(labelled))}")
    known = labels.notna().to_numpy()
    return _numbered(nodes[known].tolist(), labels[known].tolist())


def _numbered(nodes: list[Hashable], labels: list[Hashable]) -> tuple[list[Hashable], Array]:
    """A node whose label is None or NaN is in no group."""
    distinct = (label for label in dict.fromkeys(labels) if label is not None and label == label)
    numbers = _looked_up({label: number for number, label in enumerate(distinct)}, labels)
    return list(compress(nodes, (numbers >= 0).tolist())), numbers[numbers >= 0]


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


def partition_from(network: Network, nodes: list[Hashable], groups: Array, source: str | None = None) -> Partition:
    """The partition that puts `nodes[i]` in `groups[i]`. Each node of the network must be listed exactly once."""
    positions = locate(network, nodes)
    listings = np.bincount(positions[positions >= 0], minlength=network.node_count)
    faults = {
        "not in the graph": [nodes[row] for row in np.flatnonzero(positions < 0)],
        "listed more than once": network.nodes[listings > 1].tolist(),
        "in the graph but in no community": network.nodes[listings == 0].tolist(),
    }
    if found := [f"{counted(len(bad), 'node')} {fault} ({some_of(bad)})" for fault, bad in faults.items() if bad]:
        raise InputError(f"{'; '.join(found)}. A partition must list each node of the graph once", source)
    labels = np.empty(network.node_count, np.int64)
    labels[positions] = groups
    return Partition(network, labels)
