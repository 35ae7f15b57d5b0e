"""Tables that group nodes: a node and its community on each row, or a whole community on each.

The graph's nodes are known, which settles most of what a table alone would leave open.
"""

import re
from collections.abc import Container, Hashable, Sequence
from dataclasses import replace

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import some_of
from commdetect.core.reporting import counted
from commdetect.formats.cells import Cells, is_number
from commdetect.formats.names import unguarded
from commdetect.formats.read.listing import squashed
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.comments import data_rows, starts_with_one_of
from commdetect.formats.read.tables.rows import Dialect, Rows
from commdetect.formats.read.tables.sample import Body, Sample
from commdetect.formats.read.tables.separators import SEPARATORS, dialect_of
from commdetect.kernels.text.interning import NO_NAME

Memberships = tuple[list[Hashable], Array]

_COMMUNITY_TITLES = ("communit(y|ies)|modularityclass|membership", "cluster|module|partition|group|class|block|complex")
_NODE_TITLE = re.compile("(node|vertex|gene|protein|member|shared)?(id|name|label|symbol)?s?")


def community_column(titles: Sequence[str]) -> int | None:
    for words in _COMMUNITY_TITLES:
        for column, title in enumerate(titles):
            if re.fullmatch(f"(louvain|leiden|mcl)?({words})(id|label|name|number|no)?", squashed(title)):
                return column
    return None


def node_column(titles: Sequence[str]) -> int | None:
    titles = list(map(squashed, titles))
    return next((column for column, title in enumerate(titles) if title and _NODE_TITLE.fullmatch(title)), None)


def read_grouping(source: Source, settings: Settings, known: Container[str], groups: bool) -> Memberships:
    dialect, sample = _dialect_and_sample(source, settings, known)
    header = None if groups else _header_row(sample.rows, known)
    rows = Rows.split(source, dialect).without_rows([] if header is None else sample.places[: header + 1])
    rows = data_rows(rows, starts_with_one_of(known))
    titles = _commented_titles(sample) if header is None else sample.rows[header]
    if groups or (not titles and _lists_groups(rows, sample.margin, known)):
        cells, counts = rows.flattened()
        source.notes.append("read one community a line")
        return _names(cells[cells.lengths > 0]), np.repeat(np.arange(len(rows)), counts)[cells.lengths > 0]

    body = Body(sample.rows[0 if header is None else header + 1 :])
    node, community = (sample.margin + column for column in _columns(titles, body, known, source))
    if titles and community_column(titles) is None:
        source.notes.append(f"took {some_of(titles)} for column titles")
    if header:
        source.notes.append(f"skipped {counted(header, 'title row')}")
    width = sample.margin + max(len(titles), body.width, 2)
    if (ragged := rows.filled > width).any():
        remedy = "quote names that hold the separator, or give --groups for one community a line"
        raise rows.error(int(ragged.argmax()), f"has more cells than the other rows; {remedy}")
    nodes, numbers = rows.column(node), rows.column(community).interned()[1]
    listed = (nodes.lengths > 0) & (numbers != NO_NAME)
    if not listed.all():
        source.notes.append(f"skipped {counted(int(np.count_nonzero(~listed)), 'row')} without a node or a community")
    return _names(nodes[listed]), numbers[listed]


def _names(cells: Cells) -> list[Hashable]:
    return list(map(unguarded, cells.texts()) if cells.starting_with(["'"]).any() else cells.texts())


def _count_known(cells: Sequence[str], known: Container[str]) -> int:
    return sum(unguarded(cell) in known for cell in cells)


def _dialect_and_sample(source: Source, settings: Settings, known: Container[str]) -> tuple[Dialect, Sample]:
    """The usual separator, unless another one leaves fewer rows without a node."""
    usual, head = dialect_of(source, settings), source.data[: 2**16]
    others = [] if settings.separator else [each for each in SEPARATORS if each == "\t" or each.encode() in head]
    dialects = [replace(usual, separator=separator) for separator in dict.fromkeys([usual.separator, *others])]
    samples = [Sample.of(source, dialect) for dialect in dialects]
    misses = [sum(not _count_known(row[:3], known) for row in sample.rows) for sample in samples]
    best = misses.index(min(misses))
    return dialects[best], samples[best]


def _header_row(rows: list[list[str]], known: Container[str]) -> int | None:
    """The row with familiar titles, or else the last without a node above the first with one, if its text is unique."""
    for row, cells in enumerate(rows):
        nodes = _count_known(cells, known)
        may_be_titles = not nodes or (node_column(cells) is not None and nodes < len(cells))
        if cells == ["node", "community"] or (len(cells) > 1 and may_be_titles and community_column(cells) is not None):
            return row
        if nodes and not (row == 0 and cells[0] == ""):
            above, body = rows[row - 1] if row else [], Body(rows[row:])
            is_new_text = body.names(*range(body.width)).isdisjoint(above) and not any(map(is_number, above))
            is_table = len(body.columns) == body.width and len(above) in (body.width, body.width - 1)
            return row - 1 if len(above) > 1 and is_table and (is_new_text or not above[0]) else None
    return None


def _commented_titles(sample: Sample) -> list[str]:
    """A header behind a comment mark, as in Infomap's `# node_id module flow`."""
    cells = sample.comment.cells if sample.comment else []
    fits = all(len(row) == len(cells) for row in sample.rows)
    return cells if fits and node_column(cells) is not None and community_column(cells) is not None else []


def _lists_groups(rows: Rows, margin: int, known: Container[str]) -> bool:
    """Without a header, a table has two columns, and they are not both all nodes, each listed once."""
    if len(rows) > 1 and rows.filled.min() == rows.filled.max() > margin + 2 and _repeats(rows.column(margin + 1)):
        remedy = "add a header with `node` and `community`, or give --groups for one community a line"
        raise rows.error(0, f"has more than two columns and no header; {remedy}")
    if not len(rows) or rows.filled.max() != margin + 2:
        return True
    pairs = rows[rows.filled > margin + 1]
    labels = pairs.column(margin + 1).interned()[0]
    if len(labels) < len(pairs) or _count_known(labels, known) < len(labels):
        return False
    firsts = rows.column(margin).texts()
    return set(labels).isdisjoint(firsts) and len(set(firsts)) == _count_known(firsts, known) == len(firsts)


def _repeats(cells: Cells) -> bool:
    return len(cells.interned()[0]) < len(cells)


def _columns(titles: list[str], body: Body, known: Container[str], source: Source) -> tuple[int, int]:
    """The column with the most distinct nodes, and the one titled as communities or else the only other."""
    if titles and body.width == len(titles) + 1:  # R gives row names no title
        titles = ["", *titles]
    community = community_column(titles)
    width = max(len(titles), 2)
    candidates = [column for column in range(width) if column != community]
    # Row numbers can pass for nodes, so an untitled first column comes last.
    candidates.sort(key=lambda column: (column != node_column(titles), bool(titles) and not titles[column]))
    found = [_count_known(list(body.names(column)), known) for column in candidates]
    node = next(column for column, count in zip(candidates, found, strict=True) if 2 * count >= max(found))
    if community is not None:
        return node, community
    others = [column for column in range(width) if column != node and (width == 2 or titles[column])]
    if len(others) != 1:
        raise source.error("has several columns that could hold the communities; title the right one `community`")
    return node, others[0]
