"""The complete Girvan-Newman dendrogram beside igraph's."""

from functools import partial

import networkx as nx
import numpy as np

from benchmarks.graphs import Corpus
from benchmarks.harness import Report, problems, timed
from benchmarks.peers import peer, to_igraph
from benchmarks.suites.betweenness import WITH_LENGTHS as NAMED
from commdetect import Dendrogram, dendrogram

_CHECKED_STEPS = 200


def follows_igraph(tree: Dendrogram, steps: int = _CHECKED_STEPS) -> bool:
    """Check evenly spaced removals against igraph's betweenness. Its own order differs, as rounding breaks its ties."""
    whole, edge_count = to_igraph(tree.network), tree.network.edge_count
    if tree.network.lengths is not None:
        whole.es["length"] = tree.network.lengths.tolist()
    for step in range(0, edge_count, -(-edge_count // steps)):
        graph = whole.copy()
        graph.delete_edges(tree.removed[:step].tolist())
        scores = np.array(graph.edge_betweenness(weights=None if tree.network.lengths is None else "length"))
        top = np.sort(tree.removed[step:])[np.argmax(scores >= scores.max() * (1 - 1e-9))]
        if top != tree.removed[step] or not np.isclose(scores.max(), tree.scores[step], rtol=2e-9):
            return False
    return True


def run(corpus: Corpus) -> None:
    dendrogram(nx.gnm_random_graph(500, 1500, seed=0))
    with Report("Complete Girvan-Newman dendrogram") as report:
        for case in corpus.where(lambda network: network.edge_count <= 4000, NAMED):
            ours, theirs = timed(partial(dendrogram, case.network)), None
            if peer("igraph"):
                theirs = timed(partial(to_igraph(case.network).community_edge_betweenness, directed=False)).seconds
                problems.expect(follows_igraph(ours.answer), f"Girvan-Newman's order on {case.name}")
            report.row(case.name, ours.seconds, {"igraph": theirs})
