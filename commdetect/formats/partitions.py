"""Read the communities that a file gives a network's nodes."""

import json
from collections.abc import Hashable

from commdetect.arrays import Array
from commdetect.formats.reading import Source, read_text, split_rows
from commdetect.network import Network
from commdetect.partition import Partition, memberships, partition_from


def read_memberships(source: Source, network: Network, groups: bool = False) -> tuple[list[Hashable], Array]:
    """The nodes that a file lists and the number of each one's group, unchecked."""
    text = read_text(source)
    if text.startswith("{"):
        return memberships(json.loads(text)["communities"])
    rows = split_rows(text)
    if groups or any(len(row) != 2 for row in rows):
        return memberships(rows)
    return memberships({node: group for node, group in rows if (node, group) != ("node", "community")})


def read_partition(source: Source, network: Network, groups: bool = False) -> Partition:
    """The partition of `network` in a file."""
    return partition_from(network, *read_memberships(source, network, groups), str(source))
