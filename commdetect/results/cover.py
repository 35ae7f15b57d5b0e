"""Communities that may overlap, and need not hold every node."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from commdetect.core.arrays import Array, frozen, offsets_of
from commdetect.core.errors import InputError
from commdetect.core.reporting import counted
from commdetect.core.table import Table
from commdetect.graph.network import Network
from commdetect.graph.rules import indices
from commdetect.results.communities import Communities, Rows


@dataclass(frozen=True, eq=False, repr=False)
class Cover(Communities):
    """The node at `positions[i]` is in the community `labels[i]`.

    `support`, from 0 to 1, is how firmly each community holds together; it and `names` go by the labels passed. The
    communities are renumbered so that the largest comes first, and among equals the one with the earlier nodes.
    """

    network: Network
    positions: Array
    labels: Array
    support: Array | None = None
    method: str = "given"
    parameters: Mapping[str, Any] = field(default_factory=dict)
    details: Mapping[str, Callable[[], Any]] = field(default_factory=dict, kw_only=True)
    names: Sequence[Any] | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        positions, labels = (
            indices(self.positions, "positions", self.network.node_count),
            indices(self.labels, "labels"),
        )
        if len(positions) != len(labels):
            raise InputError(f"there are {len(labels):,} labels for {counted(len(positions), 'position')}")
        if any(each is not None and len(each) <= labels.max(initial=-1) for each in (self.support, self.names)):
            raise InputError("support and names need an entry for each label")
        used, labels = np.unique(labels, return_inverse=True)
        rows = np.unique(labels << 32 | positions)
        order = _largest_first(rows & 0xFFFFFFFF, np.bincount(rows >> 32))
        rows = np.sort(np.argsort(order)[rows >> 32] << 32 | rows & 0xFFFFFFFF)
        object.__setattr__(self, "positions", frozen(rows & 0xFFFFFFFF, np.int64))
        object.__setattr__(self, "labels", frozen(rows >> 32, np.int32))
        if self.support is not None:
            object.__setattr__(self, "support", frozen(np.asarray(self.support, float)[used[order]], float))
        self._keep_names(used[order])

    @cached_property
    def rows(self) -> Rows:
        return Rows(self.positions, self.labels)

    @cached_property
    def community_counts(self) -> Array:
        """For each node, how many communities it is in."""
        return np.bincount(self.positions, minlength=self.network.node_count)

    @cached_property
    def membership(self) -> dict[Hashable, list[int]]:
        """Each node's communities, of which there may be none."""
        found: dict[Hashable, list[int]] = {node: [] for node in self.network.nodes.tolist()}
        for node, community in zip(self.network.nodes[self.positions].tolist(), self.labels.tolist(), strict=True):
            found[node].append(community)
        return found

    def table(self) -> Table:
        return super().table() | ({} if self.support is None else {"support": self.support[self.labels]})

    def summary(self) -> str:
        counts, communities = self.community_counts, counted(len(self), "community", "communities")
        covered = f"{np.count_nonzero(counts):,} of {counted(len(counts), 'node')}"
        return f"{communities} with {covered}; {np.count_nonzero(counts > 1):,} in more than one"


def _largest_first(positions: Array, sizes: Array) -> Array:
    """The order of the groups whose sorted nodes follow each other in `positions`."""
    spelled = positions.astype(">u4").tobytes()  # which compares as the numbers do
    keys = [(start - stop, spelled[start:stop]) for start, stop in pairwise((4 * offsets_of(sizes)).tolist())]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)
