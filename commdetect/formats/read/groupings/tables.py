"""Delimited text that groups nodes: a table with titles or two columns, GMT, or a whole community on each line."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from commdetect.core.reporting import counted
from commdetect.formats.cells import Cells, is_number
from commdetect.formats.read.groupings.columns import (
    Request,
    community_columns,
    from_columns,
    is_list_title,
    is_node_title,
    names_of,
)
from commdetect.formats.read.listing import titled
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.comments import data_rows, starts_with_one_of
from commdetect.formats.read.tables.rows import Dialect, Rows
from commdetect.formats.read.tables.sample import Body, Sample
from commdetect.formats.read.tables.separators import SEPARATORS, dialect_of
from commdetect.results.grouping import Memberships

_GMT_DESCRIPTION = re.compile(r"|na|support=.*|https?://.*", re.IGNORECASE)


def read_grouping(source: Source, settings: Settings, request: Request) -> Memberships:
    if source.extension == "gmt" or (not request.groups and request.column is None and _is_gmt(source, request)):
        return _gene_sets(data_rows(Rows.split(source, Dialect("\t"))))
    found = _split(source, settings, request)
    rows, sample, titles = found.rows, found.sample, found.titles
    if request.groups or (not titles and request.column is None and _lists_groups(rows, sample.margin, request)):
        source.notes.append("read one community a line")
        return _one_group_a_row(rows, 0)

    if titles and not community_columns(titles) and request.column is None:
        source.notes.append(f"took {', '.join(map(repr, titles[:5]))} for column titles")
    return from_columns(*_columns(found, ", or give --groups for one community a line"), request, source)


def titled_columns(source: Source, settings: Settings, request: Request) -> tuple[list[str], list[Cells], str]:
    """The titles, the cells and the separator of any table with a node on each row."""
    found = _split(source, settings, request)
    return *_columns(found, ""), found.rows.dialect.separator


class _Split(NamedTuple):
    """A table's rows of data, and the place of its header in the sample."""

    rows: Rows
    sample: Sample
    header: int | None
    titles: list[str]


def _split(source: Source, settings: Settings, request: Request) -> _Split:
    dialect, sample = _dialect_and_sample(source, settings, request)
    header = None if request.groups else 0 if settings.header else _header_row(sample.rows, request)
    rows = Rows.split(source, dialect).without_rows([] if header is None else sample.places[: header + 1])
    titles = _commented_titles(sample) if header is None else sample.rows[header]
    return _Split(data_rows(rows, starts_with_one_of(request.known)), sample, header, titles)


def _columns(found: _Split, other_remedy: str) -> tuple[list[str], list[Cells]]:
    rows, sample, header, titles = found
    body = Body(sample.rows[0 if header is None else header + 1 :])
    if header:
        rows.source.notes.append(f"skipped {counted(header, 'title row')}")
    if titles and body.width == len(titles) + 1:  # R gives row names no title
        titles = ["", *titles]
    titles = titles + [""] * (max(body.width, 2) - len(titles))
    if (ragged := rows.filled > sample.margin + len(titles)).any():
        remedy = f"quote names that hold the separator{other_remedy}"
        raise rows.error(int(ragged.argmax()), f"has more cells than the other rows; {remedy}")
    return titles, [rows.column(sample.margin + column) for column in range(len(titles))]


def _one_group_a_row(rows: Rows, first_member: int) -> Memberships:
    cells, counts = rows.flattened(first_member)
    return Memberships(names_of(cells[cells.lengths > 0]), np.repeat(np.arange(len(rows)), counts)[cells.lengths > 0])


def _is_gmt(source: Source, request: Request) -> bool:
    """Whether each row has two cells that are not nodes, and then its members."""
    rows = Sample.of(source, Dialect("\t")).rows
    if not rows or min(map(len, rows)) < 3 or any(map(is_node_title, rows[0])):
        return False
    if all(_GMT_DESCRIPTION.fullmatch(row[1]) for row in rows):
        return True
    is_ragged = len(set(map(len, rows))) > 1
    has_members = any(request.count_known(row[2:]) > 1 for row in rows)
    return is_ragged and has_members and not any(request.count_known(row[:2]) for row in rows)


def _gene_sets(rows: Rows) -> Memberships:
    if (short := rows.widths < 2).any():
        raise rows.error(int(short.argmax()), "a GMT row is a name, a description and the members, with tabs between")
    descriptions = rows.column(1).texts()
    supports = Cells.of([text.partition("support=")[2] for text in descriptions]).numbers()
    found = _one_group_a_row(rows, 2)
    descriptions = ["" if _GMT_DESCRIPTION.fullmatch(text) else text for text in descriptions]
    found = replace(found, names=names_of(rows.column(0)), support=None if np.isnan(supports).all() else supports)
    return replace(found, descriptions=descriptions) if len(set(descriptions)) > 1 else found


def _dialect_and_sample(source: Source, settings: Settings, request: Request) -> tuple[Dialect, Sample]:
    """The usual separator, unless another one leaves fewer rows without a node, or reveals titles."""
    usual, head = dialect_of(source, settings), source.data[: 2**16]
    others = [] if settings.separator else [each for each in SEPARATORS if each == "\t" or each.encode() in head]
    dialects = [replace(usual, separator=separator) for separator in dict.fromkeys([usual.separator, *others])]
    samples = [Sample.of(source, dialect) for dialect in dialects]
    ranks = [
        (not any(map(_are_titles, sample.rows[:1])), sum(not request.mentions(row) for row in sample.rows))
        for sample in samples
    ]
    best = ranks.index(min(ranks))
    return dialects[best], samples[best]


def _are_titles(cells: list[str]) -> bool:
    return any(map(is_node_title, cells)) and bool(community_columns(cells))


def _header_row(rows: list[list[str]], request: Request) -> int | None:
    """The row with familiar titles, or else the last without a node above the first with one, if its text is unique."""
    for row, cells in enumerate(rows):
        nodes = request.mentions(cells)
        may_be_titles = len(cells) > 1 and (not nodes or (any(map(is_node_title, cells)) and nodes < len(cells)))
        is_asked = isinstance(request.column, str) and not request.column.isdigit() and titled(cells, request.column)
        is_familiar = community_columns(cells) or (len(cells) <= Body(rows).width and any(map(is_list_title, cells)))
        if cells[:2] == ["node", "community"] or is_asked or (may_be_titles and is_familiar):
            return row
        if not request.known and len(cells) > 1:
            if _heads_unknown_nodes(cells, Body(rows[row + 1 :])):
                return row
            if len(cells) == Body(rows).width:
                return None
        if nodes and not (row == 0 and cells[0] == ""):
            above, body = rows[row - 1] if row else [], Body(rows[row:])
            is_new_text = body.names(*range(body.width)).isdisjoint(above) and not any(map(is_number, above))
            is_table = len(body.columns) == body.width and len(above) in (body.width, body.width - 1)
            return row - 1 if len(above) > 1 and is_table and (is_new_text or not above[0]) else None
    return None


def _heads_unknown_nodes(cells: list[str], body: Body) -> bool:
    is_above_numbers = bool(body.numeric) and not any(map(is_number, cells))
    return len(cells) == len(body.columns) and (is_above_numbers or not cells[0] or is_node_title(cells[0]))


def _commented_titles(sample: Sample) -> list[str]:
    """A header behind a comment mark, as in Infomap's `# node_id module flow`."""
    cells = sample.comment.cells if sample.comment else []
    return cells if all(len(row) == len(cells) for row in sample.rows) and _are_titles(cells) else []


def _lists_groups(rows: Rows, margin: int, request: Request) -> bool:
    """Without a header, a table has two columns, and they are not both all nodes, each listed once."""
    if len(rows) > 1 and rows.filled.min() == rows.filled.max() > margin + 2 and _repeats(rows.column(margin + 1)):
        remedy = "pick the communities with --community-column, or give --groups for one community a line"
        raise rows.error(0, f"has more than two columns and no header; {remedy}")
    if not len(rows) or rows.filled.max() != margin + 2:
        return True
    pairs = rows[rows.filled > margin + 1]
    labels = pairs.column(margin + 1).interned()[0]
    if len(labels) < len(pairs):
        return False
    firsts = rows.column(margin).texts()
    names = [*firsts, *labels]
    are_nodes = request.count_known(names) == len(names) if request.known else not re.search("[;,]", "".join(labels))
    return are_nodes and len(set(names)) == len(names)


def _repeats(cells: Cells) -> bool:
    return len(cells.interned()[0]) < len(cells)
