"""Draw a network from Python."""

from os import PathLike
from pathlib import Path
from typing import Unpack

import numpy as np

from commdetect.core.choices import PICTURE_FILES
from commdetect.core.errors import UsageError
from commdetect.formats.write.files import OutputFiles
from commdetect.graph.network import Network, refuse_lengths
from commdetect.inputs.graphs import Graph, Reading, as_network
from commdetect.inputs.groupings import Listed, as_grouping
from commdetect.methods.multilevel.leiden import leiden
from commdetect.pictures.by_type import picture_of
from commdetect.pictures.style import Picture
from commdetect.results.cover import Cover
from commdetect.results.partition import Partition


def draw(
    graph: Graph,
    partition: "Listed | None" = None,
    path: str | PathLike[str] | None = None,
    *,
    seed: int = 0,
    threads: int | None = None,
    **reading: Unpack[Reading],
) -> Picture:
    """A matplotlib figure of the network, coloured by a partition or a cover, or else by what Leiden finds.

    It is also saved if there is a `path`, which ends in .png, .svg or .pdf.
    """
    kind = Path(path or "").suffix.lower().removeprefix(".")
    if path is not None and kind not in PICTURE_FILES:
        raise UsageError(f"{path}: the name must end in one of .{', .'.join(PICTURE_FILES)}")
    network = as_network(graph, **reading)
    refuse_lengths(network, "draw")
    if partition is None:
        partition = leiden(network, seed=seed, threads=threads)
    elif not (
        isinstance(partition, Partition | Cover)
        and not any(reading.values())
        and _is_same_graph(partition.network, network)
    ):
        partition = as_grouping(network, partition)
    picture = picture_of(partition)
    if path is not None:
        with OutputFiles() as files, files.open(Path(path)) as stream:
            picture.write(stream, kind)
    return picture


def _is_same_graph(first: Network, second: Network) -> bool:
    """A partition that was found in this graph keeps its method, weights and scores."""
    return all(
        np.array_equal(getattr(first, name), getattr(second, name))
        for name in ("nodes", "sources", "targets", "directed")
    )
