"""A partition that was made by removing the edges above a threshold."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from commdetect.core.arrays import Array, ranked
from commdetect.core.table import Table
from commdetect.graph.network import Network
from commdetect.results.partition import Partition


class Cut(NamedTuple):
    """The state after some rounds. An edge's score is that of the last round that it took part in."""

    rounds: int
    threshold: float
    scores: Array
    removed: Array


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ThresholdPartition(Partition):
    """Its `edges` are each edge's score, divided by its weight if it has one, and whether it was removed."""

    cut: Cut

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "details", {"edges": partial(_edges_table, self.network, self.cut)})


def _edges_table(network: Network, cut: Cut) -> Table:
    rows = ranked(cut.scores)[0]
    return network.edge_columns(rows) | {"score": cut.scores[rows], "removed": cut.removed[rows]}
