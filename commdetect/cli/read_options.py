"""The options of every command that say how to read its graph."""

from dataclasses import dataclass
from typing import Annotated

from commdetect.cli.options import option
from commdetect.core.choices import InputFormat, Merge


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read_network`."""

    weight: Annotated[str | None, option("Edge strengths; 0 is no edge.", metavar="COLUMN")] = None
    length: Annotated[str | None, option("Edge distances, above 0.", metavar="COLUMN")] = None
    merge: Annotated[Merge | None, option("How to combine the values of a repeated edge.")] = None
    min: Annotated[list[str] | None, option("Drop rows below VALUE. Repeatable.", metavar="COLUMN=VALUE")] = None
    largest_component: Annotated[bool, option("Keep only the largest component.", "--largest-component")] = False
    columns: Annotated[str | None, option("The endpoint columns: names, or numbers from 1.", metavar="A,B")] = None
    delimiter: Annotated[str | None, option("The separator: a character, tab or space.", metavar="CHAR")] = None
    header: Annotated[bool | None, option("Whether the first row names the columns.", "--header/--no-header")] = None
    comment: Annotated[str | None, option("What starts a comment line; '' for nothing.", metavar="CHARS")] = None
    encoding: Annotated[str | None, option("The text encoding, such as cp1250.", metavar="NAME")] = None
    input_format: Annotated[InputFormat | None, option("The format, if the extension does not tell.")] = None
