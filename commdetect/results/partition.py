"""A division of a network's nodes into communities."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, repeat
from math import nan
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from commdetect.core.arrays import Array, frozen, making_many_objects, stable_order
from commdetect.graph.network import Network
from commdetect.core.reporting import counted
from commdetect.core.table import Table, to_frame

if TYPE_CHECKING:
    import pandas as pd

Members = TypeVar("Members")


class CommunityWeights(NamedTuple):
    """For each community, the weight of the edges inside it and the sum of its nodes' strengths, both as scaled."""

    inside: Array
    strengths: Array

    def expected(self) -> Array:
        """The weight that would lie inside if the edges were wired at random."""
        total = self.strengths.sum()
        return self.strengths * (self.strengths / total) / 2 if total else self.strengths

    def modularity_shares(self, resolution: float = 1.0) -> Array:
        return (self.inside - resolution * self.expected()) / (self.strengths.sum() / 2 or nan)

    def modularity(self, resolution: float = 1.0) -> float:
        return float(self.modularity_shares(resolution).sum()) if self.strengths.any() else nan


@dataclass(frozen=True, eq=False, repr=False)
class Partition:
    """The communities that `method` found in `network`.

    `labels` gives each node's community. Any integers from 0 may be passed; they are renumbered so that the largest
    community comes first, and among equals the one with the first node.
    """

    network: Network
    labels: Array
    method: str = "given"
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", frozen(_renumbered(self.labels), np.int32))

    def __repr__(self) -> str:
        return f"<Partition by {self.method}: {self.summary()}>"

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.labels)

    @cached_property
    def inside_edges(self) -> Array:
        """Marks the edges whose ends share a community."""
        return self.labels.take(self.network.sources) == self.labels.take(self.network.targets)

    @cached_property
    def community_weights(self) -> CommunityWeights:
        network, count = self.network, len(self.sizes)
        inside = self.inside_edges if network.weights is None else self.inside_edges * network.scaled_weights
        return CommunityWeights(
            np.bincount(self.labels.take(network.sources), inside, count),
            np.bincount(self.labels, network.strengths, count),
        )

    @property
    def modularity(self) -> float:
        """Modularity at resolution 1, with the network's weights if it has any; NaN without edges."""
        return self.community_weights.modularity()

    @cached_property
    def communities(self) -> list[set[Hashable]]:
        return self._grouped(set)

    def members(self) -> list[list[Hashable]]:
        """Each community's nodes, in node order."""
        return self._grouped(list)

    def _grouped(self, collect: Callable[[Iterator[Hashable]], Members]) -> list[Members]:
        nodes = iter(self.network.nodes[stable_order(self.labels)].tolist())
        with making_many_objects():
            return list(map(collect, map(islice, repeat(nodes), self.sizes.tolist())))

    def community_network(self) -> Network:
        """All the nodes, and only the edges inside communities."""
        return self.network.keep_edges(self.inside_edges)

    def table(self) -> Table:
        order = stable_order(self.labels)
        return {"node": self.network.node_column(order), "community": self.labels[order]}

    def to_frame(self) -> "pd.DataFrame":
        """The `node,community` table that the commands print."""
        return to_frame(self.table())

    def summary(self, resolution: float | None = None) -> str:
        """The headline, which also gives the modularity at `resolution`, or at the one that the method used."""
        count = counted(len(self.sizes), "community", "communities")
        if not self.network.edge_count:
            return f"{count}, modularity undefined without edges"
        resolution = self.parameters.get("resolution", 1) if resolution is None else resolution
        # Adding 0.0 turns the -0.0 of a tiny rounding error into 0.0.
        usual, asked = (round(self.community_weights.modularity(value), 4) + 0.0 for value in (1, resolution))
        return f"{count}, modularity {usual:.4f}" + (f" ({asked:.4f} at resolution {resolution:g})" * (resolution != 1))


def _renumbered(labels: Array) -> Array:
    sizes = np.bincount(labels)
    firsts = np.full(len(sizes), len(labels))
    np.minimum.at(firsts, labels, np.arange(len(labels)))
    used = np.flatnonzero(sizes)
    numbers = np.empty(len(sizes), np.int32)
    numbers[used[np.argsort(firsts[used] - (sizes[used] << 32))]] = np.arange(len(used))
    return numbers[labels]
