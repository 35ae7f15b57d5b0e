"""List the edges of a pandas DataFrame, by the rules for a file's columns but with no trip through text."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.reporting import counted
from commdetect.formats.read.graphs.sparse import matrix_listing, may_be_matrix
from commdetect.formats.read.listing import Columns, Listing
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.ends import Candidate, candidate_columns, evident_ends, refuse_two_kinds
from commdetect.formats.read.tables.matrix import holds_entries, rectangle_error
from commdetect.formats.read.tables.titles import find_endpoint_titles

_SAMPLED_ROWS = 60


def frame_listing(frame: Any, source: Source, settings: Settings) -> Listing:
    titles = list(map(str, frame.columns))
    series = [frame.iloc[:, column] for column in range(len(titles))]
    numeric = [column for column, each in enumerate(series) if each.dtype.kind in "biuf"]
    columns = Columns(titles, titles_first=True)
    known = find_endpoint_titles(titles)
    if settings.ends:
        ends = columns.find_ends(settings.ends, source)
    elif known:
        ends = known.columns
    elif len(numeric) == len(titles) and _is_matrix(frame, source, settings):
        return _matrix(frame, source, settings)
    else:
        ends = _evident_ends(titles, series, source)

    names, (tails, heads) = _numbered([series[end] for end in ends])
    if set(ends) <= set(numeric):
        refuse_two_kinds([titles[end] for end in ends], tails, heads, source, settings)
    complete = (tails >= 0) & (heads >= 0)
    rows: Array | slice = slice(None) if complete.all() else complete
    if missing := len(complete) - int(np.count_nonzero(complete)):
        source.notes.append(f"{counted(missing, 'row')} with a missing end")
    cells = {column: partial(_values, each, rows) for column, each in enumerate(series) if column not in ends}
    columns = replace(columns, cells=cells, numeric=[column for column in numeric if column not in ends])
    lone_tails, lone_heads = (each[~complete & (each >= 0)] for each in (tails, heads))
    return Listing(names, tails[rows], heads[rows], None, lone_tails, columns, declared_heads=lone_heads)


def _values(series: Any, rows: Array | slice) -> Array:
    is_numeric = series.dtype.kind in "biuf"
    return series.to_numpy(float if is_numeric else object, na_value=np.nan if is_numeric else None)[rows]


def _numbered(series: list[Any]) -> tuple[list[Any], Array]:
    """The distinct values of some columns, and each cell's place among them, or -1 if it is missing."""
    import pandas as pd

    # A missing value turns a column of integers into floats.
    are_whole = [
        each.dtype.kind == "f" and (each.dropna() % 1 == 0).all() and each.abs().max() < 2**53 for each in series
    ]
    if any(each.dtype.kind in "iu" or each.hasnans for each in series):
        series = [each.astype("Int64") if whole else each for each, whole in zip(series, are_whole, strict=True)]
    if len({each.dtype.kind for each in series}) > 1:
        series = [each.astype(object) for each in series]
    places, names = pd.concat(series, ignore_index=True).factorize()
    return names.tolist(), places.reshape(len(series), -1)


def _sample(frame: Any) -> list[list[str]]:
    head = frame.head(_SAMPLED_ROWS)
    return head.astype(object).where(head.notna(), "").map(str).to_numpy().tolist()


def _evident_ends(titles: list[str], series: list[Any], source: Source) -> tuple[int, int]:
    if len(titles) < 2:
        raise source.error("has fewer than two columns; it needs one for each end of an edge")
    samples = [[cell for (cell,) in _sample(each.to_frame())] for each in series]
    # Lists and dictionaries, which cannot be hashed, name no nodes.
    usable = [column for column in candidate_columns(titles, samples, 0) if column < 2 or _is_hashable(series[column])]
    if len(usable) == 2:
        places = [np.zeros(0, np.int32)] * 2
    else:
        places = list(_numbered([series[column] for column in usable])[1])
    candidates = [Candidate(at, titles[at], samples[at], cells) for at, cells in zip(usable, places, strict=True)]
    return evident_ends(candidates, source.error, by_title=True)


def _is_hashable(series: Any) -> bool:
    return series.dtype != object or all(kind.__hash__ for kind in set(map(type, series)))


def _is_matrix(frame: Any, source: Source, settings: Settings) -> bool:
    """Whether its index and its columns are nodes, as in the result of `corr` or `crosstab`."""
    if len(frame) == frame.shape[1] and set(frame.index) == set(frame.columns):
        # Two or three edges with pandas' default labels are square too.
        return len(frame) > 3 or list(frame.index) != list(range(len(frame))) or may_be_matrix(frame.to_numpy())
    is_rectangle = holds_entries([["", *row] for row in _sample(frame)], have_names=frame.index.dtype.kind == "O")
    if is_rectangle and not settings.bipartite:
        raise source.error(rectangle_error(*frame.shape))
    return is_rectangle


def _matrix(frame: Any, source: Source, settings: Settings) -> Listing:
    if not (frame.index.is_unique and frame.columns.is_unique):
        raise source.error("is a matrix with a repeated row or column; give each a name of its own")
    if not settings.bipartite:
        frame = frame.reindex(columns=frame.index)
    labels = frame.index.tolist(), frame.columns.tolist()
    return matrix_listing(frame.to_numpy(float, na_value=np.nan), source, settings, labels)
