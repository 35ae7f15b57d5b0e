"""The options that several commands share, declared once."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from commdetect.core.choices import PICTURE_FILES, TABLE_FILES, InputFormat, Merge, OutputFormat


@dataclass(frozen=True)
class Writes:
    """Marks an option that names an extra output file, and the extensions that it may have."""

    kinds: tuple[str, ...] = TABLE_FILES


class Reads:
    """Marks an argument or option that names extra input files."""


def file_option(text: str, *names: str) -> Any:
    return Option(*names, metavar="FILE", help=text)


def _option(text: str, *names: str, **settings: Any) -> Any:
    return Option(*names, help=text, **settings)


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read_network`."""

    weight: Annotated[str | None, _option("Edge strengths; 0 is no edge.", metavar="COLUMN")] = None
    length: Annotated[str | None, _option("Edge distances, above 0.", metavar="COLUMN")] = None
    merge: Annotated[Merge | None, _option("How to combine the values of a repeated edge.")] = None
    min: Annotated[list[str] | None, _option("Drop rows below VALUE. Repeatable.", metavar="COLUMN=VALUE")] = None
    largest_component: Annotated[bool, _option("Keep only the largest component.", "--largest-component")] = False
    columns: Annotated[str | None, _option("The endpoint columns: names, or numbers from 1.", metavar="A,B")] = None
    delimiter: Annotated[str | None, _option("The separator: a character, tab or space.", metavar="CHAR")] = None
    header: Annotated[bool | None, _option("Whether the first row names the columns.", "--header/--no-header")] = None
    comment: Annotated[str | None, _option("What starts a comment line; '' for nothing.", metavar="CHARS")] = None
    encoding: Annotated[str | None, _option("The text encoding, such as cp1250.", metavar="NAME")] = None
    input_format: Annotated[InputFormat | None, _option("The format, if the extension does not tell.")] = None


@dataclass(frozen=True)
class RunOptions:
    output: Annotated[
        Path | None,
        _option("Write the result here; the extension picks the format.", "--output", "-o", metavar="FILE"),
    ] = None
    output_dir: Annotated[Path | None, _option("Write one result file for each GRAPH here.", metavar="DIR")] = None
    format: Annotated[OutputFormat | None, _option("By default a table on a terminal and CSV in a pipe.")] = None
    quiet: Annotated[bool, _option("Print only warnings and errors on standard error.", "--quiet", "-q")] = False
    threads: Annotated[
        int | None, _option("By default, all cores. Results do not depend on it.", min=1, metavar="N")
    ] = None
    seed: Annotated[int, _option("The seed of every random choice.", min=0, metavar="N")] = 0


Samples = Annotated[
    int | None, Option(min=1, metavar="K", help="Estimate the scores from K random roots in each component.")
]
Resolution = Annotated[float, Option(min=0, help="Above 1 favours smaller communities, below 1 larger ones.")]
Groups = Annotated[bool, Option("--groups", help="Partition files list one community a line.")]
Plot = Annotated[Path | None, file_option("Also draw the result, as .png, .svg or .pdf."), Writes(PICTURE_FILES)]
