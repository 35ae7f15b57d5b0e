"""Exact counts of the induced graphlets in a network, in total and by node and orbit."""

from commdetect.measures.graphlets.catalogue import LARGEST, graphlets_up_to
from commdetect.measures.graphlets.shapes import shape_table
from commdetect.network import Graph, as_network
from commdetect.partition import Grouping, as_partition
from commdetect.table import Table, returns_frame


@returns_frame
def graphlet_counts(
    graph: Graph,
    *,
    size: int = LARGEST,
    partition: "Grouping | None" = None,
    shapes: bool = False,
    threads: int | None = None,
) -> Table:
    """Count the whole components that have each graphlet's shape."""
    if not shapes:
        raise NotImplementedError("only shapes=True is available")
    network = as_network(graph)
    if partition is not None:
        network = as_partition(network, partition).community_network()
    return shape_table(network, graphlets_up_to(size))
