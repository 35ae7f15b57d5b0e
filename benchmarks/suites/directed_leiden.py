"""Leiden with directed modularity, beside leidenalg. Each row of a graph's file is an arc."""

from itertools import count

from benchmarks.graphs import Corpus
from benchmarks.harness import Report
from benchmarks.peers import edge_pairs, peer
from benchmarks.suites.communities import LEIDEN_SHORTFALL, by_commdetect, expect_at_least, measure
from commdetect import leiden, read_network


def run(corpus: Corpus) -> None:
    if not ((leidenalg := peer("leidenalg")) and (igraph := peer("igraph"))):
        return
    with Report("Directed Leiden") as report:
        for case in corpus.where(lambda network: 5000 <= network.edge_count <= 300_000):
            network, seeds = read_network(case.path, directed=True), count()
            graph = igraph.Graph(network.node_count, list(edge_pairs(network)), directed=True)

            def find(graph: object = graph, seeds: count = seeds) -> object:
                return leidenalg.find_partition(graph, leidenalg.ModularityVertexPartition, seed=next(seeds))

            ours, theirs = by_commdetect(network, leiden), measure(network, find, lambda found: found.membership)
            expect_at_least(ours, theirs, f"directed Leiden on {case.name}", LEIDEN_SHORTFALL)
            qualities = {"modularity": ours.quality, "leidenalg": theirs.quality}
            report.row(case.name, ours.seconds, {"leidenalg": theirs.seconds}, **qualities)
