from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy.stats import spearmanr

from commdetect import UsageError, graphlet_distances, orbit_counts
from tests.graphs import SAMPLES


def test_agrees_with_scipys_correlations():
    graphs = {
        "club": nx.karate_club_graph(),
        "tree": nx.random_labeled_tree(50, seed=0),
        "grid": nx.grid_2d_graph(6, 9),
    }
    orbits = [f"o{orbit}" for orbit in (0, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11)]
    matrices = {
        name: spearmanr(np.vstack([orbit_counts(each)[orbits], np.ones(11)])).statistic for name, each in graphs.items()
    }
    rows = graphlet_distances(graphs).values.tolist()
    assert [row[:2] for row in rows] == [["club", "tree"], ["club", "grid"], ["tree", "grid"]]
    for first, second, distance in rows:
        assert distance == pytest.approx(np.linalg.norm(np.triu(matrices[first] - matrices[second])))


def test_a_constant_orbit_gives_a_number_and_one_graph_an_error():
    assert np.isfinite(graphlet_distances([nx.path_graph(2), nx.cycle_graph(5)]).gcd11).all()
    with pytest.raises(UsageError, match="two or more"):
        graphlet_distances([nx.path_graph(3)])


def test_the_command(cli):
    paths = sorted(SAMPLES.glob("*.tsv"))
    rows = cli("graphlets", *paths, "--distances", "--plot", "d.svg").rows
    assert [float(row["gcd11"]) for row in rows] == pytest.approx(graphlet_distances(paths).gcd11.tolist())
    assert "karate.tsv" in Path("d.svg").read_text()
