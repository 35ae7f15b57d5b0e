import io
import json

import networkx as nx
import numpy as np
import pytest
from Bio import Phylo
from scipy.cluster.hierarchy import fcluster, is_valid_linkage

from commdetect import Partition, dendrogram
from commdetect.formats.write.trees import write_dendrogram
from tests.graphs import THREE_PIECES, parsed, random_graph


def written(tree, kind):
    stream = io.BytesIO()
    write_dendrogram(tree, stream, kind)
    return io.StringIO(stream.getvalue().decode())


def newick_leaves(tree):
    """Each leaf's name and depth, without Biopython's recursive traversal."""
    leaves, pending = [], [(Phylo.read(written(tree, "nwk"), "newick").root, 0)]
    while pending:
        clade, depth = pending.pop()
        pending += [(child, depth + child.branch_length) for child in clade.clades]
        if not clade.clades:
            leaves.append((clade.name, depth))
    return sorted(leaves)


@pytest.mark.parametrize("seed", range(6))
def test_scipy_cuts_the_linkage_as_we_do(seed):
    graph = random_graph(seed)
    tree = dendrogram(graph)
    linkage = np.loadtxt(written(tree, "csv"), delimiter=",", ndmin=2)
    assert is_valid_linkage(linkage)
    for count in range(nx.number_connected_components(graph), len(graph) + 1):
        labels = fcluster(linkage, len(graph) - count, "distance")
        assert Partition(tree.network, labels).communities == tree.cut(count).communities


def test_newick_keeps_names_as_text():
    names = ["a b", "O'Neil", "x:1", "(p,q);", "snake_case", "[note]", "Zoë", "007"]
    assert newick_leaves(dendrogram(nx.path_graph(names))) == [(name, 7) for name in sorted(names)]


@pytest.mark.parametrize("graph", [parsed(THREE_PIECES), nx.star_graph(5000), nx.empty_graph(3), nx.empty_graph(1)])
def test_every_node_is_under_the_root(graph):
    assert [name for name, _ in newick_leaves(dendrogram(graph))] == sorted(map(str, graph))


def test_json_is_a_flat_list_of_splits():
    splits = json.load(written(dendrogram(parsed(THREE_PIECES)), "json"))
    children = [child for split in splits for child in split["children"]]
    assert sorted(child["node"] for child in children if "node" in child) == list("abcpqxyz")
    assert sorted(child["split"] for child in children if "split" in child) == list(range(1, 7))
    assert [(split["id"], split["communities"], split["height"]) for split in splits] == [
        (index, index + 2, 7 - index) for index in range(7)
    ]
    assert [split["step"] for split in splits[:3]] == [None, None, 2]
    assert (splits[2]["source"], splits[2]["target"]) == ("a", "c")
