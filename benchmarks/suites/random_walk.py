"""Random-walk betweenness beside networkx, which takes only connected graphs."""

from functools import partial

import networkx as nx
import numpy as np

from benchmarks.graphs import Corpus
from benchmarks.harness import Report, problems, timed
from commdetect import edge_betweenness, read_network


def run(corpus: Corpus) -> None:
    edge_betweenness(nx.cycle_graph(1000), measure="random-walk")
    with Report("Random-walk betweenness, largest component") as report:
        for case in corpus.where(lambda network: network.node_count <= 1100, ("email-eu", "yeast-krogan")):
            network = read_network(case.path, largest_component=True)
            ours = timed(partial(edge_betweenness, network, measure="random-walk"))
            theirs = timed(
                partial(nx.edge_current_flow_betweenness_centrality, network.to_networkx(), normalized=False)
            )
            halves = theirs.answer | {edge[::-1]: score for edge, score in theirs.answer.items()}
            expected = [2 * halves[edge] for edge in zip(ours.answer.source, ours.answer.target, strict=True)]
            problems.expect(np.allclose(ours.answer.betweenness, expected, rtol=1e-8), f"random-walk on {case.name}")
            report.row(case.name, ours.seconds, {"networkx": theirs.seconds})
