"""The list of commands."""

from typing import Annotated

import typer

from commdetect import __version__
from commdetect.cli.command import Command
from commdetect.cli.commands.betweenness import betweenness
from commdetect.cli.commands.compare import compare
from commdetect.cli.commands.describe import describe
from commdetect.cli.commands.draw import draw
from commdetect.cli.commands.enrich import enrich
from commdetect.cli.commands.graphlets import graphlets
from commdetect.cli.commands.match import match
from commdetect.cli.commands.methods import method_command
from commdetect.cli.commands.metrics import metrics
from commdetect.cli.commands.modularity import modularity
from commdetect.methods.registry import METHODS

COMMANDS: list[Command] = [
    betweenness,
    *map(method_command, METHODS.values()),
    modularity,
    metrics,
    graphlets,
    describe,
    enrich,
    compare,
    match,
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
