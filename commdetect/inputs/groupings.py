"""Groupings that a caller names by their file."""

from commdetect.formats.read.partitions import memberships_in
from commdetect.formats.read.source import PathName, load
from commdetect.inputs.graphs import Graph, as_network
from commdetect.results.grouping import partition_from
from commdetect.results.partition import Partition


def read_partition(source: PathName, network: Graph, groups: bool = False) -> Partition:
    """The partition of a graph that a file gives, or standard input for `-`.

    The file is a table of nodes and communities, our JSON, a graph with a `community` on each node, or has one
    community on each line, which `groups` insists on. It must list every node once.
    """
    network, loaded = as_network(network), load(source)
    return partition_from(network, *memberships_in(loaded, network, groups), loaded.name)
