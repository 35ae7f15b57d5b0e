"""The commands built on edge scores: betweenness, Girvan-Newman, AEB-CD and ALCDE."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import commdetect
from commdetect.cli.command import command
from commdetect.cli.job import Job, kind_of
from commdetect.cli.options import Plot, Samples, Writes, file_option
from commdetect.core.choices import PARTITION_FILES, PICTURE_FILES, TREE_FILES, Measure

if TYPE_CHECKING:
    from commdetect.core.table import Table
    from commdetect.methods.divisive.threshold import ThresholdPartition
    from commdetect.results.partition import Partition

MeasureOption = Annotated[Measure, Option(help="What a pair of nodes contributes to an edge.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Spread the roots over this Dask cluster.")]
Threshold = Annotated[
    str, Option(metavar="mean|best|NUMBER", help="Remove edges scoring this or more; best is by modularity.")
]
Rounds = Annotated[str, Option(metavar="N|best", help="Repeat the pass on what is left; best is by modularity.")]
Edges = Annotated[Path | None, file_option("Also write each edge's score and whether it was removed."), Writes()]


def _scored(function: Callable[..., Any], job: Job, scheduler: str | None, **options: Any) -> Any:
    from commdetect.backends.dask import connect

    with connect(scheduler) as client:
        return function(job.network, seed=job.options.seed, threads=job.options.threads, client=client, **options)


@command(example="network.tsv --top 10")
def betweenness(
    job: Job,
    measure: MeasureOption = Measure.SHORTEST_PATH,
    top: Annotated[int | None, Option(min=0, metavar="N", help="Keep only the first N rows.")] = None,
    normalize: Annotated[bool, Option("--normalize", help="Divide by the number of pairs of nodes.")] = False,
    samples: Samples = None,
    per_node: Annotated[bool, Option("--per-node", help="Score the nodes instead.")] = False,
    root: Annotated[str | None, Option(metavar="NODE", help="Show the paths, flows and credits from NODE.")] = None,
    ties: Annotated[bool, Option("--ties", help="Add each edge's neighbourhood overlap and span.")] = False,
    scheduler: Scheduler = None,
    plot: Plot = None,
) -> "Table":
    """Score each edge by the paths that cross it, highest first."""
    shape = {"top": top, "normalize": normalize, "per_node": per_node, "root": root, "ties": ties}
    table = _scored(commdetect.edge_betweenness.table, job, scheduler, measure=measure, samples=samples, **shape)
    if plot and root is not None:
        from commdetect.pictures.root_search import levels_picture

        job.save(plot, levels_picture(job.network, table, root))
    elif plot:
        from commdetect.pictures.scores import scores_picture

        details = [measure, *["normalised"] * normalize, *[f"estimated from {samples} roots"] * bool(samples)]
        title = f"{'Node' if per_node else 'Edge'} betweenness ({', '.join(details)})"
        job.save(plot, scores_picture(job.network, table, title))
    return table


@command(example="network.tsv --dendrogram tree.nwk -o communities.csv", outputs=PARTITION_FILES)
def girvan_newman(
    job: Job,
    communities: Annotated[
        int | None, Option(min=1, metavar="K", help="Take the level with K communities, not the best.")
    ] = None,
    samples: Samples = None,
    levels: Annotated[Path | None, file_option("Also write a row for each removal."), Writes()] = None,
    dendrogram: Annotated[
        Path | None,
        file_option("Also write the tree: .json, .nwk, .csv as a SciPy linkage, or a picture (.png, .svg, .pdf)."),
        Writes(TREE_FILES + PICTURE_FILES),
    ] = None,
) -> "Partition":
    """Remove the edge of highest betweenness again and again, and keep the level of highest modularity."""
    from commdetect.formats.write.trees import write_dendrogram
    from commdetect.results.dendrogram import check_community_count

    options: dict[str, Any] = {"samples": samples, "seed": job.options.seed, "threads": job.options.threads}
    if not levels and not dendrogram:
        return commdetect.girvan_newman(job.network, communities=communities, **options)
    if communities:
        check_community_count(job.network, communities)
    tree = commdetect.dendrogram(job.network, **options)
    partition = tree.cut(communities) if communities else tree.best()
    if levels:
        job.write(levels, tree.levels_table())
    if dendrogram and kind_of(dendrogram) in PICTURE_FILES:
        from commdetect.pictures.tree import tree_picture

        job.save(dendrogram, tree_picture(tree, partition))
    elif dendrogram:
        with job.files.open(dendrogram) as stream:
            write_dendrogram(tree, stream, kind_of(dendrogram))
    return partition


def _with_edges(job: Job, partition: "ThresholdPartition", edges: Path | None) -> "Partition":
    if edges:
        job.write(edges, partition.edges_table())
    return partition


@command(example="network.tsv --threshold best --edges scores.csv", outputs=PARTITION_FILES)
def aeb_cd(
    job: Job,
    threshold: Threshold = "mean",
    rounds: Rounds = "1",
    samples: Samples = None,
    edges: Edges = None,
    scheduler: Scheduler = None,
) -> "Partition":
    """Remove all edges of at least average betweenness, and take the components."""
    options = {"threshold": threshold, "rounds": rounds, "samples": samples}
    return _with_edges(job, _scored(commdetect.aeb_cd, job, scheduler, **options), edges)


@command(example="network.tsv --rounds best", outputs=PARTITION_FILES)
def alcde(
    job: Job,
    measure: MeasureOption = Measure.LOAD,
    threshold: Threshold = "mean",
    rounds: Rounds = "1",
    samples: Samples = None,
    edges: Edges = None,
    scheduler: Scheduler = None,
) -> "Partition":
    """Remove all edges of at least average load, and take the components."""
    options = {"measure": measure, "threshold": threshold, "rounds": rounds, "samples": samples}
    return _with_edges(job, _scored(commdetect.alcde, job, scheduler, **options), edges)
