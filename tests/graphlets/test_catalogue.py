from math import isnan
from pathlib import Path

import networkx as nx
import pytest

from commdetect import graphlet_catalog
from commdetect.graphlets.catalogue import GRAPHLETS
from tests.graphs import connected_graphs


def test_every_connected_graph_is_listed_once():
    for graph in connected_graphs(5):
        assert sum(nx.is_isomorphic(graph, nx.Graph(graphlet.edges)) for graphlet in GRAPHLETS) == 1
    assert len({graphlet.name for graphlet in GRAPHLETS}) == len(GRAPHLETS) == 30
    assert [orbit for graphlet in GRAPHLETS for orbit in sorted(set(graphlet.orbits))] == list(range(73))


@pytest.mark.parametrize("graphlet", GRAPHLETS, ids=lambda graphlet: graphlet.name)
def test_an_orbit_is_the_nodes_that_a_symmetry_exchanges(graphlet):
    graph = nx.Graph(graphlet.edges)
    exchanged = {pair for symmetry in nx.vf2pp_all_isomorphisms(graph, graph) for pair in symmetry.items()}
    assert exchanged == {(u, v) for u in graph for v in graph if graphlet.orbits[u] == graphlet.orbits[v]}


def test_properties_agree_with_networkx():
    for row in graphlet_catalog().itertuples():
        graph = nx.Graph(edge.split("-") for edge in row.edge_list.split())
        degrees = [degree for _, degree in graph.degree]
        assert (row.nodes, row.edges, row.diameter) == (len(graph), len(graph.edges), nx.diameter(graph))
        assert (row.min_degree, row.max_degree) == (min(degrees), max(degrees))
        assert row.triangles == sum(nx.triangles(graph).values()) // 3
        assert (row.density, row.mean_degree) == pytest.approx((nx.density(graph), sum(degrees) / len(graph)))
        assert row.max_betweenness == pytest.approx(max(nx.betweenness_centrality(graph, normalized=False).values()))
        if nx.is_regular(graph):
            assert isnan(row.assortativity)
        else:
            assert row.assortativity == pytest.approx(nx.degree_assortativity_coefficient(graph))


def test_the_manual_lists_the_catalogue():
    manual = (Path(__file__).parents[2] / "docs" / "graphlets.md").read_text()
    for row in graphlet_catalog().itertuples():
        assert f"| {row.graphlet} | {row.name} | {row.edge_list} | {row.orbits} |" in manual
