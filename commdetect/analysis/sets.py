"""Groups of nodes as a sparse matrix, in which their overlaps are one product."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from commdetect.core.arrays import Array
from commdetect.results.communities import Communities
from commdetect.results.grouping import Memberships


def incidence(grouping: Communities) -> csr_array:
    """A row of 0 and 1 for each community, with a column for each node."""
    positions = grouping.rows.positions
    return csr_array(
        (np.ones(len(positions), np.int32), positions, grouping.offsets), (len(grouping), grouping.network.node_count)
    )


class Sets(NamedTuple):
    """A row of 0 and 1 for each group, with a column for each node, and each group's name."""

    members: csr_array
    names: Array

    @property
    def sizes(self) -> Array:
        return np.diff(self.members.indptr).astype(np.int64)

    @classmethod
    def of(cls, listed: Memberships, columns: Array, width: int) -> "Sets":
        """`columns` has one for each listing, or -1 to leave it out."""
        names = range(listed.groups.max(initial=-1) + 1) if listed.names is None else listed.names
        kept = columns >= 0
        cells = listed.groups[kept], columns[kept]
        members = csr_array((np.ones(len(cells[0]), bool), cells), (len(names), width)).astype(np.int32)
        return cls(members, np.fromiter(names, object, len(names)))

    def where(self, kept: Array) -> "Sets":
        return Sets(self.members[kept], self.names[kept])

    def distinct(self) -> "Sets":
        rows = np.split(self.members.indices, self.members.indptr[1:-1])
        return self.where(np.array(list({row.tobytes(): at for at, row in enumerate(rows)}.values())))
