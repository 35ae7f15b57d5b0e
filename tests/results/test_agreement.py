import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from commdetect.results.agreement import agreement


def assert_matches_scikit_learn(first, second):
    expected = normalized_mutual_info_score(first, second), adjusted_rand_score(first, second)
    assert agreement(np.array(first), np.array(second)) == pytest.approx(expected, abs=1e-10)


def test_random_groupings():
    rng = np.random.default_rng(0)
    for size in [*range(2, 30), 300_000]:
        first = rng.integers(rng.integers(1, 9), size=size)
        assert_matches_scikit_learn(first, np.where(rng.random(size) < 0.5, first, rng.integers(12, size=size)))


@pytest.mark.parametrize("first", [[0, 0, 0, 0], [0, 1, 2, 3], [5, 5, 2, 2]])
@pytest.mark.parametrize("second", [[1, 1, 1, 1], [3, 2, 1, 0], [0, 1, 0, 1]])
def test_trivial_groupings(first, second):
    assert_matches_scikit_learn(first, second)
