"""A file with several tables, one below another, as when the nodes follow the edges."""

import re

import numpy as np

from commdetect.formats.cells import is_number, starting_with
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.headers import find_header
from commdetect.formats.read.tables.layout import Layout
from commdetect.formats.read.tables.rows import Rows
from commdetect.formats.read.tables.sample import Body, Sample
from commdetect.formats.read.tables.titles import find_endpoint_titles, has_title_word

_MOST_GAPS = 50
_SECTION = re.compile(rb"(?i)[\s,;]*+[#%*\[ ]*+(?:(edge|link|arc)s|nodes|vertices)[]:*# \t,;]*+[\r\n]")


def edge_table(rows: Rows, layout: Layout, settings: Settings) -> Source | None:
    """The table with the edges, if there are others. One starts after a gap, with a section's name or a new header."""
    source, is_gap, lone = rows.source, (rows.filled == 0) | rows.marked(), np.flatnonzero(rows.filled == 1)
    is_gap[lone] |= starting_with(rows.cells.text, rows.positions[lone], ["*", "["])
    is_gap[: max(layout.heading_rows, default=-1) + 1] = True
    titles = list(filter(None, layout.titles))
    tables, starts = [find_endpoint_titles(titles) is not None], [0]
    stops: list[int] = []
    for gap in (np.flatnonzero(is_gap[1:] & ~is_gap[:-1])[:_MOST_GAPS] + 1).tolist():
        stop = int(rows.positions[gap])
        section = _SECTION.match(source.data, stop) if rows.filled[gap - 1] > 1 else None
        start = section.end() if section else stop
        header = _header(Sample.of(source.cut(start, start + 2**14), rows.dialect), layout)
        if section or (header not in ([], titles) and not _names_a_node(header, rows[:gap], layout)):
            tables.append(bool(section[1]) if section else find_endpoint_titles(header) is not None)
            starts, stops = [*starts, start], [*stops, stop]
    numbers = [str(number) for number in range(1, len(tables) + 1)]
    likely = [number for number, has_edges in zip(numbers, tables, strict=True) if has_edges] or ["1"] * (not titles)
    chosen = source.chosen_part("table", numbers, settings.part, likely)
    return source.cut(starts[chosen], [*stops, len(source.data)][chosen]) if stops else None


def _header(sample: Sample, layout: Layout) -> list[str]:
    if (header := find_header(sample, Settings())) and not header.title_rows:
        return list(filter(None, header.titles))
    first, body = (sample.rows or [[]])[0], Body(sample.rows[1:])
    has_words = (any if body.numeric and not any(map(is_number, first)) else all)(map(has_title_word, first))
    names = layout.body.rows[0][layout.first_column :][:1] if layout.body.rows else []
    return first if len(first) > 1 and body.rows and has_words and not any(map(has_title_word, names)) else []


def _names_a_node(header: list[str], above: Rows, layout: Layout) -> bool:
    ends = above.without_rows(layout.heading_rows).columns(
        layout.ends or (layout.first_column, layout.first_column + 1)
    )
    return not set(ends.interned()[0]).isdisjoint(header)
