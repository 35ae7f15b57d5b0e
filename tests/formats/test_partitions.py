import re

import networkx as nx
import pytest

from commdetect import InputError, Network, read_partition
from commdetect.formats.read.partitions import read_memberships

LETTERS = Network.from_networkx(nx.path_graph("abcd"))
HALVES = [{"a", "b"}, {"c", "d"}]


@pytest.mark.parametrize(
    "text",
    [
        "node,community\na,0\nb,0\nc,1\nd,1\n",
        "\ufeffMy result\r\n\r\nNode;Cluster\r\na;x\r\nb;x\r\n# note\r\nc;y y\r\nd;y y\r\n;\r\n",
        "a 7\nb 7\nc 007\nd 007",
        "a\ta\nb\ta\nc\tc\nd\tc\n",
        "0,a\n0,b\n1,c\n1,d\n",
        "community,node\n0,a\n0,b\n1,c\n1,d\n",
        "who,team\na,red\nb,red\nc,blue\nd,blue\n",
        ",node,community\n0,a,0\n1,b,0\n2,c,1\n3,d,1\n",
        '"","x"\n"a",1\n"b",1\n"c",2\n"d",2\n',
        '"x"\n"a" 1\n"b" 1\n"c" 2\n"d" 2\n',
        '"name" "membership"\n"1" "a" 1\n"2" "b" 1\n"3" "c" 2\n"4" "d" 2\n',
        "Id,Label,degree,modularity_class\n0,a,1,0\n1,b,2,0\n2,c,2,1\n3,d,1,1\n",
        "# codelength 2 bits\n# node_id module flow\na 1 0.2\nb 1 0.3\nc 2 0.3\nd 2 0.2\n",
        "a\tb\nc\td\n",
        "a b\nd c\n",
        '{"communities": [["a", "b"], ["c", "d"]]}',
        '[["a", "b"], ["c", "d"]]',
        '{"a": 0, "b": 0, "c": "x", "d": "x"}',
        '{"first": ["a", "b"], "second": ["c", "d"]}',
        '[{"node": "a", "community": 0}, {"node": "b", "community": 0},'
        ' {"node": "c", "community": 1}, {"node": "d", "community": 1}]',
        "graph ["
        + "".join(f'node [ id {i} label "{name}" community {i // 2} ]' for i, name in enumerate("abcd"))
        + "]",
    ],
)
def test_spellings_of_one_partition(saved, text):
    assert read_partition(saved(text), LETTERS).communities == HALVES


@pytest.mark.parametrize("text", ["a b c\nd\n", "d\na\tb\tc\t\n", "a,b,c\nd,,\n", "a, b, c\nd\n"])
def test_one_community_a_line(saved, text):
    assert read_partition(saved(text), LETTERS).communities == [{"a", "b", "c"}, {"d"}]


def test_numbers_as_nodes(saved):
    graph = nx.path_graph(4)
    assert read_partition(saved("0 0\n1 0\n2 1\n3 1\n"), graph).communities == [{0, 1}, {2, 3}]
    assert read_partition(saved("0 1\n2 3\n"), graph).communities == [{0, 1}, {2, 3}]
    assert len(read_partition(saved("0 1\n1 2\n2 3\n3 0\n"), graph).communities) == 4
    assert read_partition(saved(",node,community\n0,3,0\n1,0,0\n2,1,1\n3,2,1\n"), graph).communities == [{0, 3}, {1, 2}]


def test_lone_names_with_spaces(saved):
    assert read_partition(saved("A B\nC D\n"), nx.Graph([("A B", "C D")])).communities == [{"A B"}, {"C D"}]


def test_awkward_names(saved):
    graph = nx.path_graph(["#ai", "New York", "Zo\u00eb", "=x"])
    expected = [{"#ai", "New York"}, {"Zo\u00eb", "=x"}]
    assert read_partition(saved("#ai,0\nNew York,0\nZoe\u0308,1\n'=x,1\n"), graph).communities == expected
    assert read_partition(saved("#ai\tNew York\nZo\u00eb\t=x\n"), graph).communities == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,0\nb,0\nc,1\n", "1 node in the graph but in no community ('d')"),
        ("a,0\nb,0\nc,1\nd,\n", "in no community ('d')"),
        ("z,0\na,0\nb,0\nc,1\nd,1\n", "1 node not in the graph ('z')"),
        ("a,0\nb,0\nc,1\nd,1\na,1\n", "listed more than once ('a')"),
        ("node,x,y\na,0,0\nb,0,1\nc,1,1\nd,1,0\n", "title the right one"),
        ("a,0,5\nb,0,6\nc,1,7\nd,1,8\n", "--groups"),
        ("node,community\n", "lists no nodes"),
        ("", "is empty"),
        ('{"communities": 3, "x": [1]}', "holds no partition"),
        ('<graphml><graph><node id="a"/></graph></graphml>', "`community`"),
    ],
)
def test_faults(saved, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_partition(saved(text), LETTERS)


def test_memberships_are_unchecked(saved):
    names, groups = read_memberships(saved("z,0\na,0\na,1\n"), LETTERS)
    assert (names, groups.tolist()) == (["z", "a", "a"], [0, 0, 1])
    names, groups = read_memberships(saved("a z\nb y\n"), LETTERS, groups=True)
    assert (names, groups.tolist()) == (["a", "z", "b", "y"], [0, 0, 1, 1])
