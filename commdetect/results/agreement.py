"""How alike two groupings of the same nodes are."""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array


class Agreement(NamedTuple):
    """Both scores are 1 for equal groupings. The adjusted Rand index is about 0 for unrelated ones."""

    nmi: float
    ari: float


def agreement(first: Array, second: Array) -> Agreement:
    """Mutual information over the mean of the entropies (Danon et al. 2005), and Hubert and Arabie's 1985 index."""
    _, overlaps = np.unique(first.astype(np.int64) << 32 | second, return_counts=True)
    first_sizes, second_sizes = (sizes[sizes > 0] for sizes in map(np.bincount, (first, second)))
    if len(overlaps) == len(first_sizes) == len(second_sizes):  # equal, which covers every case of 0 / 0
        return Agreement(1.0, 1.0)
    entropies = _entropy(first_sizes) + _entropy(second_sizes)
    information = max(entropies - _entropy(overlaps), 0.0)
    # Python's integers, since products of pair counts overflow 64 bits from about 80,000 nodes.
    pairs = len(first) * (len(first) - 1) // 2
    in_first, in_second, in_both = (
        int((sizes * (sizes - 1)).sum()) // 2 for sizes in (first_sizes, second_sizes, overlaps)
    )
    by_chance = in_first * in_second
    return Agreement(
        2 * information / entropies,
        2 * (in_both * pairs - by_chance) / ((in_first + in_second) * pairs - 2 * by_chance),
    )


def _entropy(sizes: Array) -> float:
    shares = sizes / sizes.sum()
    return float(-(shares * np.log(shares)).sum())
