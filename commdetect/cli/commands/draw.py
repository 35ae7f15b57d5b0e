"""The command that draws a network."""

from typing import Annotated

from typer import Argument

import commdetect
from commdetect.cli.command import ONE_GRAPH, command
from commdetect.cli.job import Job
from commdetect.cli.options import Reads
from commdetect.core.choices import PICTURE_FILES
from commdetect.core.errors import UsageError
from commdetect.core.reporting import log


@command(example="network.tsv communities.csv -o figure.svg", outputs=PICTURE_FILES, graph=ONE_GRAPH)
def draw(
    job: Job,
    partition: Annotated[
        str | None,
        Argument(metavar="[PARTITION]", help="A partition or cover, or - for standard input. By default, Leiden's."),
        Reads(),
    ] = None,
) -> None:
    """Draw a network coloured by community, to the .png, .svg or .pdf file that -o names."""
    options = job.options
    if options.output is None or options.format:
        raise UsageError("draw writes a picture: give -o FILE, ending in .png, .svg or .pdf, and no --format")

    from commdetect.graph.network import refuse_lengths
    from commdetect.results.grouping import partition_or_cover

    refuse_lengths(job.network, "draw")
    shown = job.call(commdetect.leiden) if partition is None else partition_or_cover(job.network, *job.groupings())
    log.info(f"{partition or shown.method}: {shown.summary()}")
    job.plot(options.output, shown)
