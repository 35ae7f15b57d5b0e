"""Choosing the resolution, limiting sizes, nesting, starting from a partition, and stability."""

import io
import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from Bio import Phylo

from commdetect import InputError, Network, Partition, UsageError, compare, leiden, louvain, match
from commdetect.methods.multilevel import driver
from commdetect.results.description_length import bits_saved
from tests.graphs import BRIDGED_TRIANGLES, SAMPLES, parsed, random_graph, with_values

both = pytest.mark.parametrize("method", [louvain, leiden])
RING = nx.ring_of_cliques(30, 5)


@pytest.fixture(scope="module")
def clustered():
    return nx.powerlaw_cluster_graph(2000, 3, 0.5, seed=1)


@pytest.fixture(scope="module")
def nested():
    """Four groups of 60, each of three groups of 20."""
    chances = [[0.7 if a == b else 0.15 if a // 3 == b // 3 else 0.003 for a in range(12)] for b in range(12)]
    return nx.stochastic_block_model([20] * 12, chances, seed=0)


def test_description_length_follows_its_definition():
    for seed in range(30):
        graph = random_graph(seed)
        partition, expected = leiden(graph, resolution=1.5), []
        for component in sorted(nx.connected_components(graph), key=min):
            groups, edges = [group for group in partition if group <= component], graph.subgraph(component).size()
            inside = sum(graph.subgraph(group).size() for group in groups)
            chance = sum(Fraction(nx.volume(graph, group), 2 * edges or 1) ** 2 for group in groups)
            terms = [(inside, chance), (edges - inside, 1 - chance)] if inside > chance * edges else []
            labellings = math.factorial(len(component)) // math.prod(math.factorial(len(each)) for each in groups)
            expected.append(sum(n * math.log2(n / edges / share) for n, share in terms if n) - math.log2(labellings))
        assert bits_saved(partition) == pytest.approx(expected, abs=1e-9)


@both
@pytest.mark.parametrize("objective", ["modularity", "cpm"])
def test_auto_finds_groups_far_below_the_resolution_limit(method, objective):
    graph = nx.random_partition_graph([12] * 250, 0.6, 0.001, seed=0)
    found = method(graph, resolution="auto", objective=objective)
    assert match(found, graph.graph["partition"], summary=True).ami[0] > 0.98
    assert (
        found.communities == method(graph, resolution=found.parameters["resolution"], objective=objective).communities
    )


def test_auto_finds_the_karate_clubs_two_sides():
    graph = nx.karate_club_graph()
    assert match(leiden(graph, resolution="auto"), dict(graph.nodes(data="club")), summary=True).ari[0] > 0.75


@pytest.mark.parametrize("values", [[1], [1, 2, 3], [1] * 30 + [10, 500]])
@pytest.mark.parametrize(
    "graph", [nx.gnm_random_graph(800, edges, 1) for edges in (900, 5000)] + [nx.barabasi_albert_graph(800, 3, 1)]
)
def test_auto_finds_nothing_in_noise(graph, values, caplog):
    found = leiden(with_values(graph, "w", values), weight="w", resolution="auto", trials=2)
    assert len(found) == nx.number_connected_components(graph) and "no evidence" in caplog.text


def test_auto_sees_structure_that_is_only_in_the_weights():
    graph = nx.complete_graph(40)
    nx.set_edge_attributes(graph, {(a, b): 1 + 4 * (a % 4 == b % 4) for a, b in graph.edges}, "w")
    assert leiden(graph, weight="w", resolution="auto").sizes.tolist() == [10] * 4


@pytest.mark.parametrize("objective", ["modularity", "cpm"])
@pytest.mark.parametrize("options", [{"resolution": "auto"}, {"communities": 9}, {"max_size": 15}])
def test_no_choice_depends_on_threads_or_the_unit_of_the_weights(nested, objective, options):
    first, second = (
        leiden(with_values(nested, "w", [unit, 3 * unit]), weight="w", objective=objective, threads=threads, **options)
        for unit, threads in [(1, 1), (0.037, 3)]
    )
    assert first.communities == second.communities


@both
def test_a_number_of_communities(method, nested, caplog):
    assert [len(method(nested, communities=count, trials=2)) for count in (1, 4, 7, 12, 240)] == [1, 4, 7, 12, 240]
    assert not caplog.text
    assert len(method(nx.complete_graph(9), communities=2)) == 1 and "the nearest is 1" in caplog.text
    with pytest.raises(InputError, match="3 components"):
        method(nx.empty_graph(3), communities=2)


def test_a_scan_covers_the_range_and_repeats_single_runs(nested):
    found = leiden(nested, resolution="auto", scan=True)
    scan = found.scan
    assert scan.resolution.is_monotonic_increasing and scan.communities.iloc[0] == 1 and scan.singletons.iloc[-1] >= 180
    assert scan.resolution[scan.description_length.idxmin()] == pytest.approx(found.resolution, rel=1)
    assert scan.description_length.iloc[0] == 0 and scan.agreement.min() < scan.agreement.max() == 1
    for row in scan.iloc[::3].itertuples():
        single = leiden(nested, resolution=row.resolution)
        assert (row.communities, row.largest, row.modularity) == (len(single), single.sizes[0], single.modularity)


@both
@pytest.mark.parametrize("most", [1, 7, 50])
def test_no_community_is_left_above_the_size(method, most, clustered):
    for graph in clustered, nx.complete_graph(120), nx.star_graph(120), *map(random_graph, range(10)):
        found, usual = method(graph, max_size=most), method(graph)
        assert found.sizes[0] <= most and all(nx.is_connected(graph.subgraph(group)) for group in found)
        assert all(group in found.communities for group in usual if len(group) <= most)
    assert method(nx.complete_graph(120), max_size=50).sizes.tolist() == [50, 50, 20]


@both
def test_a_hierarchy_has_the_planted_levels_and_no_more(method, nested):
    found = method(nested, resolution=0.5, hierarchy=True)
    assert [level.sizes.tolist() for level in found.hierarchy.levels] == [[60] * 4, [20] * 12]
    assert found.hierarchy.levels[0].communities == found.communities == method(nested, resolution=0.5).communities


@pytest.mark.parametrize("max_size", [None, 20])
def test_levels_nest_in_the_table_and_in_newick(cli, clustered, max_size):
    nx.write_edgelist(clustered, "g.txt", data=False)
    for name in "h.csv", "h.nwk", "h.svg":
        cli("leiden", "g.txt", "--hierarchy", name, *["--max-size", max_size] * bool(max_size))
    table = np.loadtxt("h.csv", int, delimiter=",", skiprows=1)
    levels = table[:, 1:].T
    assert all(len(set(zip(coarse, fine, strict=True))) == len(set(fine)) for coarse, fine in pairwise(levels))
    clades = Phylo.read(io.StringIO(Path("h.nwk").read_text()), "newick").root.clades
    for level in levels:
        expected = {frozenset(table[level == each, 0]) for each in set(level)}
        assert {frozenset(int(leaf.name) for leaf in clade.get_terminals()) for clade in clades} == expected
        clades = [child for clade in clades for child in clade.clades]
    assert "level 1" in Path("h.svg").read_text()


@both
def test_a_start_is_never_made_worse_and_is_kept_where_it_cannot_be_bettered(method, clustered):
    start = leiden(clustered, trials=10)
    assert method(clustered, initial=start, seed=5).modularity >= start.modularity - 1e-12
    arcs = [set(range(first, first + 4)) for first in range(1, 13, 4)]
    assert method(nx.cycle_graph(range(1, 13)), initial=arcs).communities == arcs


@both
def test_fixed_nodes_stay_together_and_apart(method):
    for seed in range(30):
        graph, rng = random_graph(seed), np.random.default_rng(seed)
        start = {node: rng.integers(4) for node in [*graph][::2]} | {"gone": 0}
        found = method(graph, initial=start, fixed=True, resolution=rng.choice([0, 1, 5])).membership
        pairs = {(start[node], found[node]) for node in graph if node in start}
        assert len(pairs) == len({old for old, _ in pairs}) == len({new for _, new in pairs})
    placed = method(parsed(BRIDGED_TRIANGLES), initial=["ab", "cd"], fixed=True)
    assert placed.members() == [list("cdef"), list("ab")]


def test_stability_follows_its_definition(clustered, monkeypatch):
    runs, usual = [], driver.trials_of
    monkeypatch.setattr(driver, "trials_of", lambda *given: (runs.append(each) or each for each in usual(*given)))
    found = leiden(clustered, trials=4, stability=True)
    for node, community, stability in found.stability.values[::50]:
        others = found[community] - {node}
        assert stability == pytest.approx(
            np.mean([len(others & run[run.membership[node]]) / len(others) for run in runs])
        )
    assert set(leiden(RING, objective="cpm", trials=5, stability=True).stability.stability) == {1}


@pytest.mark.parametrize("resolution", [0.5, 1, 4])
def test_leiden_leaves_no_improving_move(clustered, resolution):
    for seed, graph in enumerate([clustered, *map(random_graph, range(30))]):
        graph = with_values(graph, "w", [1, 2, 5] if seed % 2 else [1], seed)
        found, strengths = leiden(graph, weight="w", resolution=resolution), dict(graph.degree(weight="w"))
        totals, scale = found.totals(found.network.strengths), resolution / (2 * graph.size("w") or 1)
        for node, home in found.membership.items():
            ties = Counter({home: 0})
            for other, data in graph[node].items():
                ties[found.membership[other]] += data["w"]
            gains = {
                to: tie - scale * strengths[node] * (totals[to] - strengths[node] * (to == home))
                for to, tie in ties.items()
            }
            assert gains[home] >= max(*gains.values(), 0) - 1e-6


@pytest.mark.parametrize(
    "options",
    [
        {"resolution": "best"},
        {"resolution": -1},
        {"communities": 3, "resolution": 1},
        {"communities": 3, "max_size": 9},
        {"fixed": True},
        {"fixed": True, "initial": {0: 0}, "max_size": 5},
        {"stability": True},
        {"max_size": 0},
    ],
)
def test_contradictions_are_refused(options):
    with pytest.raises(UsageError, match=next(iter(options))):
        leiden(RING, **options)


@pytest.mark.parametrize("graph", [nx.empty_graph(0), nx.empty_graph(3), nx.path_graph(2)])
def test_everything_at_once_on_next_to_nothing(graph):
    found = leiden(graph, resolution="auto", trials=2, max_size=2, hierarchy=True, scan=True, stability=True)
    assert len(found) == nx.number_connected_components(graph) and len(found.stability) == len(graph)


def test_the_commands(cli):
    karate = SAMPLES / "karate.tsv"
    first = cli("leiden", karate, "--resolution", "auto", "--scan", "s.svg", "-o", "p.json")
    assert "chose resolution" in first.stderr and "chosen resolution" in Path("s.svg").read_text()
    assert len({row["community"] for row in cli("louvain", karate, "--initial", "p.json", "--fixed").rows}) == 2
    assert "also an input" in cli("leiden", karate, "--initial", "p.json", "-o", "p.json", status=1).stderr
    rows = cli(
        "compare", karate, "--methods", "leiden,aeb-cd", "--trials", 5, "--resolution", "auto", "--truth", "p.json"
    ).rows
    assert float(rows[0]["ami"]) > 0.7 > float(rows[1]["ami"])
    assert "--trials" in cli("compare", karate, "--methods", "aeb-cd", "--trials", 2, status=2).stderr


def test_inside_density_counts_pairs_inside_communities():
    network = Network.from_networkx(nx.path_graph(5))
    rows = compare(
        network, methods="none", partition=[Partition(network, labels) for labels in ([0, 0, 0, 1, 1], range(5))]
    )
    assert rows.inside_density[0] == 3 / 4 and math.isnan(rows.inside_density[1])
