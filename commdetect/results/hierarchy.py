"""Partitions nested in each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from commdetect.core.arrays import Array, offsets_of
from commdetect.core.reporting import counted, log
from commdetect.core.table import Table, to_frame
from commdetect.results.partition import Partition

if TYPE_CHECKING:
    import pandas as pd


class Tree(NamedTuple):
    """Vertex i is the node `leaves[i]`, or beyond those a group. The root is last, and its parent means nothing.

    A parent's children come in the order of `children`, which lists every vertex but the root.
    """

    leaves: Array
    children: Array
    parents: Array
    heights: Array


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy:
    """`levels` runs from the coarsest partition to the finest. Each community lies within one of the level before."""

    levels: Sequence[Partition]
    codelength: float | None = None
    """In bits, if the levels minimise the multilevel map equation."""

    def __repr__(self) -> str:
        return f"<Hierarchy of {self.summary()}>"

    def summary(self) -> str:
        counts = ", ".join(f"{len(level):,}" for level in self.levels)
        bits = "" if self.codelength is None else f", codelength {self.codelength:.4f} bits"
        return f"{counted(len(self.levels), 'level')}, with {counts} communities{bits}"

    def order(self) -> Array:
        """The nodes, so that those of any community are together."""
        return np.lexsort([level.labels for level in self.levels[::-1]])

    def table(self) -> Table:
        order = self.order()
        columns = {f"level_{depth}": level.labels[order] for depth, level in enumerate(self.levels)}
        return {"node": self.levels[0].network.node_column(order), **columns}

    def to_frame(self) -> "pd.DataFrame":
        """The `node,level_0,level_1,...` table that the commands write."""
        return to_frame(self.table())

    def tree(self) -> Tree:
        """A group for each community of each level, one step above the next level's."""
        nodes = self.levels[0].network.nodes
        tiers = [np.arange(len(nodes)), *(level.labels for level in self.levels[::-1]), np.zeros(len(nodes), int)]
        counts = [len(nodes), *map(len, self.levels[::-1]), 1]
        starts = offsets_of(np.array(counts))
        parents = np.zeros(starts[-1], np.int64)
        for height in range(len(tiers) - 1):
            parents[starts[height] + tiers[height]] = starts[height + 1] + tiers[height + 1]
        return Tree(nodes, np.arange(starts[-1] - 1), parents, np.repeat(np.arange(len(counts)), counts))


def reported_hierarchy(levels: list[Partition], codelength: float | None = None) -> Hierarchy:
    """There is always a second level, so that a script can rely on its column."""
    hierarchy = Hierarchy(levels if len(levels) > 1 else levels * 2, codelength)
    log.info(f"hierarchy: {hierarchy.summary()}" + "; no community was divided" * (len(levels) == 1))
    return hierarchy
