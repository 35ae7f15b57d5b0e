"""Pajek's .net files: `*Vertices`, then any number of `*Edges`, `*Arcs`, `*Edgeslist`, `*Arcslist` and `*Matrix`."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.formats.cells import Cells, starting_with
from commdetect.formats.read.graphs.labelled import chosen_names, without_entities
from commdetect.formats.read.listing import Columns, Listing, numbered_listing
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.matrix import entry_columns, nonzero_entries
from commdetect.formats.read.tables.rows import Rows

_VERTICES = re.compile(r"\*vertices ([0-9]{1,18})(?: ([0-9]{1,18}))?(?: .*)?")
_NODE_DATA = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")
_NUMBER = "a vertex's number"


class _Section(NamedTuple):
    tails: Array
    heads: Array
    positions: Array
    weights: Array
    """Spans, which are empty where Pajek's default of 1 applies."""


def read_pajek(source: Source) -> Listing:
    rows = Rows.at_blanks(source)
    starts = np.flatnonzero(starting_with(rows.cells.text, rows.positions, ["*"])).tolist()
    names: list[str] | None = None
    sections, first_mode = [_Section(*np.zeros((4, 0), np.int64))], 0
    for start, stop in pairwise([*starts, len(rows)]):
        title, body = rows.words(start).lower(), rows[start + 1 : stop]
        keyword = title.split(" ")[0]
        if keyword in _NODE_DATA and names is not None:
            break
        if names is None and (counts := _VERTICES.fullmatch(title)):
            source.require_declarable(int(counts[1]), int(rows.positions[start]))
            names, first_mode = _vertex_names(body, int(counts[1])), int(counts[2] or 0)
        elif names is not None and keyword in ("*edges", "*arcs", "*links"):
            sections.append(_pairs(body, len(names)))
        elif names is not None and keyword in ("*edgeslist", "*arcslist"):
            sections.append(_lists(body, len(names)))
        elif names is not None and keyword == "*matrix":
            sections.append(_matrix(body, len(names), first_mode, int(rows.positions[start])))
        elif names is not None or keyword not in ("*network", "*description"):
            raise rows.error(start, f"did not expect {title[:40]!r}; a file holds one *Vertices N and then its edges")
    if names is None:
        raise source.error("has no *Vertices line, so it is not Pajek; try --input-format edgelist")
    tails, heads, positions, spans = map(np.concatenate, zip(*sections, strict=True))
    listing = numbered_listing(names, tails, heads, positions, _weight_columns(Cells(rows.cells.text, spans)))
    return replace(listing, vertex_labels={str(number): name for number, name in enumerate(names, 1)})


def _vertex_names(rows: Rows, count: int) -> list[str]:
    rows.require_sound_quotes()
    numbers = rows.integers(rows.column(0), 1, count, _NUMBER).tolist()
    labels = [""] * count
    for number, label in zip(numbers, rows.column(1).texts(), strict=True):
        labels[number - 1] = without_entities(label)
    return chosen_names(list(map(str, range(1, count + 1))), [labels], rows.source)


def _pairs(rows: Rows, count: int) -> _Section:
    tails, heads = (rows.integers(rows.column(end), 1, count, _NUMBER) - 1 for end in (0, 1))
    return _Section(tails, heads, rows.positions, rows.column(2).spans)


def _lists(rows: Rows, count: int) -> _Section:
    cells, counts = rows.flattened(1)
    tails = np.repeat(rows.integers(rows.column(0), 1, count, _NUMBER) - 1, counts)
    heads = rows.integers(cells, 1, count, _NUMBER, counts) - 1
    return _Section(tails, heads, np.repeat(rows.positions, counts), np.zeros(len(heads), np.int64))


def _matrix(rows: Rows, count: int, first_mode: int, position: int) -> _Section:
    """In a two-mode network the rows are the first `first_mode` vertices, and the columns the rest."""
    cells, counts = rows.flattened()
    height, width = first_mode or count, count - first_mode
    if len(cells) != height * width or width < 1:
        raise rows.source.error(f"the matrix must have {height:,} rows of {width:,} entries", position)
    entries = nonzero_entries(cells, rows, counts)
    tails, columns = np.divmod(entries, width)
    return _Section(tails, columns + first_mode, np.repeat(rows.positions, counts)[entries], cells.spans[entries])


def _weight_columns(third_cells: Cells) -> Columns:
    """A row without a weight may go straight on to how it is drawn, as in `1 2 c Red`."""
    if not third_cells.spans.any():
        return Columns()
    texts, places = third_cells.interned()
    weights = ["1" if text.isalpha() and len(text) <= 2 and text.lower() != "na" else text for text in texts]
    return entry_columns(Cells.of([*weights, "1"])[places])
