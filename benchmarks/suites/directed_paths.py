"""Directed betweenness beside graph-tool, and the complete directed Girvan-Newman dendrogram beside igraph's."""

from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.graphs import Corpus
from benchmarks.harness import Report, problems, timed
from benchmarks.peers import peer, to_igraph
from benchmarks.suites.betweenness import compare
from benchmarks.suites.girvan_newman import follows_igraph
from commdetect import Network, dendrogram, edge_betweenness, read_network

_MOST_NODES = 25_000
_SUBGRAPH_ARCS = 5000  # which takes igraph some seconds


def subgraph(network: Network) -> Network:
    """The largest weak component among random nodes, of which there are enough to hold `_SUBGRAPH_ARCS` arcs."""
    turns = np.random.default_rng(0).permutation(network.node_count)
    arrivals = np.sort(np.maximum(turns[network.sources], turns[network.targets]))
    part = network.keep_nodes(turns <= arrivals[:_SUBGRAPH_ARCS][-1])
    return part.keep_nodes(part.components == np.bincount(part.components).argmax())


def run(corpus: Corpus) -> None:
    cycle = Network(np.arange(3), [0, 1, 2], [1, 2, 0], directed=True)
    for network in cycle, replace(cycle, lengths=np.ones(3)):
        edge_betweenness(network)
    dendrogram(cycle)
    cases = corpus.where(lambda network: network.node_count <= _MOST_NODES)
    networks = {case.name: read_network(case.path, directed=True) for case in cases}
    with Report("Directed betweenness") as report:
        for name, network in networks.items():
            report.row(name, *compare(name, network))
    with Report("Directed betweenness, lengths from 1 to 5") as report:
        for name, network in networks.items():
            lengths = np.random.default_rng(0).integers(1, 6, network.edge_count).astype(float)
            report.row(name, *compare(name, replace(network, lengths=lengths)))
    with Report("Complete directed Girvan-Newman dendrogram, on subgraphs") as report:
        for name, network in networks.items():
            part = subgraph(network)
            ours, theirs = timed(partial(dendrogram, part)), None
            if peer("igraph"):
                theirs = timed(partial(to_igraph(part).community_edge_betweenness, directed=True)).seconds
                problems.expect(follows_igraph(ours.answer), f"directed Girvan-Newman's order on {name}")
            report.row(name, ours.seconds, {"igraph": theirs}, nodes=part.node_count, arcs=part.edge_count)
