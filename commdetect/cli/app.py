"""The list of commands."""

from typing import Annotated

import typer

from commdetect import __version__
from commdetect.cli.command import Command
from commdetect.cli.commands.compare import compare
from commdetect.cli.commands.draw import draw
from commdetect.cli.commands.edge_removal import aeb_cd, alcde, betweenness, girvan_newman
from commdetect.cli.commands.graphlets import graphlets
from commdetect.cli.commands.local_moving import label_propagation, leiden, louvain
from commdetect.cli.commands.quality import metrics, modularity

COMMANDS: list[Command] = [
    betweenness,
    girvan_newman,
    aeb_cd,
    alcde,
    louvain,
    leiden,
    label_propagation,
    modularity,
    metrics,
    graphlets,
    compare,
    draw,
]

app = typer.Typer(
    name="commdetect",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="Example: commdetect leiden network.tsv -o communities.csv",
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"commdetect {__version__}")
        raise typer.Exit


@app.callback()
def _top_level(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Find communities in networks. Results are a table on a terminal and CSV in a pipe."""


for command in COMMANDS:
    command.add_to(app)
