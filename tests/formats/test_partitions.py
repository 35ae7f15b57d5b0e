import re

import networkx as nx
import pandas as pd
import pytest

from commdetect import InputError, Network, read_network, read_partition
from commdetect.inputs.groupings import read_memberships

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
        ("a,0\nb,0\nc,1\nd,NA\n", "in no community ('d')"),
        ("z,0\na,0\nb,0\nc,1\nd,1\n", "1 node not in the graph ('z')"),
        ("a,0\nb,0\nc,1\nd,1\na,1\n", "listed more than once ('a')"),
        ("node,x,y\na,0,0\nb,0,1\nc,1,1\nd,1,0\n", "--community-column"),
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


def listed(found):
    """Each group's members, under its name or else its number."""
    groups = {}
    for node, group in zip(found.nodes, found.groups.tolist(), strict=True):
        groups.setdefault(found.names[group] if found.names else group, []).append(node)
    return {name: "".join(members) for name, members in groups.items()}


def test_memberships_are_unchecked(saved):
    assert listed(read_memberships(saved("z,0\na,0\na,1\n"), LETTERS)) == {"0": "za", "1": "a"}
    assert listed(read_memberships(saved("a z\nb y\n"), LETTERS, groups=True)) == {0: "az", 1: "by"}


def graphml(**attributes):
    graph = nx.path_graph("abcd")
    for title, values in attributes.items():
        nx.set_node_attributes(graph, dict(zip("abcd", values, strict=False)), title)
    return "\n".join(nx.generate_graphml(graph))


@pytest.mark.parametrize("network", [LETTERS, None])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.csv", "node,community,support\na,0,0.93\nb,0,0.93\nb,4,0.5\nc,4,0.5\n"),
        ("c.gmt", "# a note\n0\tsupport=0.93\ta\tb\n4\tsupport=0.5\tb\tc\t\n"),
        ("piped", "0\tsupport=0.93\ta\tb\n4\tsupport=0.5\tb\tc\n"),
        ("c.json", '{"communities": {"0": ["a", "b"], "4": ["b", "c"]}, "support": [0.93, 0.5]}'),
        ("c.graphml", graphml(communities=["0", "0;4", "4"], supports=["0.93", "0.93;0.5", "0.5"], group="wxyz")),
        ("c.txt", "ComplexID\tComplexName\tsubunits(Gene name)\tsupport\n7\t0\ta;b\t0.93\n8\t4\tb; c\t0.5\n"),
        ("c.csv", "team,members,support\n0,\"['a', 'b']\",0.93\n4,\"['b', 'c']\",0.5\n"),
    ],
)
def test_spellings_of_one_cover(saved, name, text, network):
    found = read_memberships(saved(text, name), network)
    assert (listed(found), found.support.tolist()) == ({"0": "ab", "4": "bc"}, [0.93, 0.5])
    with pytest.raises(InputError, match=rf"{name}: this grouping is a cover.*'b'"):
        read_partition(saved(text, name), LETTERS)


@pytest.mark.parametrize(
    "text",
    [
        "a 1\nb 1\nc 2\nd 2\n",
        "1,a\n1,b\n2,c\n2,d\n1,e\n",
        "who;team\na;1\nb;1\nc;2\nd;2\n",
        "My result\nName,Cluster\na,x\nb,x\nc,y\nd,y\n",
        ",leiden,size\na,0,1\nb,0,2\nc,1,3\nd,1,4\n",
        "Id,Label,modularity_class\n0,a,1\n1,b,1\n2,c,0\n3,d,0\n",
        "a b\nc d\n",
        "a\tb\te\nc\td\n",
        "x\t\ta\tb\ny\t\tc\td\n",
    ],
)
def test_a_grouping_needs_no_graph(saved, text):
    assert [members.strip("e") for members in listed(read_memberships(saved(text))).values()] == ["ab", "cd"]


def test_one_of_several_candidates_must_be_chosen(saved):
    path = saved(",group,seurat_clusters,kind\na,x,0,p\nb,y,0,q\nc,x,1,q\nd,y,1,q\n")
    with pytest.raises(InputError, match="'group', 'seurat_clusters'; pick one with"):
        read_partition(path, LETTERS)
    assert read_partition(path, LETTERS, community_column=3).communities == HALVES
    assert listed(read_memberships(path, community_column="kind")) == {"p": "a", "q": "bcd"}
    alike = saved("node,cluster_id,cluster_name\na,1,x\nb,1,x\nc,2,y\nd,2,y\n")
    assert listed(read_memberships(alike)) == {"x": "ab", "y": "cd"}


def test_our_json_keeps_its_method(saved):
    path = saved('{"method": "leiden", "parameters": {"resolution": 0.5}, "communities": [["a", "b"], ["c", "d"]]}')
    found = read_partition(path, LETTERS)
    assert (found.method, found.parameters) == ("leiden", {"resolution": 0.5})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.clu", "*Vertices 4\n1\n1\n2\n2\n"),
        ("p.clu", "1\n1\n2\n2\n"),
        ("p.paj", "*Network n\n*Vertices 4\n*Edges\n1 2\n*Partition p\n*Vertices 4\n1\n1\n2\n2\n*Vector v\n"),
        ("piped", "# v2\n# node_id module flow\n2 1 0.3\n1 1 0.2\n3 2 0.3\n4 2 0.2\n"),
        ("p.tree", '# path flow name node_id\n1:1 0.3 "3" 2\n1:2 0.2 "1" 1\n2:1:1 0.3 "2" 3\n2:2:1 0.2 "4" 4\n'),
    ],
)
def test_pajek_and_infomap_go_by_vertex_number(saved, name, text):
    network = read_network(saved('*Vertices 4\n1 "1"\n2 "3"\n3 "2"\n4 "4"\n*Edges\n1 2\n3 4\n', "g.net"))
    assert read_partition(saved(text, name), network).communities == [{"1", "3"}, {"2", "4"}]


def test_vertex_numbers_need_a_numbered_graph(saved):
    path = saved("*Vertices 4\n1\n1\n2\n2\n", "p.clu")
    assert read_partition(path, nx.path_graph(4)).communities == [{0, 1}, {2, 3}]
    with pytest.raises(InputError, match="give the Pajek file"):
        read_partition(path, LETTERS)


def test_parquet(tmp_path):
    path = tmp_path / "p.parquet"
    pd.DataFrame({"size": 1.5, "leiden": pd.Categorical(list("xxyy"))}, index=list("abcd")).to_parquet(path)
    assert listed(read_memberships(path, LETTERS)) == {"x": "ab", "y": "cd"}
    pd.DataFrame({"name": ["x", "y"], "members": [["a", "b"], ["c", "d"]]}).to_parquet(path)
    assert listed(read_memberships(path)) == {"x": "ab", "y": "cd"}
