"""The options of every command that say how to read its graph."""

from dataclasses import dataclass
from typing import Annotated

from commdetect.cli.options import option
from commdetect.core.choices import DecimalMark, InputFormat, Merge, Transform


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read_network`."""

    weight: Annotated[str | None, option("Edge strengths; 0 is no edge.", metavar="COLUMN")] = None
    length: Annotated[str | None, option("Edge distances, above 0.", metavar="COLUMN")] = None
    count: Annotated[bool, option("Weigh each edge by its number of rows.", "--count")] = False
    merge: Annotated[Merge | None, option("How to combine the values of a repeated edge.")] = None
    transform: Annotated[Transform | None, option("Make strengths of correlations, or of e-values.")] = None
    min: Annotated[list[str] | None, option("Drop rows below VALUE. Repeatable.", metavar="COLUMN=VALUE")] = None
    max: Annotated[list[str] | None, option("Drop rows above VALUE. Repeatable.", metavar="COLUMN=VALUE")] = None
    min_weight: Annotated[float | None, option("Drop edges whose final weight is lower.", metavar="VALUE")] = None
    largest_component: Annotated[bool, option("Keep only the largest component.", "--largest-component")] = False
    directed: Annotated[bool | None, option("Whether a row is an arc.", "--directed/--undirected")] = None
    signed: Annotated[bool, option("A weight may be negative.", "--signed")] = False
    bipartite: Annotated[
        bool | None, option("Whether the two ends are two kinds of node.", "--bipartite/--no-bipartite")
    ] = None
    columns: Annotated[str | None, option("The endpoint columns: names, or numbers from 1.", metavar="A,B")] = None
    decimal: Annotated[DecimalMark | None, option("The decimal mark, where 1,200 reads either way.")] = None
    delimiter: Annotated[str | None, option("The separator: a character, tab or space.", metavar="CHAR")] = None
    header: Annotated[bool | None, option("Whether the first row names the columns.", "--header/--no-header")] = None
    comment: Annotated[str | None, option("What starts a comment line; '' for nothing.", metavar="CHARS")] = None
    encoding: Annotated[str | None, option("The text encoding, such as cp1250.", metavar="NAME")] = None
    input_format: Annotated[InputFormat | None, option("The format, if the extension does not tell.")] = None
    part: Annotated[str | None, option("Which sheet, member or network of a file with several.", metavar="NAME")] = None
