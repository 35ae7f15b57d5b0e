import json
import logging
from collections import Counter
from math import log2

import infomap as reference
import networkx as nx
import numpy as np
import pytest

import commdetect
from tests.graphs import SAMPLES, random_graph, with_values

KARATE = nx.Graph(nx.karate_club_graph().edges)


def reference_codelength(graph, labels=None, **options):
    """What the reference program finds, or makes of `labels`. Nodes are 0 to n - 1, and `w` is the weight."""
    program = reference.Infomap()
    program.add_links([(*edge, values.get("w", 1)) for *edge, values in graph.edges(data=True)])
    options = reference.Options(
        **{"two_level": True, "directed": graph.is_directed()} | options, no_infomap=bool(labels)
    )
    start = labels and {node: label for node, label in labels.items() if graph.degree(node)}
    return program.run(options=options, initial_partition=start).codelength


def planted(seed, directed):
    """Several components and, with directions, dangling nodes and nodes that no arc enters."""
    parts = [nx.planted_partition_graph(5, 12, 0.25, 0.02, seed + part, directed) for part in range(2)]
    graph = nx.disjoint_union_all(parts)
    graph.add_edges_from([(0, 120), (70, 121), (122, 5)])
    return with_values(graph, "w", [0.5, 1, 4], seed)


def rings_of_cliques():
    """Eight rings of six cliques, joined in a ring themselves."""
    graph = nx.disjoint_union_all([nx.ring_of_cliques(6, 4)] * 8)
    graph.add_edges_from((24 * ring + 2, (24 * ring + 39) % 192) for ring in range(8))
    return graph


def multilevel_codelength(graph, levels, markov_time):
    """From the definition, for an undirected graph: each codebook's rate times its entropy."""
    paths = {node: tuple(level.membership[node] for level in levels) for node in graph}
    members = Counter(path[:depth] for path in paths.values() for depth in range(len(levels) + 1))
    # A community that is repeated on the next level was not divided, and has no second codebook.
    modules = {
        node: [()]
        + [path[:depth] for depth in range(1, len(path) + 1) if members[path[:depth]] < members[path[: depth - 1]]]
        for node, path in paths.items()
    }
    crossing, books = Counter(), {}
    for a, b in graph.edges:
        crossing.update(set(modules[a]) ^ set(modules[b]))
    for node, chain in modules.items():
        books.setdefault(chain[-1], {})[node] = graph.degree(node)
        for parent, child in nx.utils.pairwise(chain):
            books.setdefault(parent, {})[child] = books.setdefault(child, {})["exit"] = markov_time * crossing[child]
    rates = [list(book.values()) for book in books.values()]
    return -sum(rate * log2(rate / sum(book)) for book in rates for rate in book if rate) / (2 * graph.size())


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("markov_time", [0.4, 1, 2.5])
def test_the_codelength_is_the_reference_programs(directed, markov_time):
    for seed in range(4):
        graph = planted(seed, directed)
        found = commdetect.infomap(graph, weight="w", markov_time=markov_time)
        expected = reference_codelength(graph, found.membership, markov_time=markov_time)
        assert found.codelength == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("directed", [False, True])
def test_finds_codes_as_short_as_the_reference_program(directed):
    graphs = [planted(seed, directed) for seed in range(8)]
    ratios = [commdetect.infomap(graph, weight="w").codelength / reference_codelength(graph) for graph in graphs]
    assert np.mean(ratios) < 1.001 and max(ratios) < 1.01


def test_a_larger_graph_is_as_short_and_the_same_on_any_threads():
    graph = nx.powerlaw_cluster_graph(3000, 4, 0.6, seed=1)
    one, three = (commdetect.infomap(graph, trials=2, hierarchy=True, threads=threads) for threads in (1, 3))
    assert one.codelength < 1.002 * reference_codelength(graph)
    assert one.hierarchy.to_frame().equals(three.hierarchy.to_frame()) and one.communities == three.communities


def test_has_no_resolution_limit_on_a_ring_of_cliques():
    assert commdetect.infomap(nx.ring_of_cliques(30, 5)).sizes.tolist() == [5] * 30


def test_directions_change_the_flow():
    """Arcs between the cycles all run one way, and are too many for the cycles to stand out without directions."""
    graph = nx.disjoint_union_all([nx.complete_graph(6, nx.DiGraph)] * 2)
    graph.add_edges_from((source, target) for source in range(6) for target in range(6, 12) if (source + target) % 2)
    assert commdetect.infomap(graph).codelength == pytest.approx(reference_codelength(graph, num_trials=5), abs=1e-6)
    assert commdetect.infomap(graph).codelength < commdetect.infomap(graph, directed=False).codelength - 0.1


def test_a_random_graph_stays_whole_and_says_so(caplog):
    assert len(commdetect.infomap(nx.gnm_random_graph(200, 2000, seed=1))) == 1
    assert "collapsed" in caplog.text and "markov_time" in caplog.text


def test_a_longer_markov_time_gives_fewer_communities():
    counts = [len(commdetect.infomap(KARATE, markov_time=time)) for time in (1e-6, 0.5, 1, 1e6)]
    assert counts == sorted(set(counts), reverse=True) and (counts[0], counts[-1]) == (34, 1)


@pytest.mark.parametrize("markov_time", [0, -1, float("nan"), float("inf"), "1"])
def test_refuses_an_impossible_markov_time(markov_time):
    with pytest.raises(commdetect.UsageError, match="markov_time"):
        commdetect.infomap(KARATE, markov_time=markov_time)


def test_trials_keep_the_shortest(caplog):
    graph = nx.grid_2d_graph(15, 15)
    with caplog.at_level(logging.INFO, "commdetect"):
        best = commdetect.infomap(graph, trials=12)
    assert best.codelength < commdetect.infomap(graph).codelength
    assert f"12 trials gave codelength {best.codelength:.4f} to" in caplog.text


def test_the_hierarchy_finds_the_rings_and_their_cliques():
    graph = rings_of_cliques()
    found = commdetect.infomap(graph, hierarchy=True, trials=10)
    assert [level.sizes.tolist() for level in found.hierarchy.levels] == [[24] * 8, [4] * 48]
    assert found.hierarchy.codelength == pytest.approx(reference_codelength(graph, two_level=False, num_trials=5))
    assert found.communities == commdetect.infomap(graph).communities


@pytest.mark.parametrize("markov_time", [0.5, 1, 2])
def test_the_hierarchy_is_nested_and_has_the_codelength_it_reports(markov_time):
    tree = nx.random_labeled_tree(600, seed=1)
    for graph in [tree, nx.disjoint_union(tree, rings_of_cliques()), KARATE, *map(random_graph, range(6))]:
        found = commdetect.infomap(graph, hierarchy=True, markov_time=markov_time)
        levels = found.hierarchy.levels
        for coarse, fine in nx.utils.pairwise(levels):
            assert len(set(zip(coarse.labels, fine.labels, strict=True))) == len(fine)
        assert found.hierarchy.codelength == pytest.approx(multilevel_codelength(graph, levels, markov_time))
        assert found.hierarchy.codelength <= found.codelength + 1e-9


def test_a_directed_hierarchy_is_as_short_as_the_reference_programs():
    graph = with_values(rings_of_cliques().to_directed(), "w", [1, 1.5])
    found = commdetect.infomap(graph, weight="w", hierarchy=True)
    expected = reference_codelength(graph, two_level=False, num_trials=5)
    assert found.hierarchy.codelength == pytest.approx(expected, rel=2e-3) and expected < 0.99 * found.codelength


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("count", [0, 1, 3])
def test_without_edges_there_is_nothing_to_code(kind, count):
    found = commdetect.infomap(nx.empty_graph(count, kind), hierarchy=True)
    assert (len(found), found.codelength, len(found.hierarchy.levels[0])) == (count, 0, count)


def test_the_command_reports_the_codelengths(cli, tmp_path):
    result = cli("infomap", SAMPLES / "karate.tsv", "--format", "json", "--hierarchy", "levels.csv")
    written = json.loads(result.stdout)
    assert written["codelength"] == commdetect.infomap(SAMPLES / "karate.tsv").codelength
    assert f"communities, codelength {written['codelength']:.4f} bits, modularity" in result.stderr
    assert (tmp_path / "levels.csv").read_text().startswith("node,level_0,level_1\n")
    assert "codelength" not in cli("leiden", SAMPLES / "karate.tsv", "--format", "json").stdout
