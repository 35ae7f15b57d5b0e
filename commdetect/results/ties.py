"""How the members of each community are tied to it, and which of them lead it."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from commdetect.core.arrays import Array, offsets_of, ranked, ratio, stable_order
from commdetect.graph.network import Network
from commdetect.kernels.graph.inside import inside_ties
from commdetect.results.communities import Communities


class Ties:
    """`degrees` and `strengths` are those inside the community, for each of the grouping's `rows`."""

    def __init__(self, grouping: Communities, network: Network | None = None) -> None:
        self._grouping, self._network = grouping, (network := network or grouping.network)
        self.degrees, self.strengths, self._outside_strengths = inside_ties(
            network.adjacency, network.scaled_weights, grouping.rows.positions, grouping.offsets
        )

    def totals(self, values: Array) -> Array:
        """For each community, the sum of a value over its rows."""
        return np.bincount(self._grouping.rows.communities, values, len(self._grouping))

    @cached_property
    def edge_counts(self) -> Array:
        return self.totals(self.degrees).astype(np.int64) // 2

    def cut_edges(self) -> Array:
        return self.totals(self._grouping.network.degrees[self._grouping.rows.positions] - self.degrees).astype(
            np.int64
        )

    def conductances(self) -> Array:
        """The weight that leaves each community, over the smaller of its own and the rest's total strength.

        Negative edges do not count.
        """
        network, positions = self._network, self._grouping.rows.positions
        if network.is_signed:
            return Ties(self._grouping, network.without_negative_edges()).conductances()
        strengths, degrees = network.strengths[positions], network.degrees[positions]
        cuts, volumes = self.totals(self._outside_strengths), self.totals(strengths)
        # Counting edges tells where nothing is left, whatever the rounding of the weights.
        rests = np.where(self.totals(degrees) < 2 * network.edge_count, 2 * network.total_weight - volumes, 0)
        return ratio(cuts, np.minimum(volumes, rests))

    def leaders(self, most: int) -> Array:
        """For each community, the names of its members of highest (incoming) strength inside, joined by `; `."""
        grouping, network, strengths = self._grouping, self._network, self.strengths
        if network.directed:
            strengths = inside_ties(
                network.in_adjacency, network.scaled_weights, grouping.rows.positions, grouping.offsets
            )[1]
        order = ranked(strengths)[0]
        order = order[stable_order(grouping.rows.communities[order])]
        leading = order[np.arange(len(order)) - grouping.offsets[grouping.rows.communities] < most]
        return joined_names(
            grouping.network.display_names[grouping.rows.positions[leading]], grouping.sizes.clip(max=most)
        )


def joined_names(names: Array, counts: Array) -> Array:
    """One text for each `counts` of the `names`."""
    texts = list(map(str, names.tolist()))
    return np.array(["; ".join(texts[start:stop]) for start, stop in pairwise(offsets_of(counts).tolist())], object)
