import platform

import pytest

from tests.graphs import SAMPLES


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names an x86 processor")
def test_scores_are_the_same_to_the_bit_without_wide_vectors(cli, process):
    arguments = "betweenness", SAMPLES / "synthetic_proteins.tsv"
    plain = process(*arguments, env={"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""})
    assert plain.communicate()[0] == cli(*arguments).stdout
