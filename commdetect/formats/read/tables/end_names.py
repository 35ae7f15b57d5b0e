"""From the cells of a table's two ends to the names of nodes."""

import re
from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.reporting import counted
from commdetect.formats.cells import SPREADSHEET_ERRORS, Cells, is_number
from commdetect.formats.read.listing import squashed
from commdetect.formats.read.tables.ends import Candidate, candidate_columns, evident_ends
from commdetect.formats.read.tables.layout import CYTOSCAPE_RELATION, MITAB_COLUMNS, Layout
from commdetect.formats.read.tables.rows import Rows
from commdetect.kernels.text.interning import NO_NAME

_LIKE_MISSING = {"NA", "N/A", "NaN", "nan", "NULL", "null", "None", "\\N"}
_SIGNS = SPREADSHEET_ERRORS | _LIKE_MISSING | {"-"}
_ORGANISM = re.compile("organism(id)?(interactor)?[ab](id)?")


class NamedRows(NamedTuple):
    """Rows with the cells of the columns `ends` as places in `names`, or `NO_NAME`."""

    rows: Rows
    ends: tuple[int, int]
    names: list[str]
    tails: Array
    heads: Array

    def without(self, dropped: Array) -> "NamedRows":
        if not dropped.any():
            return self
        return self._replace(rows=self.rows.without(dropped), tails=self.tails[~dropped], heads=self.heads[~dropped])


def named_rows(rows: Rows, layout: Layout) -> NamedRows:
    if layout.ends and layout.ends[0] == layout.ends[1]:
        names, places = _cytoscape_cells(rows, layout.ends[0]).interned()
        return NamedRows(rows, layout.ends, names, *places.reshape(2, -1))
    samples = [*layout.body.columns[: layout.body.width], *[()] * (layout.first_column + 2 - layout.body.width)]
    columns = list(layout.ends or candidate_columns(layout.titles, samples, layout.first_column))
    distinct, places = rows.columns(columns).distinct()
    places, ends = places.reshape(len(columns), -1), (columns[0], columns[1])
    if layout.ends is None and layout.body.rows and len(rows):
        candidates = [
            Candidate(at, layout.titles[at], samples[at], each) for at, each in zip(columns, places, strict=True)
        ]
        ends = evident_ends(candidates, lambda message: rows.error(0, message))
    if len(columns) > 2:
        distinct, places = distinct.used(places[[columns.index(end) for end in ends]])
    if (misquoted := rows.records["misquoted"]).any():  # in other columns, a stray quote does no harm
        rows[misquoted & np.logical_or(*(rows.column(end).starting_with(['"']) for end in ends))].require_sound_quotes()
    named = NamedRows(rows, ends, distinct.texts(), *places)
    signs = _SIGNS.intersection(distinct[distinct.starting_with(sorted({sign[0] for sign in _SIGNS}))].texts())
    if len(layout.titles) < MITAB_COLUMNS:  # only IntAct and BioGRID write a dash
        signs.discard("-")
    return _with_organisms_apart(_without_missing(named, signs) if signs else named, layout)


def _cytoscape_cells(rows: Rows, column: int) -> Cells:
    pairs = list(map(CYTOSCAPE_RELATION.split, rows.column(column).texts()))
    for row, pair in enumerate(pairs):
        if len(pair) != 2:
            raise rows.error(row, "the edge's name is not like `A (relation) B`; export the network as SIF or GraphML")
    return Cells.of([pair[end] for end in (0, 1) for pair in pairs])


def _without_missing(named: NamedRows, signs: set[str]) -> NamedRows:
    """Take out what programs write for a missing end. In quotes it is a name."""
    rows, places = named.rows, np.stack([named.tails, named.heads])
    for sign in sorted(signs):
        is_sign, is_bare = places == named.names.index(sign), ~rows.columns(named.ends).are_quoted().reshape(2, -1)
        bare_names = {named.names[place] for place in np.unique(places[is_bare & (places != NO_NAME)]).tolist()}
        are_numbers = all(map(is_number, bare_names - _LIKE_MISSING))
        is_from_r = sign == "NA" and are_numbers and (rows.source.data.startswith(b'"') or not is_bare.all())
        if sign not in _LIKE_MISSING or is_from_r:
            places[is_sign & is_bare] = NO_NAME
            rows.source.notes.append(f"took {counted(int((is_sign & is_bare).sum()), 'cell')} of {sign} for no node")
        elif (is_sign & is_bare).any() and (are_numbers or not is_sign.any(axis=1).all()):
            position = int(rows.positions[is_sign.any(axis=0).argmax()])
            rows.source.warn(f"{sign!r} is read as a node; if it stands for a missing end, empty those cells", position)
    return named._replace(tails=places[0], heads=places[1])


def organism_columns(layout: Layout) -> list[int]:
    return [column for column, title in enumerate(layout.titles) if _ORGANISM.fullmatch(squashed(title))]


def _with_organisms_apart(named: NamedRows, layout: Layout) -> NamedRows:
    """BioGRID's symbols are unique only within an organism, so one that several have gets the organism's id."""
    columns = organism_columns(layout)
    if len(columns) != 2 or not re.search("symbol|name", squashed(layout.titles[named.ends[0]])):
        return named
    organisms, kinds = named.rows.columns(columns if named.ends[0] < named.ends[1] else columns[::-1]).interned()
    places = np.concatenate([named.tails, named.heads])
    is_known = (places != NO_NAME) & (kinds != NO_NAME)
    genes, numbers = np.unique(places[is_known].astype(np.int64) << 32 | kinds[is_known], return_inverse=True)
    is_shared = np.bincount(genes >> 32)[genes >> 32] > 1
    if not is_shared.any():
        return named
    added = [f"{named.names[gene >> 32]} ({organisms[gene & 0xFFFFFFFF]})" for gene in genes[is_shared].tolist()]
    places[is_known] = np.where(is_shared, len(named.names) + np.cumsum(is_shared) - 1, genes >> 32)[numbers]
    named.rows.source.notes.append(f"told apart the symbols that several organisms share, as in {added[0]!r}")
    return NamedRows(named.rows, named.ends, named.names + added, *places.reshape(2, -1))
