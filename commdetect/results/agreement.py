"""How alike two groupings of the same nodes are."""

from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array, offsets_of

_DEVIATIONS = 12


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


def adjusted_mutual_information(first: Array, second: Array) -> float:
    """Mutual information beyond chance, over the most that the mean entropy allows (Vinh, Epps and Bailey 2010)."""
    nmi, sizes = agreement(first, second).nmi, [sizes[sizes > 0] for sizes in map(np.bincount, (first, second))]
    if nmi == 1:
        return 1.0
    entropy, expected = (_entropy(sizes[0]) + _entropy(sizes[1])) / 2, _expected_information(*sizes)
    return (nmi * entropy - expected) / (entropy - expected)


def _expected_information(first_sizes: Array, second_sizes: Array) -> float:
    """Over the hypergeometric overlaps of each two sizes. Those too far from the mean to add anything are left out."""
    from scipy.special import gammaln

    total, expected = int(first_sizes.sum()), 0.0
    logs = gammaln(np.arange(total + 1) + 1)  # of factorials
    others, other_counts = np.unique(second_sizes, return_counts=True)
    for size, count in zip(*np.unique(first_sizes, return_counts=True), strict=True):
        means = size * others / total
        reach = _DEVIATIONS * (np.sqrt(means) + 2)
        least = np.maximum(np.maximum(size + others - total, means - reach), 1).astype(np.int64)
        lengths = (np.minimum(np.minimum(size, others), means + reach).astype(np.int64) - least + 1).clip(0)
        shared = np.arange(lengths.sum()) + np.repeat(least - offsets_of(lengths)[:-1], lengths)
        other = others.repeat(lengths)
        ways = logs[size] + logs[other] + logs[total - size] + logs[total - other] - logs[total]
        ways -= logs[shared] + logs[size - shared] + logs[other - shared] + logs[total - size - other + shared]
        terms = shared / total * np.log(total * shared / (size * other)) * np.exp(ways)
        expected += float(count * (terms * other_counts.repeat(lengths)).sum())
    return expected
