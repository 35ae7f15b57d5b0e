"""Invert a symmetric, positive definite matrix in place, by the sweep operator (Goodnight 1979) on fixed tiles.

Under `single_threaded_blas`, each product is one call whichever thread makes it, so the result does not depend on the
threads. Only the lower triangle is updated, which makes the work that of LAPACK's Cholesky inverse, n**3.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.parallel import PerThread, results_in_order, submit, thread_count

TILE = 128


def invert_in_place(matrix: Array, threads: int | None) -> None:
    """Raises `LinAlgError` if the matrix is not positive definite."""
    size = len(matrix)
    bands = [slice(start, min(start + TILE, size)) for start in range(0, size, TILE)][::-1]  # the widest first
    scratch = PerThread(lambda: np.empty(TILE * size))

    def eliminate(pivot: slice, whitening: Array, factor: Array, band: slice) -> None:
        """A band's share of one sweep, which is its rows and its tile in the pivot's row or column."""
        rows = matrix[band, : band.stop]
        rows -= np.matmul(factor[band], factor[: band.stop].T, scratch.own()[: rows.size].reshape(rows.shape))
        tile = matrix[band, pivot] if band.start > pivot.start else matrix[pivot, band].T
        tile[:] = factor[band] @ whitening

    with ThreadPoolExecutor(thread_count(threads)) as pool:
        for pivot in bands:
            whitening = np.linalg.inv(np.linalg.cholesky(matrix[pivot, pivot]))
            factor = np.concatenate([matrix[pivot, : pivot.start].T, matrix[pivot.start :, pivot]]) @ whitening.T
            work = partial(eliminate, pivot, whitening, factor)
            list(results_in_order((submit(pool, work, band) for band in bands if band != pivot), len(bands)))
            matrix[pivot, pivot] = -whitening.T @ whitening
    for band in bands:
        matrix[band, : band.stop] *= -1
    for band in bands:
        matrix[: band.start, band] = matrix[band, : band.start].T
