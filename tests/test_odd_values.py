"""Extreme weights and unusual option values, across the public functions."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import commdetect
from commdetect import InputError, UsageError

pytestmark = pytest.mark.filterwarnings("error")

KARATE = nx.karate_club_graph()
CLUBS = dict(KARATE.nodes(data="club"))
HUGE, TINY = 2.0**1021, 2.0**-1074


def scaled(factor):
    return nx.Graph((*ends, {"weight": weight * factor}) for *ends, weight in KARATE.edges(data="weight"))


@pytest.mark.parametrize("factor", [HUGE, 2.0**600, 2.0**-600, TINY])
@pytest.mark.parametrize("method", ["girvan_newman", "louvain", "leiden", "label_propagation"])
def test_partitions_ignore_the_unit_of_weight(method, factor):
    found, usual = (getattr(commdetect, method)(graph, weight="weight") for graph in (scaled(factor), KARATE))
    assert found.communities == usual.communities
    assert found.modularity == pytest.approx(nx.community.modularity(KARATE, found.communities))


@pytest.mark.parametrize("factor", [HUGE, 2.0**600, TINY])
def test_ratios_ignore_the_unit_of_weight_and_totals_keep_it(factor):
    found, usual = (
        commdetect.metrics(graph, partition=CLUBS, per_community=True, weight="weight")
        for graph in (scaled(factor), KARATE)
    )
    assert found.conductance.tolist() == pytest.approx(usual.conductance.tolist())
    assert found.total_weight.tolist() == [total * factor for total in usual.total_weight.tolist()]


def test_a_score_per_weight_is_right_or_refused():
    found, usual = (commdetect.aeb_cd(graph, weight="weight", threshold="best") for graph in (scaled(HUGE), KARATE))
    assert found.communities == usual.communities
    with pytest.raises(InputError, match="multiply all weights"):
        commdetect.aeb_cd(scaled(TINY), weight="weight")


def test_small_numpy_integers_do_not_wrap():
    found, usual = (
        commdetect.modularity_significance(KARATE, CLUBS, null_model=kind(127), seed=kind(127), threads=kind(127))
        for kind in (np.int8, int)
    )
    pd.testing.assert_frame_equal(found, usual)


@pytest.mark.parametrize(
    ("function", "options"),
    [
        ("leiden", {"trials": 2.5}),
        ("leiden", {"seed": None}),
        ("louvain", {"seed": 0.5}),
        ("metrics", {"threads": 1.5}),
        ("girvan_newman", {"communities": 2.5}),
        ("edge_betweenness", {"top": 2.5}),
        ("edge_betweenness", {"samples": 0.1}),
        ("aeb_cd", {"seed": None}),
    ],
)
def test_counts_are_whole_numbers(function, options):
    with pytest.raises(UsageError, match=f"{next(iter(options))}= must be a whole number"):
        getattr(commdetect, function)(KARATE, **options)
