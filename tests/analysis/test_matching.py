from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from commdetect import InputError, match


def random_cover(rng):
    return [set(rng.choice(25, rng.integers(1, 9)).tolist()) for _ in range(rng.integers(3, 14))]


def overlaps_of(known, found):
    shared = np.array([[len(a & b) for b in found] for a in known])
    return shared, shared**2 / np.outer(list(map(len, known)), list(map(len, found)))


@pytest.mark.parametrize("seed", range(30))
def test_agrees_with_the_dense_definitions(seed):
    rng = np.random.default_rng(seed)
    found, known = random_cover(rng), random_cover(rng)
    shared, overlap = overlaps_of(known, found)
    rows = match(found, known)
    assert rows.overlap.tolist() == pytest.approx(overlap.max(axis=1))
    assert rows["first"].tolist() == [row.argmax() if row.any() else None for row in overlap]

    shared, overlap = overlaps_of(*(list(set(map(frozenset, groups))) for groups in (known, found)))
    recall, precision = ((overlap.max(axis=axis) > 0.25).mean() for axis in (1, 0))
    sensitivity = shared.max(axis=1).sum() / sum(map(len, set(map(frozenset, known))))
    usable = overlap * (overlap > 0.2)
    assert match(found + found[:1], known, summary=True).iloc[0, :5].tolist() == pytest.approx(
        [
            recall,
            precision,
            2 * recall * precision / (recall + precision or 1),
            np.sqrt(sensitivity * shared.max(axis=0).sum() / shared.sum()),
            usable[linear_sum_assignment(usable, maximize=True)].sum() / len(usable),
        ]
    )


@pytest.mark.parametrize(("nodes", "counts"), [(12, (2, 3)), (300, (1, 4)), (300, (300, 7)), (20_000, (3, 40))])
def test_ami_and_ari_are_scikit_learns_over_the_common_nodes(nodes, counts):
    rng = np.random.default_rng(0)
    first = rng.integers(counts[0], size=nodes)
    second = np.where(rng.random(nodes) < 0.5, first % counts[1], rng.integers(counts[1], size=nodes))
    row = match(dict(enumerate(first)) | {-1: 0}, dict(enumerate(second)) | {-2: 1}, summary=True).iloc[0]
    assert row.ami == pytest.approx(adjusted_mutual_info_score(first, second), abs=1e-9)
    assert row.ari == pytest.approx(adjusted_rand_score(first, second))


def test_a_cover_has_no_ami():
    assert match([{1, 2}, {2, 3}], [{1, 2, 3}], summary=True)[["ami", "ari"]].isna().all(axis=None)


def test_the_graph_cuts_both_before_sizes_count():
    known = {"half out": {0, 1, 8, 9}, "in": {2, 3, 4, 9}}
    rows = match([{0, 1, 2, 3, 4, 7}], known, graph=nx.path_graph(6), min_size=3)
    assert rows.values.tolist() == [["in", 0, 3, 5, 3, 0.6]]


@pytest.mark.parametrize(
    ("spelling", "spotted"), [("4932.{}", "'4932.'"), ("{}.9", "'.9'"), ("uniprot:{}.12", "'uniprot:'")]
)
def test_a_prefix_or_version_is_spotted_and_can_be_stripped(spelling, spotted):
    plain, dressed = [list("abc"), list("de")], [list(map(spelling.format, group)) for group in ("abc", "de")]
    for pair in (plain, dressed), (dressed, plain):
        with pytest.raises(InputError, match=f"strip.ids.*{spotted}"):
            match(*pair)
        assert match(*pair, strip_ids=True).overlap.tolist() == [1, 1]
    assert match(plain, plain, graph=nx.path_graph(dressed[0] + dressed[1]), strip_ids=True).shared.tolist() == [3, 2]


def test_few_matching_names_are_shown_from_both_sides(caplog):
    match([set(range(20))], [{0, *"abcdefghijk"}])
    assert "only 1 of 12 names match" in caplog.text and "the first has 1, 2, 3" in caplog.text


def test_the_command(cli):
    Path("a.csv").write_text("node,community\na,0\nb,0\nc,0\nd,1\ne,1\nf,1\n")
    Path("b.gmt").write_text("one\t\ta\tb\tc\td\ntwo\t\td\te\tf\nthree\t\tx\ty\tz\n")
    printed = cli("match", "a.csv", "b.gmt", "--plot", "flows.svg").stdout
    assert printed.split()[1:] == ["one,0,4,3,3,0.75", "two,1,3,3,3,1.0", "three,,3,0,0,0.0"]
    assert "two (3 nodes)" in Path("flows.svg").read_text()
    assert "--weight" in cli("match", "a.csv", "b.gmt", "--weight", "w", status=2).stderr
    assert "also an input" in cli("match", "a.csv", "b.gmt", "-o", "a.csv", status=1).stderr


def test_a_column_for_each_file_or_for_the_one_that_has_it(cli):
    Path("cells.csv").write_text("node,leiden,louvain\na,0,0\nb,0,1\nc,1,1\n")
    Path("b.gmt").write_text("ab\t\ta\tb\n")
    option = "--community-column"
    assert cli("match", "cells.csv", "b.gmt", option, "leiden").rows[0]["overlap"] == "1.0"
    assert cli("match", "cells.csv", "cells.csv", option, "leiden", option, "louvain").rows[0]["overlap"] == "0.5"
    assert "nope" in cli("match", "cells.csv", "b.gmt", option, "nope", status=1).stderr
