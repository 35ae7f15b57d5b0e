"""How much more of a network lies inside its communities than chance would put there."""

from typing import Unpack

import numpy as np

from commdetect.core.table import Table, single_row
from commdetect.graph.network import refuse_lengths
from commdetect.inputs.graphs import Graph, Reading, as_network
from commdetect.results.grouping import Grouping, as_partition
from commdetect.results.objectives import Modularity, check_resolution
from commdetect.results.partition import Partition


def modularity(
    graph: Graph,
    partition: Grouping,
    *,
    resolution: float = 1.0,
    **reading: Unpack[Reading],
) -> float:
    """The modularity of a `Partition`, of a mapping from node to community, or of sets of nodes. NaN without edges."""
    check_resolution(resolution)
    network = as_network(graph, **reading)
    refuse_lengths(network, "modularity")
    return as_partition(network, partition).score(Modularity(network, resolution))


def modularity_row(partition: Partition, resolution: float) -> Table:
    return single_row(
        communities=len(partition.sizes),
        modularity=modularity(partition.network, partition, resolution=resolution),
        coverage=partition.coverage,
    )


def community_shares(partition: Partition, resolution: float) -> Table:
    """Each community's term of the modularity. In a weighted network, an edge counts as its weight."""
    network, objective = partition.network, Modularity(partition.network, resolution)
    inside, expected = partition.inside_weights, partition.expected_weights(objective)
    return {
        "community": np.arange(len(partition.sizes)),
        "nodes": partition.sizes,
        "edges": inside.astype(np.int64) if network.weights is None else network.unscaled(inside),
        "expected_edges": network.unscaled(expected),
        "modularity": objective.value(inside, expected),
        **partition.label_column(),
    }
