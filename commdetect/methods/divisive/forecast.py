"""How much of a Girvan-Newman run is left, for its progress bar and for warning of a long one.

Removing an edge costs about its block's edges times its nodes. Edges inside a community mostly go only after that
community has come away, so in a long run a quick Leiden partition caps their cost at the community's size.
"""

import numpy as np

from commdetect.betweenness.decomposition import Decomposition
from commdetect.betweenness.edge_scores import Scoring
from commdetect.core.arrays import Array
from commdetect.core.parallel import thread_count
from commdetect.methods.multilevel.leiden import quick_labels
from commdetect.results.partition import Partition

_SECONDS_A_UNIT = 6e-11  # on one core
_SECONDS_WORTH_A_PARTITION = 20
_OVERHEAD_IN_NODES = 100
_NODES_A_SAMPLE = 12  # an exact update costs about as much as searching from a twelfth of the nodes


class Forecast:
    def __init__(self, decomposition: Decomposition, scoring: Scoring) -> None:
        network, threads = decomposition.network, thread_count(scoring.threads)
        self._most_nodes = _NODES_A_SAMPLE * scoring.roots
        self._caps = np.full(network.edge_count, np.inf)
        node_counts, edge_counts = decomposition.block_sizes()
        costs = np.empty(network.edge_count)
        costs[decomposition.blocks.edges] = np.repeat(self._cost(node_counts, edge_counts), edge_counts)
        pace = _SECONDS_A_UNIT / threads**0.5
        if costs.sum() * pace > _SECONDS_WORTH_A_PARTITION:
            groups = Partition(network, quick_labels(network, threads))
            homes = groups.labels[network.sources[groups.inside_edges]]
            self._caps[groups.inside_edges] = self._cost(groups.sizes[homes], np.bincount(homes)[homes])
        self.work = float(np.minimum(costs, self._caps).sum())
        self.seconds = self.work * pace

    def _cost(self, node_counts: Array, edge_counts: Array) -> Array:
        return edge_counts * (np.minimum(node_counts.astype(float), self._most_nodes) + _OVERHEAD_IN_NODES)

    def work_left(self, edges: Array, node_counts: Array, edge_counts: Array) -> float:
        """For the remaining `edges`, each with the size of its block."""
        return float(np.minimum(self._cost(node_counts, edge_counts), self._caps[edges]).sum())
