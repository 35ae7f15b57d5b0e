"""The command that says what each community is."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from commdetect.cli.command import command
from commdetect.cli.job import Job, kind_of
from commdetect.cli.options import GroupingArgument, Reads, file_option
from commdetect.core.reporting import log

if TYPE_CHECKING:
    from commdetect.core.table import Table, Workbook


@command(example="network.tsv communities.csv --nodes people.csv --by team -o supplement.xlsx")
def describe(
    job: Job,
    partition: GroupingArgument,
    by: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Add a node attribute's commonest value, or its mean. Repeatable."),
    ] = None,
    sets: Annotated[
        str | None, file_option("Add the most enriched of these sets, such as a GMT file's."), Reads()
    ] = None,
    per_node: Annotated[bool, Option("--per-node", help="A row for each member, with its role.")] = False,
) -> "Table | Workbook":
    """Give each community's size, density, leaders and make-up. An .xlsx gets a sheet for each table."""
    from commdetect.analysis.description import Description
    from commdetect.results.grouping import partition_or_cover

    listed, *known = job.groupings()
    grouping = partition_or_cover(job.network, listed)
    description = Description(grouping, by or [], known[0] if known else None)
    log.info(f"{partition}: {grouping.summary()}")
    if job.options.output and kind_of(job.options.output) == "xlsx" and not per_node:
        return description.workbook()
    return description.table(per_node)
