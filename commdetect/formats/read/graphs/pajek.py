"""Pajek's networks and projects, as Pajek and Infomap write them: sections that each start with a `*Keyword` line."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.formats.cells import Cells, is_number, starting_with
from commdetect.formats.read.graphs.labelled import chosen_names, without_entities
from commdetect.formats.read.listing import Columns, Listing, counting_from_1, numbered_listing
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.matrix import nonzero_entries
from commdetect.formats.read.tables.rows import Rows

_NODE_DATA = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")
_PAIRS, _LISTS = ("*edges", "*arcs", "*links", "*bipartite"), ("*edgeslist", "*arcslist")
_COUNTS = re.compile(r"(?:([0-9]{1,18})(?: ([0-9]{1,18}))?(?: .*)?)?")
_RELATION = re.compile(r": ?([0-9]+) ?(.*)")
_AFTER_LABEL = re.compile(
    r"[-+]?[0-9]*\.[0-9]+(e[-+]?[0-9]+)?|ellipse|box|diamond|triangle|cross|empty|[ibl]c|[xy]_fact|\[.*"
)
_NUMBER = "a vertex's number"


class Section(NamedTuple):
    keyword: str
    words: str
    """The rest of its first line."""
    position: int
    rows: Rows


class _Edges(NamedTuple):
    tails: Array
    heads: Array
    positions: Array
    weights: Array
    """Spans, which are empty where Pajek's default of 1 applies."""


def sections_of(rows: Rows) -> list[Section]:
    starts = np.flatnonzero(starting_with(rows.cells.text, rows.positions, ["*"])).tolist()
    lines = [rows.words(start).partition(" ") for start in starts]
    return [
        Section(keyword.lower(), words, int(rows.positions[start]), rows[start + 1 : stop])
        for (keyword, _, words), (start, stop) in zip(lines, pairwise([*starts, len(rows)]), strict=True)
    ]


def read_pajek(source: Source, settings: Settings) -> Listing:
    rows = Rows.at_blanks(source)
    vertices, *sections = _chosen_network(sections_of(rows), source, settings)
    if not (counts := _COUNTS.fullmatch(vertices.words)):
        raise source.error("expected the number of vertices after *Vertices", vertices.position)
    count, first_mode = int(counts[1] or 0), int(counts[2] or 0)
    source.require_declarable(count, vertices.position)
    listed = vertices.rows.integers(vertices.rows.column(0), 0, np.inf, _NUMBER)
    if len(np.unique(listed)) < len(listed):
        raise source.error("lists a vertex twice, as a partition would; give the network's file", vertices.position)
    # Infomap needs no count, and takes any numbers.
    is_free = not count or (len(listed) == count and (listed.min() < 1 or listed.max() > count))
    bounds = (0, np.inf) if is_free else (1, count)
    vertices.rows.integers(vertices.rows.column(0), bounds[0], bounds[1], _NUMBER)
    parts = [_edges(section, bounds, count or len(listed), first_mode) for section in sections]
    tails, heads, positions, spans = map(np.concatenate, zip(_Edges(*np.zeros((4, 0), np.int64)), *parts, strict=True))
    numbers = np.unique(np.concatenate([listed, tails, heads])) if is_free else np.arange(1, count + 1)
    listed, tails, heads = (np.searchsorted(numbers, each) if is_free else each - 1 for each in (listed, tails, heads))
    ids, labels = list(map(str, numbers.tolist())), np.full(len(numbers), "", object)
    labels[listed] = _labels(vertices.rows)
    names = chosen_names(ids, [labels.tolist()], source)
    listing = numbered_listing(names, tails, heads, positions, _weight_columns(Cells(rows.cells.text, spans)))
    if not first_mode and not {each.keyword for each in sections} & {"*links", "*bipartite", "*matrix"}:
        are_edges = [section.keyword.startswith("*edges") for section in sections]
        listing = replace(listing, is_mutual=np.repeat(are_edges, np.array([len(part.tails) for part in parts], int)))
    return replace(listing, vertex_labels=None if names is ids else dict(zip(ids, names, strict=True)))


def _chosen_network(sections: list[Section], source: Source, settings: Settings) -> list[Section]:
    """Its `*Vertices` and its edges. A project has several networks, or a network several relations, to choose from."""
    networks: list[tuple[str, list[Section]]] = []
    title, is_node_data = "", False
    for section in sections:
        if section.keyword in ("*network", *_NODE_DATA):
            title, is_node_data = section.words, section.keyword != "*network"
        elif is_node_data or section.keyword == "*description":
            continue
        elif section.keyword == "*vertices":
            networks.append((title, [section]))
        elif section.keyword in (*_PAIRS, *_LISTS, "*matrix"):
            networks = networks or [(title, [Section("*vertices", "", 0, section.rows[:0])])]
            networks[-1][1].append(section)
        else:
            raise source.error(
                f"has a section {section.keyword[:40]!r}, which is not read; save a plain network", section.position
            )
    if not networks:
        raise source.error("has no network under *Vertices or *Links; give a Pajek network, or check --input-format")
    choices = []
    for title, (vertices, *edges) in networks:
        relations = {section.position: _RELATION.fullmatch(section.words) for section in edges}
        names = {found[1]: found[2] or found[1] for found in reversed(relations.values()) if found}
        of_relation: dict[str, list[Section]] = {}
        for section in edges:
            if len(section.rows):
                of_relation.setdefault(names[found[1]] if (found := relations[section.position]) else "", []).append(
                    section
                )
        if len(of_relation) > 1:
            choices += [(name, [vertices, *chosen]) for name, chosen in of_relation.items()]
            title = title or "all"
        choices.append((title, [vertices, *edges]))
    titles = [title for title, _ in choices]
    titles = titles if len(set(titles) - {""}) == len(titles) else counting_from_1(len(titles))
    return choices[source.chosen_part("network", titles, settings.part)][1]


def _labels(rows: Rows) -> list[str]:
    """A label without quotes runs on until the vertex's coordinates or looks."""
    rows.require_sound_quotes()
    cells = rows.column(1)
    labels, loose = cells.texts(), np.flatnonzero(~cells.are_quoted() & (rows.filled > 2)).tolist()
    rests = [
        list(takewhile(lambda word: not _AFTER_LABEL.fullmatch(word), row[2:]))
        for row in rows[np.array(loose, int)].texts()
    ]
    # Whole numbers that end every row are weights or coordinates, unless only they tell the labels apart.
    while len(rests) == len(labels) > 0 and all(rest and is_number(rest[-1]) for rest in rests):
        if len({(label, *rest[:-1]) for label, rest in zip(labels, rests, strict=True)}) < len(labels):
            break
        rests = [rest[:-1] for rest in rests]
    for row, rest in zip(loose, rests, strict=True):
        labels[row] = " ".join([labels[row], *rest])
    return list(map(without_entities, labels))


def _edges(section: Section, bounds: tuple[int, float], count: int, first_mode: int) -> _Edges:
    rows = section.rows
    if section.keyword == "*matrix":
        return _matrix(section, count, first_mode)
    tails = rows.integers(rows.column(0), *bounds, _NUMBER)
    if section.keyword in _PAIRS:
        return _Edges(tails, rows.integers(rows.column(1), *bounds, _NUMBER), rows.positions, rows.column(2).spans)
    cells, counts = rows.flattened(1)
    heads = rows.integers(cells, *bounds, _NUMBER, counts)
    return _Edges(np.repeat(tails, counts), heads, np.repeat(rows.positions, counts), np.zeros(len(heads), np.int64))


def _matrix(section: Section, count: int, first_mode: int) -> _Edges:
    """In a two-mode network the rows are the first `first_mode` vertices, and the columns the rest."""
    rows, (cells, counts) = section.rows, section.rows.flattened()
    height, width = first_mode or count, count - first_mode
    if len(cells) != height * width or width < 1:
        raise rows.source.error(f"the matrix must have {height:,} rows of {width:,} entries", section.position)
    entries = nonzero_entries(cells, rows, counts)
    tails, columns = np.divmod(entries, width)
    return _Edges(tails + 1, columns + first_mode + 1, np.repeat(rows.positions, counts)[entries], cells.spans[entries])


def _weight_columns(third_cells: Cells) -> Columns:
    """A row without a weight may go straight on to how it is drawn, as in `1 2 c Red`."""
    texts, places = third_cells.interned()
    weights = ["1" if text.isalpha() and len(text) <= 2 and text.lower() != "na" else text for text in texts]
    return Columns.weights(lambda: Cells.of([*weights, "1"])[places])
