"""What each column of a table is for."""

import re
from dataclasses import dataclass

from commdetect.core.errors import UsageError
from commdetect.core.reporting import counted
from commdetect.formats.read.listing import find_column, main_column, titled
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.endpoint_titles import find_endpoint_titles
from commdetect.formats.read.tables.headers import find_header
from commdetect.formats.read.tables.rows import Dialect
from commdetect.formats.read.tables.sample import Body, Sample
from commdetect.graph.builder import Column

CYTOSCAPE_RELATION = re.compile(r" \([^()]+\) ")


@dataclass(frozen=True)
class Layout:
    """Columns count from 0, as they stand in the file."""

    titles: list[str]
    """One for each column; all are empty without a header."""
    body: Body
    """A sample of the rows of data."""
    heading_rows: list[int]
    """The places of the header and its title rows among the file's rows."""
    first_column: int
    """The first column after any empty margin and row names."""
    has_row_names: bool
    ends: tuple[int, int]
    """Both are the same column if it holds whole edges, as Cytoscape writes them."""
    ends_are_known: bool
    """Whether titles or the user chose the ends, and not just their place."""

    @property
    def has_header(self) -> bool:
        return bool(self.heading_rows)

    @property
    def numeric(self) -> list[int]:
        return [column for column in self.body.numeric if column >= self.first_column and column not in self.ends]

    @property
    def main_numeric(self) -> int:
        return main_column(self.titles, self.numeric)


def find_layout(source: Source, dialect: Dialect, settings: Settings) -> Layout:
    sample = Sample.of(source, dialect)
    header, margin = find_header(sample, settings), [""] * sample.margin
    titles = margin + header.titles if header else []
    plain_heading = header.title_rows + (header.comment_place is None) if header else 0
    heading_rows = sample.places[:plain_heading]
    if header and header.comment_place is not None:
        heading_rows.append(header.comment_place)
    body = Body(margin + row for row in sample.rows[plain_heading:] if len(row) > 1)
    has_row_names = header is not None and len(header.titles) > 2 and not header.titles[0]
    first_column = sample.margin + has_row_names
    named = find_endpoint_titles(titles) if header else None
    width = max(len(body.columns), first_column + 2)
    titles += [""] * (width - len(titles))

    ends: tuple[int, int] | None
    if settings.ends:
        ends = _chosen_ends(titles, settings.ends, source)
    else:
        ends = named.columns if named else _cytoscape_ends(titles, body)
    if header and header.was_short and not settings.ends and _may_lack_row_names(body, source):
        source.warn("took the first column for row names, as the header is a cell short; else give --columns 1,2")
    if header and header.title_rows:
        source.notes.append(f"skipped {counted(header.title_rows, 'title row')}")
    return Layout(
        titles,
        body,
        heading_rows,
        first_column,
        has_row_names,
        ends or (first_column, first_column + 1),
        ends_are_known=ends is not None,
    )


def _may_lack_row_names(body: Body, source: Source) -> bool:
    """Whether the first column could as well be nodes. R would have quoted the header."""
    return body.width == 3 and 2 in body.numeric and not source.data.startswith(b'"')


def _chosen_ends(titles: list[str], asked: tuple[Column, ...], source: Source) -> tuple[int, int]:
    # pandas titles its columns 0 and 1, and `--columns 0,1` can only mean those.
    if "0" in asked and all(column in titles for column in asked):
        first, second = (titles.index(str(column)) for column in asked)
    else:
        first, second = (find_column(titles, column, source) for column in asked)
    if first == second:
        raise UsageError(f"--columns names column {first + 1} twice; give the two ends of an edge")
    return first, second


def _cytoscape_ends(titles: list[str], body: Body) -> tuple[int, int] | None:
    """Cytoscape's edge table has no endpoint columns, only names like `A (interacts with) B`."""
    if "shared name" in titles or "SUID" in titles:
        for column in titled(titles, "shared name") + titled(titles, "name"):
            if (names := body.names(column)) and all(map(CYTOSCAPE_RELATION.search, names)):
                return column, column
    return None
