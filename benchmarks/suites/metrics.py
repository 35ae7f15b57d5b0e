"""The metrics row, and the diameter with the average path length. Our time includes building the neighbour lists."""

from collections.abc import Callable
from functools import partial
from math import isclose, isnan
from typing import Any

import numpy as np

import commdetect
from benchmarks.graphs import Case, Corpus
from benchmarks.harness import Report, problems, timed
from benchmarks.peers import peer, to_igraph, to_networkit

Values = dict[str, float]

MOST_NODES_FOR_PATHS = 40_000
"""Beyond this, a peer takes several minutes for each graph."""


def igraph_row(graph: Any) -> Values:
    return {
        "components": len(graph.connected_components()),
        "transitivity": graph.transitivity_undirected(mode="zero"),
        "average_clustering": graph.transitivity_avglocal_undirected(mode="zero"),
        "max_degree": graph.maxdegree(),
        "assortativity": graph.assortativity_degree(directed=False),
    }


def networkit_row(graph: Any) -> Values:
    """One pass over the triangles gives both clustering figures. Assortativity is left out, in NetworKit's favour."""
    networkit = peer("networkit")
    degrees = networkit.centrality.DegreeCentrality(graph).run().scores()
    clustering = np.array(networkit.centrality.LocalClusteringCoefficient(graph, turbo=True).run().scores())
    triples = np.multiply(degrees, np.subtract(degrees, 1))
    return {
        "components": networkit.components.ConnectedComponents(graph).run().numberOfComponents(),
        "transitivity": (clustering * triples).sum() / max(triples.sum(), 1),
        "average_clustering": clustering.mean(),
        "max_degree": max(degrees),
    }


def path_values(pairs_at_distance: Any) -> Values:
    distances = np.arange(1, len(pairs_at_distance) + 1)
    return {
        "diameter": distances[np.flatnonzero(pairs_at_distance)[-1]],
        "average_path_length": np.average(distances, weights=pairs_at_distance),
    }


def igraph_paths(graph: Any) -> Values:
    """One sweep gives both values, where `diameter` and `average_path_length` would take one each."""
    return path_values([pairs for _, _, pairs in graph.path_length_hist(directed=False).bins()])


def networkit_paths(graph: Any) -> Values:
    """The neighbourhood function needs no table of all distances, but can take only the largest component."""
    networkit = peer("networkit")
    largest = networkit.components.ConnectedComponents.extractLargestConnectedComponent(graph, True)
    within = networkit.distance.NeighborhoodFunction(largest).run().getNeighborhoodFunction()
    return path_values(np.diff(within, prepend=0)) if largest.numberOfNodes() == graph.numberOfNodes() else {}


def add_row(report: Report, case: Case, paths: bool, by_igraph: Callable, by_networkit: Callable) -> None:
    commdetect.metrics(case.network, paths=paths)
    ours = timed(lambda: commdetect.metrics(case.network.derived(), paths=paths))
    seconds = {}
    for name, convert, compute in ("igraph", to_igraph, by_igraph), ("networkit", to_networkit, by_networkit):
        seconds[name], values = timed(partial(compute, convert(case.network))) if peer(name) else (None, {})
        for column, value in values.items():
            found = ours.answer[column].item()
            agrees = isclose(found, value, rel_tol=1e-9, abs_tol=1e-12) or (isnan(found) and isnan(value))
            problems.expect(agrees, f"{column} of {case.name}, by {name}")
    report.row(case.name, ours.seconds, seconds)


def run(corpus: Corpus) -> None:
    with Report("Metrics") as report:
        for case in corpus.where(lambda network: network.edge_count >= 50_000):
            add_row(report, case, False, igraph_row, networkit_row)
    with Report("Metrics with paths") as report:
        for case in corpus.where(
            lambda network: network.edge_count >= 50_000 and network.node_count <= MOST_NODES_FOR_PATHS
        ):
            add_row(report, case, True, igraph_paths, networkit_paths)
