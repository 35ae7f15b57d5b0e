"""What a table's first rows and the options say about its columns."""

import re
from dataclasses import dataclass

from commdetect.core.choices import InputFormat
from commdetect.formats.read.listing import Columns, titled
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.headers import Header, find_header
from commdetect.formats.read.tables.rows import Dialect
from commdetect.formats.read.tables.sample import Body, Sample
from commdetect.formats.read.tables.titles import find_endpoint_titles

MITAB_COLUMNS = 15
CYTOSCAPE_RELATION = re.compile(r" \([^()]+\) ")
KONECT_BIPARTITE = re.compile(rb"% ?bip(?:[ \t]+\w+)?[ \t]*[\r\n]")


@dataclass(frozen=True)
class Layout:
    """Columns count from 0, as they stand in the file."""

    header: Header | None
    titles: list[str]
    """One for each column; all are empty without a header."""
    body: Body
    """A sample of the rows of data."""
    heading_rows: list[int]
    """The places of the header and its title rows among the file's rows."""
    first_column: int
    """The first column after any empty margin and row names."""
    has_row_names: bool
    ends: tuple[int, int] | None
    """Those that titles or options name. Both are one column if it holds whole edges, as Cytoscape writes them."""


def find_layout(source: Source, dialect: Dialect, settings: Settings) -> Layout:
    sample = Sample.of(source, dialect)
    header, margin = find_header(sample, settings), [""] * sample.margin
    titles = margin + header.titles if header else []
    plain_heading = header.title_rows + (header.comment_place is None) if header else 0
    heading_rows = sample.places[:plain_heading]
    if header and header.comment_place is not None:
        heading_rows.append(header.comment_place)
    body = Body(margin + row for row in sample.rows[plain_heading:])
    has_row_names = header is not None and len(header.titles) > 2 and not header.titles[0]
    first = sample.margin + has_row_names
    titles += [""] * (max(len(body.columns), first + 2) - len(titles))

    is_mitab = len(titles) >= MITAB_COLUMNS and all(re.match("[a-z][^:]*:|-$", name) for name in body.names(0, 1))
    ends: tuple[int, int] | None
    if settings.ends:
        ends = Columns(titles).find_ends(settings.ends, source)
    elif named := find_endpoint_titles(titles):
        ends = named.columns
    elif settings.input_format == InputFormat.EDGE_LIST or KONECT_BIPARTITE.match(source.data) or is_mitab:
        ends = first, first + 1
    else:
        ends = _cytoscape_ends(titles, body)
    return Layout(header, titles, body, heading_rows, first, has_row_names, ends)


def _cytoscape_ends(titles: list[str], body: Body) -> tuple[int, int] | None:
    """Cytoscape's edge table has no endpoint columns, only names like `A (interacts with) B`."""
    if "shared name" in titles or "SUID" in titles:
        for column in titled(titles, "shared name") + titled(titles, "name"):
            if (names := body.names(column)) and all(map(CYTOSCAPE_RELATION.search, names)):
                return column, column
    return None
