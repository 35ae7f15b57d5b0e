from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from matplotlib.collections import PolyCollection

import commdetect
from commdetect import Cover, InputError, Network, Partition, read_cover, read_network
from commdetect.core.choices import PARTITION_FILES
from tests.planted import cliques

NETWORK = Network("abcde", [0, 1, 2], [1, 2, 3])


@pytest.fixture
def graph(cli):
    rows = [*cliques(["=A1", "b c", "007", "#d", "x"], ["e", "f", 'g"', "x"]).edges, ("lone", "")]
    Path("g.csv").write_text(
        "source,target\n" + "".join(",".join('"' + end.replace('"', '""') + '"' for end in row) + "\n" for row in rows)
    )
    return "g.csv"


def test_communities_come_largest_first_with_their_support_and_names():
    cover = Cover(NETWORK, [3, 2, 0, 1, 2, 2, 1, 2], [0, 0, 5, 5, 5, 5, 2, 2], np.arange(6) / 10, names="uvwxyz")
    assert cover.members() == [list("abc"), list("bc"), list("cd")]
    assert (cover.support.tolist(), cover.names) == ([0.5, 0.2, 0], list("zwu"))
    assert cover.membership == {"a": [0], "b": [0, 1], "c": [0, 1, 2], "d": [2], "e": []}
    assert list(cover.to_frame()) == ["node", "community", "support", "label"]


@pytest.mark.parametrize("arrays", [([5], [0]), ([0, 1], [0]), ([0], [-1]), ([0], [1], [0.5])])
def test_refuses_arrays_that_break_its_rules(arrays):
    with pytest.raises(InputError):
        Cover(NETWORK, *arrays)


@pytest.mark.parametrize("kind", PARTITION_FILES)
def test_every_format_reads_back(cli, graph, kind):
    cli("complexes", graph, "-o", f"c.{kind}")
    network = read_network(graph)
    expected = commdetect.complexes(network).to_frame()
    assert len(expected) == 9 and read_cover(f"c.{kind}", network).to_frame().equals(expected)
    assert [row["overlap"] for row in cli("match", f"c.{kind}", f"c.{kind}").rows] == ["1.0", "1.0"]
    assert "cover" in cli("modularity", graph, f"c.{kind}", status=1).stderr


@pytest.mark.parametrize("read", [nx.read_graphml, nx.read_gexf])
def test_other_programs_see_a_node_in_several(cli, graph, read):
    name = read.__name__.replace("read_", "c.")
    cli("complexes", graph, "-o", name)
    assert read(name).nodes["x"]["communities"] == "0;1" and "communities" not in read(name).nodes["lone"]


def test_a_shared_node_is_drawn_with_a_slice_for_each_community():
    graph = cliques("abcdx", "efghx", "ijklx")
    for cover in commdetect.complexes(graph), [set("abcdx"), set("efghx"), set("ijklx")]:
        (slices,) = [each for each in commdetect.draw(graph, cover).axes[0].collections if type(each) is PolyCollection]
        assert len({tuple(colour) for colour in slices.get_facecolors()}) == len(slices.get_paths()) == 3


@pytest.mark.parametrize("graph", [nx.empty_graph(2), nx.empty_graph(400), nx.ring_of_cliques(1300, 5)])
def test_any_cover_can_be_drawn(graph):
    assert commdetect.draw(graph, commdetect.complexes(graph)).pixels("png", 20)


def test_a_partition_is_what_networkx_expects():
    graph = nx.karate_club_graph()
    partition = commdetect.leiden(graph, weight="weight")
    assert nx.community.modularity(graph, partition) == pytest.approx(partition.modularity)
    assert all(node in partition[community] for node, community in partition.membership.items())


def test_own_names_follow_their_communities(cli):
    assert Partition(NETWORK, [0, 1, 1, 2, 1], names="xyz").names == list("yxz")
    assert Partition(NETWORK, [1, 0, 0, 2, 0], names="012").names is None
    Path("p.csv").write_text("node,community\na,3B\nb,Staff\nc,Staff\n")
    for arguments in ["modularity", "-", "p.csv"], ["metrics", "-", "--partition", "p.csv"]:
        assert [row["label"] for row in cli(*arguments, "--per-community", stdin="a b\nb c").rows] == ["Staff", "3B"]
    legend = commdetect.draw(nx.path_graph(4), {0: "left", 1: "left", 2: "right", 3: "right"}).axes[1].get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["left", "right"]
