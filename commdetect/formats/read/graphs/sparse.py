"""Matrices as SciPy and NumPy hold them, and SciPy's .npz files. An entry that is zero or NaN is no edge."""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from commdetect.core.errors import InputError
from commdetect.formats.read.listing import Listing, entries_listing
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.matrix import rectangle_error


def matrix_listing(
    matrix: Any, source: Source, settings: Settings, labels: tuple[list[Any], list[Any]] | None = None
) -> Listing:
    """Without the `labels` of its rows and columns, a matrix's nodes are their numbers from 0."""
    height, width = matrix.shape
    if matrix.dtype.kind not in "biuf" or (height != width and not settings.bipartite):
        if width in (2, 3) and isinstance(matrix, np.ndarray):
            remedy = (
                "pass rows of edges as a list, with tolist(), or give --bipartite if rows and columns are two sides"
            )
            raise source.error(f"is {height:,} by {width}, and not a square matrix of numbers; {remedy}")
        if matrix.dtype.kind not in "biuf":
            raise source.error(f"holds {matrix.dtype} values; a matrix needs real numbers")
        raise source.error(rectangle_error(height, width))
    source.require_declarable(max(height, width))
    if hasattr(matrix, "tocsr"):
        matrix = matrix.tocsr()
        if not matrix.has_canonical_format:  # repeated entries add up, and the caller's matrix must not change
            matrix = matrix.copy()
            matrix.sum_duplicates()
        tails, heads = np.repeat(np.arange(height, dtype=np.int32), np.diff(matrix.indptr)), matrix.indices
        values = matrix.data
    else:
        tails, heads = np.nonzero(matrix)
        values = np.asarray(matrix)[tails, heads]
    if not (are_edges := (values != 0) & (values == values)).all():
        tails, heads, values = tails[are_edges], heads[are_edges], values[are_edges]
    rows, columns = labels or (list(range(height)), list(range(width)))
    return entries_listing(rows, columns if settings.bipartite else None, tails, heads, None, values)


def read_npz(source: Source, settings: Settings) -> Listing:
    from scipy.sparse import load_npz

    try:
        matrix = load_npz(io.BytesIO(source.data))  # which never unpickles
        source.require_declarable(max(matrix.shape))
        if hasattr(matrix, "check_format"):  # SciPy's own loops trust the indices
            matrix.check_format(full_check=True)
        if matrix.ndim != 2:
            raise ValueError("it does not have rows and columns")
    except InputError:
        raise
    except Exception as error:  # whatever a damaged member makes zipfile, NumPy or SciPy raise
        raise source.error(f"holds no sparse matrix ({error}); write it with scipy.sparse.save_npz") from error
    listing = matrix_listing(matrix, source, settings)
    return replace(listing, names=list(map(str, listing.names)))


def may_be_matrix(rows: Sequence[Sequence[Any]]) -> bool:
    """Whether three rows of three, which would also pass for weighted edges, have the empty diagonal of a matrix."""
    return len(rows) == 3 and all(len(row) == 3 and str(row[at]) in ("0", "0.0") for at, row in enumerate(rows))
