"""The command that describes a network."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from commdetect.cli.command import command
from commdetect.cli.job import Job
from commdetect.cli.options import Reads, file_option
from commdetect.core.reporting import log

if TYPE_CHECKING:
    from commdetect.core.table import Table


@command(example="network.tsv --partition communities.csv --per-community")
def metrics(
    job: Job,
    partition: Annotated[str | None, file_option("Keep only the edges inside these communities."), Reads()] = None,
    per_community: Annotated[
        bool, Option("--per-community", help="A row for each community of --partition, with its boundary.")
    ] = False,
    per_node: Annotated[bool, Option("--per-node", help="A row for each node.")] = False,
    paths: Annotated[
        bool, Option("--paths", help="Add the diameter and the average path length, over connected pairs.")
    ] = False,
) -> "Table":
    """Describe a network: size, density, triangles, clustering, degrees and assortativity."""
    from commdetect.analysis.metrics import check_rows, headline, metrics

    check_rows(partition is not None, per_community, per_node)
    given = None if partition is None else job.partition()
    network, threads = job.network, job.options.threads
    table = metrics.table(
        network, partition=given, per_community=per_community, per_node=per_node, paths=paths, threads=threads
    )
    log.info(headline(table))
    return table
