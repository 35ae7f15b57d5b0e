"""Groupings that a caller names by their file."""

from commdetect.formats.read.groupings.files import read_memberships as read_memberships
from commdetect.formats.read.source import PathName
from commdetect.graph.builder import Column
from commdetect.inputs.graphs import Graph, as_network
from commdetect.results.grouping import partition_from
from commdetect.results.partition import Partition


def read_partition(
    source: PathName, network: Graph, groups: bool = False, *, community_column: Column | None = None
) -> Partition:
    """The partition of a graph that a file gives, or standard input for `-`.

    The file is a table of nodes and communities, our JSON, a graph with a `community` on each node, Pajek's or
    Infomap's result, or has one community on each line, which `groups` insists on. It must list every node once.
    """
    network = as_network(network)
    return partition_from(network, read_memberships(source, network, groups=groups, community_column=community_column))
