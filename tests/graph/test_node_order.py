import random

import pytest

from commdetect.graph.node_order import node_order


@pytest.mark.parametrize("prefix", ["", "9606.ENSP0000é"])
@pytest.mark.parametrize("letters", ["ab", "a\0é😀\ud800\uffff", "a\1é😀\ud800\uffff"])
def test_texts_sort_by_code_point(prefix, letters):
    rng = random.Random(0)
    for size in [1, 2, 3, 5, 20, 300] * 10:
        names = list({prefix + "".join(rng.choices(letters, k=rng.randrange(12))): 0 for _ in range(size)})
        assert [names[place] for place in node_order(names)] == sorted(names)


@pytest.mark.parametrize("largest", [50, 10**18 - 1, 10**19])
def test_integers_sort_by_value(largest):
    rng = random.Random(0)
    names = list({str(rng.randint(-largest, largest)): 0 for _ in range(60)})
    assert [names[place] for place in node_order(names)] == sorted(names, key=int)
