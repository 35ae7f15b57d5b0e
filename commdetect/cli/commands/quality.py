"""The commands that describe a network or judge a partition of it."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from commdetect.cli.command import command
from commdetect.cli.job import Job
from commdetect.cli.options import Groups, Reads, Resolution, file_option
from commdetect.core.errors import UsageError
from commdetect.core.reporting import log

if TYPE_CHECKING:
    from commdetect.core.table import Table


@command(example="network.tsv communities.csv --per-community", batches=False)
def modularity(
    job: Job,
    partition: Annotated[
        str, Argument(metavar="PARTITION", help="Each node's community, or - for standard input."), Reads()
    ],
    resolution: Resolution = 1.0,
    per_community: Annotated[bool, Option("--per-community", help="Give each community's share.")] = False,
    null_model: Annotated[
        int | None, Option(min=1, metavar="N", help="Test the score against Leiden's on N degree-preserving rewirings.")
    ] = None,
    groups: Groups = False,
) -> "Table":
    """Score a partition: how much more lies inside its communities than chance would put there."""
    from commdetect.analysis.modularity import community_shares, modularity_row
    from commdetect.graph.network import refuse_lengths
    from commdetect.inputs.groupings import read_partition
    from commdetect.results.objectives import check_resolution

    check_resolution(resolution)
    if per_community and null_model:
        raise UsageError("--null-model tests the partition as a whole; drop it or --per-community")
    refuse_lengths(job.network, "modularity")
    given = read_partition(partition, job.network, groups)
    log.info(given.summary(resolution))
    if null_model:
        from commdetect.analysis.null_model import modularity_significance

        seed, threads = job.options.seed, job.options.threads
        return modularity_significance.table(
            job.network, given, null_model=null_model, resolution=resolution, seed=seed, threads=threads
        )
    return community_shares(given, resolution) if per_community else modularity_row(given, resolution)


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
    groups: Groups = False,
) -> "Table":
    """Describe a network: size, density, triangles, clustering, degrees and assortativity."""
    from commdetect.analysis.metrics import check_rows, headline, metrics

    check_rows(partition is not None, per_community, per_node)
    given = job.given_partition(partition, groups)
    network, threads = job.network, job.options.threads
    table = metrics.table(
        network, partition=given, per_community=per_community, per_node=per_node, paths=paths, threads=threads
    )
    log.info(headline(table))
    return table
