import networkx as nx
import numpy as np
import pandas as pd
import pytest

import commdetect
from commdetect import InputError

KARATE = nx.karate_club_graph()
CLUBS = dict(KARATE.nodes(data="club"))
SETS = {club: {node for node in KARATE if CLUBS[node] == club} for club in CLUBS.values()}
FRAME = pd.DataFrame({"community": CLUBS.values(), "node": CLUBS.keys()})[::-1]

FORMS = {
    "labels": CLUBS,
    "named sets": SETS,
    "sets": list(SETS.values()),
    "series": pd.Series(CLUBS)[::-1],
    "frame": FRAME,
}


@pytest.mark.parametrize("grouping", FORMS.values(), ids=FORMS)
def test_every_form_is_the_same_partition(grouping):
    expected = nx.community.modularity(KARATE, SETS.values(), weight=None)
    assert commdetect.modularity(KARATE, grouping) == pytest.approx(expected)
    rows = commdetect.compare(KARATE, methods="none", partition=[CLUBS, grouping], truth=grouping)
    assert rows.ari.tolist() == [1, 1]


def test_compare_takes_one_frame():
    assert commdetect.compare(KARATE, methods="none", partition=FRAME, truth=CLUBS).nmi.tolist() == [1]


def test_a_partition_of_other_edges_is_judged_on_these():
    found = commdetect.leiden(KARATE, weight="weight")
    ring = nx.cycle_graph(34)
    assert commdetect.modularity(ring, found) == pytest.approx(nx.community.modularity(ring, found.communities))
    with pytest.raises(InputError, match="1 node not in the graph"):
        commdetect.modularity(nx.cycle_graph(range(1, 35)), found)


@pytest.mark.parametrize("missing", [None, np.nan])
@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_a_missing_label_is_no_community(kind, missing):
    labels = kind(CLUBS | {0: missing, 33: missing})
    with pytest.raises(InputError, match=r"2 nodes in the graph but in no community \(0, 33\)"):
        commdetect.modularity(KARATE, labels)
    assert commdetect.compare(KARATE, methods="none", partition=CLUBS, truth=labels).ari.tolist() == [1]


@pytest.mark.parametrize(
    ("grouping", "remedy"),
    [("clubs.csv", "read_partition"), (np.zeros(34, int), "zip"), (FRAME.rename(columns={"node": "id"}), "'id'")],
)
def test_other_things_name_the_remedy(grouping, remedy):
    with pytest.raises(TypeError, match=remedy):
        commdetect.modularity(KARATE, grouping)


def test_names_are_matched_in_any_order_and_never_by_their_count():
    graph = nx.relabel_nodes(KARATE, str)
    groups = [sorted(map(str, members), reverse=True) for members in SETS.values()]
    assert commdetect.modularity(graph, groups) == pytest.approx(nx.community.modularity(graph, groups, weight=None))
    groups[0][0] = groups[1][0]
    with pytest.raises(InputError, match="1 node listed more than once"):
        commdetect.modularity(graph, groups)
