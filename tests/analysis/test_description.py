from collections import Counter
from pathlib import Path
from statistics import fmean, pstdev

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from commdetect import InputError, UsageError, complexes, describe, leiden
from tests.graphs import BRIDGED_TRIANGLES, parsed, random_graph, with_values
from tests.planted import cliques, planted_cover

HALVES = [set("abc"), set("def")]


def cases():
    for seed in range(12):
        graph = with_values(random_graph(seed), "w", [0.5, 1, 4], seed)
        yield graph, leiden(graph, resolution=1.5), ["w", None][seed % 2]
    graph = with_values(planted_cover(12, (4, 9), 0.9, 0.5)[0], "w", [1, 2])
    yield graph, complexes(graph), "w"


@pytest.mark.parametrize(("graph", "grouping", "weight"), list(cases()))
def test_communities_agree_with_networkx(graph, grouping, weight):
    for group, row in zip(grouping, describe(graph, grouping, weight=weight).itertuples(), strict=True):
        inside = graph.subgraph(group)
        assert (row.nodes, row.edges, row.density) == (len(group), inside.size(), pytest.approx(nx.density(inside)))
        is_defined = inside.size() and nx.volume(graph, group) < 2 * graph.size()
        assert not is_defined or row.conductance == pytest.approx(nx.conductance(graph, group, weight=weight))
        leaders = sorted(group, key=lambda node: (-inside.degree(node, weight), node))[:3]
        assert row.leaders == "; ".join(map(str, leaders))


@pytest.mark.parametrize(("graph", "grouping", "weight"), list(cases()))
def test_roles_follow_their_definitions(graph, grouping, weight):
    for row in describe(graph, grouping, weight=weight, per_node=True).itertuples():
        inside = graph.subgraph(grouping[row.community])
        strengths, ties = [strength for _, strength in inside.degree(weight=weight)], Counter()
        for other, data in graph[row.node].items():
            homes = [number for number, group in enumerate(grouping) if other in group] or [None]
            ties.update(dict.fromkeys(homes, data.get(weight, 1) / len(homes)))
        assert (row.degree, row.inside_degree) == (graph.degree[row.node], inside.degree[row.node])
        assert row.within_z == pytest.approx(
            (inside.degree(row.node, weight) - fmean(strengths)) / (pstdev(strengths) or 1)
        )
        assert row.participation == pytest.approx(bool(ties) - sum((tie / ties.total()) ** 2 for tie in ties.values()))
        others = sorted(ties.keys() - {row.community, None})
        assert row.second_community == max(others, key=lambda home: round(ties[home], 9), default=None)


def test_attributes_are_summed_up_over_the_members_that_have_them():
    people = pd.DataFrame(
        {"name": list("abcdez"), "team": ["y", "x", None, "y", "y", "x"], "nodes": [1, 2, np.nan, 3, 3, 9]}
    )
    rows = describe(parsed(BRIDGED_TRIANGLES), HALVES, nodes=people, by=["Team", "nodes"])
    assert rows.iloc[:, 6:].to_dict("list") == {"team": ["x", "y"], "team_share": [0.5, 1], "nodes_of_nodes": [1.5, 3]}
    with pytest.raises(InputError, match="only 'team', 'nodes'"):
        describe(parsed(BRIDGED_TRIANGLES), HALVES, nodes=people, by="age")
    with pytest.raises(UsageError, match="sets"):
        describe(parsed(BRIDGED_TRIANGLES), HALVES, sets=HALVES, per_node=True)


def test_a_graphs_own_attributes_count():
    graph = nx.karate_club_graph()
    rows = describe(graph, dict(graph.nodes(data="club")), by="club")
    assert rows.club.tolist() == rows.label.tolist() == ["Mr. Hi", "Officer"] and set(rows.club_share) == {1}


@pytest.mark.parametrize("per_node", [False, True])
def test_nothing_to_describe(per_node):
    graph = nx.empty_graph(2)
    assert len(describe(graph, complexes(graph), per_node=per_node)) == 0
    assert len(describe(graph, [{0}, {1}], per_node=per_node)) == 2


def test_a_workbook_has_a_sheet_for_each_table(cli):
    nx.write_edgelist(cliques("abcdefg", "hijklmn"), "g.txt", data=False)
    Path("n.csv").write_text("id,symbol,mass\na,=SEPT2,1.5\nb,007,2\n")
    Path("s.gmt").write_text("left\t\ta\tb\tc\td\te\tf\tg\nright\t\th\ti\tj\tk\tl\tm\n")
    cli("complexes", "g.txt", "-o", "c.csv")
    cli("describe", "g.txt", "c.csv", "--nodes", "n.csv", "--label", "symbol", "--sets", "s.gmt", "-o", "s.xlsx")
    sheets = {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook("s.xlsx", data_only=True)}
    assert list(sheets) == ["communities", "nodes", "enrichment"]
    assert sheets["communities"][1][5:7] == ("=SEPT2; 007; c", "left") and sheets["communities"][0][-1] == "support"
    assert [row[-2:] for row in sheets["nodes"][:3]] == [("symbol", "mass"), ("=SEPT2", 1.5), ("007", 2)]
    assert [row[1] for row in sheets["enrichment"]] == ["set", "left", "right"]
    assert cli("modularity", "g.txt", "s.xlsx").rows[0]["communities"] == "2"


@pytest.mark.parametrize("cell, mean", [("\N{MINUS SIGN}4", 0.5), ("-Inf", -np.inf), ("NA", 2), ("about 4", None)])
def test_odd_cells_among_numbers(cli, cell, mean):
    Path("g.txt").write_text("a b\nb c\nc d\n")
    Path("n.csv").write_text(f"node,change\na,1\nb,2\nc,3\nd,{cell}\n", "utf-8")
    result = cli("describe", "g.txt", "-", "--nodes", "n.csv", "--by", "change", "--groups", stdin="a b c d")
    assert ("has no mean" in result.stderr) == ("change_share" in result.rows[0]) == (mean is None)
    assert mean is None or float(result.rows[0]["change"]) == mean
