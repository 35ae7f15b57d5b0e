"""The command that draws a network."""

from typing import Annotated

from typer import Argument

import commdetect
from commdetect.cli.command import command
from commdetect.cli.job import Job
from commdetect.cli.options import Groups, Reads
from commdetect.core.choices import PICTURE_FILES
from commdetect.core.errors import UsageError
from commdetect.core.reporting import log


@command(example="network.tsv communities.csv -o figure.svg", outputs=PICTURE_FILES, batches=False)
def draw(
    job: Job,
    partition: Annotated[
        str | None,
        Argument(metavar="[PARTITION]", help="Each node's community, or - for standard input. By default, Leiden's."),
        Reads(),
    ] = None,
    groups: Groups = False,
) -> None:
    """Draw a network coloured by community, to the .png, .svg or .pdf file that -o names."""
    options = job.options
    if options.output is None or options.format:
        raise UsageError("draw writes a picture: give -o FILE, ending in .png, .svg or .pdf, and no --format")
    given = job.given_partition(partition, groups, "PARTITION")

    from commdetect.graph.network import refuse_lengths

    refuse_lengths(job.network, "draw")
    shown = given or job.call(commdetect.leiden)
    log.info(f"{partition or shown.method}: {shown.summary()}")
    job.plot(options.output, shown)
