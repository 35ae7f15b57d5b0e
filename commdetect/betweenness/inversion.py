"""Invert a symmetric, positive definite matrix in place, by the sweep operator (Goodnight 1979) on fixed tiles.

Under `single_threaded_blas`, each product is one call whichever thread makes it, so the result does not depend on the
threads. Only the lower triangle is updated, which makes the work that of LAPACK's Cholesky inverse, n**3.
"""

from functools import partial

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.parallel import map_chunks

TILE = 256


def invert_in_place(matrix: Array, threads: int | None) -> None:
    """Raises `LinAlgError` if the matrix is not positive definite."""
    bands = [slice(start, min(start + TILE, len(matrix))) for start in range(0, len(matrix), TILE)]
    for pivot in bands:
        whitening = np.linalg.inv(np.linalg.cholesky(matrix[pivot, pivot]))
        column = np.concatenate([matrix[pivot, : pivot.start].T, matrix[pivot.start :, pivot]])
        factor = column @ whitening.T
        others = [band for band in reversed(bands) if band != pivot]
        list(map_chunks(partial(_eliminate, matrix, factor), others, threads))
        column = factor @ whitening
        matrix[pivot, : pivot.start], matrix[pivot.stop :, pivot] = column[: pivot.start].T, column[pivot.stop :]
        matrix[pivot, pivot] = -whitening.T @ whitening
    for band in bands:
        matrix[band, : band.stop] *= -1
        matrix[: band.start, band] = matrix[band, : band.start].T


def _eliminate(matrix: Array, factor: Array, band: slice) -> None:
    matrix[band, : band.stop] -= factor[band] @ factor[: band.stop].T
