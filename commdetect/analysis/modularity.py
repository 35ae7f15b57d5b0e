"""How much more of a network lies inside its communities than chance would put there."""

from math import isfinite

import numpy as np

from commdetect.core.arrays import ratio
from commdetect.core.errors import UsageError
from commdetect.core.table import Table, single_row
from commdetect.graph.network import Column, Graph, as_network, refuse_lengths
from commdetect.results.grouping import Grouping, as_partition
from commdetect.results.partition import Partition


def modularity(
    graph: Graph,
    partition: Grouping,
    *,
    resolution: float = 1.0,
    weight: Column | None = None,
    length: Column | None = None,
) -> float:
    """The modularity of a `Partition`, of a mapping from node to community, or of sets of nodes. NaN without edges."""
    check_resolution(resolution)
    network = as_network(graph, weight, length)
    refuse_lengths(network, "modularity")
    return as_partition(network, partition).community_weights.modularity(float(resolution))


def check_resolution(resolution: float) -> None:
    if not (isfinite(resolution) and resolution >= 0):
        raise UsageError(f"--resolution must be a finite number of 0 or more, not {resolution}")


def modularity_row(partition: Partition, resolution: float) -> Table:
    weights = partition.community_weights
    return single_row(
        communities=len(partition.sizes),
        modularity=modularity(partition.network, partition, resolution=resolution),
        coverage=ratio(weights.inside.sum(), weights.strengths.sum() / 2).clip(max=1),
    )


def community_shares(partition: Partition, resolution: float) -> Table:
    """Each community's term of the modularity. In a weighted network, an edge counts as its weight."""
    network, weights = partition.network, partition.community_weights
    return {
        "community": np.arange(len(partition.sizes)),
        "nodes": partition.sizes,
        "edges": weights.inside.astype(np.int64) if network.weights is None else network.unscaled(weights.inside),
        "expected_edges": network.unscaled(weights.expected()),
        "modularity": weights.modularity_shares(resolution),
    }
