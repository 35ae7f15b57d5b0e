"""Leiden, Louvain and label propagation: time, and the mean modularity of the timed runs."""

from collections.abc import Callable
from itertools import count
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

import commdetect
from benchmarks.graphs import Corpus
from benchmarks.harness import Report, problems, timed
from benchmarks.peers import peer, to_igraph, to_networkit
from commdetect import Network, Partition

LEIDEN_SHORTFALL = 0.005


class Outcome(NamedTuple):
    seconds: float | None = None
    modularity: float | None = None

    @property
    def quality(self) -> str:
        return "not run" if self.modularity is None else f"{self.modularity:.4f}"


def measure(network: Network, call: Callable[[], Any], labels_of: Callable[[Any], Any]) -> Outcome:
    answers = []
    seconds = timed(lambda: answers.append(call())).seconds
    return Outcome(seconds, fmean(Partition(network, np.array(labels_of(answer))).modularity for answer in answers))


def by_commdetect(network: Network, method: Callable[..., Partition]) -> Outcome:
    seeds = count()
    method(network)
    return measure(network, lambda: method(network, seed=next(seeds)), lambda partition: partition.labels)


def by_networkit(network: Network, algorithm: str) -> Outcome:
    if not (networkit := peer("networkit")):
        return Outcome()
    graph, detector = to_networkit(network), getattr(networkit.community, algorithm)
    return measure(network, lambda: detector(graph).run().getPartition(), lambda partition: partition.getVector())


def by_igraph(network: Network, method: str, *arguments: str) -> Outcome:
    if not peer("igraph"):
        return Outcome()
    detect = getattr(to_igraph(network), method)
    return measure(network, lambda: detect(*arguments), lambda clustering: clustering.membership)


def expect_at_least(ours: Outcome, theirs: Outcome, what: str, shortfall: float = 0.0) -> None:
    if theirs.modularity is not None:
        problems.expect(ours.modularity >= theirs.modularity - shortfall - 1e-9, f"modularity of {what}")


def run(corpus: Corpus) -> None:
    cases = corpus.where(lambda network: network.edge_count >= 50_000)
    with Report("Leiden") as report:
        for case in cases:
            ours = by_commdetect(case.network, commdetect.leiden)
            networkit = by_networkit(case.network, "ParallelLeiden")
            igraph = by_igraph(case.network, "community_leiden", "modularity")
            expect_at_least(ours, igraph, f"Leiden on {case.name}", LEIDEN_SHORTFALL)
            peers = {"ParallelLeiden": networkit.seconds, "igraph": igraph.seconds}
            report.row(
                case.name,
                ours.seconds,
                peers,
                modularity=ours.quality,
                ParallelLeiden=networkit.quality,
                igraph=igraph.quality,
            )
    with Report("Louvain") as report:
        for case in cases:
            ours, networkit = by_commdetect(case.network, commdetect.louvain), by_networkit(case.network, "PLM")
            expect_at_least(ours, networkit, f"Louvain on {case.name}")
            report.row(
                case.name, ours.seconds, {"PLM": networkit.seconds}, modularity=ours.quality, PLM=networkit.quality
            )
    with Report("Label propagation") as report:
        for case in cases:
            ours = by_commdetect(case.network, commdetect.label_propagation)
            igraph = by_igraph(case.network, "community_label_propagation")
            networkit = by_networkit(case.network, "PLP")
            report.row(
                case.name,
                ours.seconds,
                {"igraph": igraph.seconds},
                PLP_seconds="not run" if networkit.seconds is None else f"{networkit.seconds:.3g}",
                modularity=ours.quality,
                igraph=igraph.quality,
                PLP=networkit.quality,
            )
