"""Orbit counts beside EVOKE, whose time leaves out its conversion to induced counts."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import commdetect
from benchmarks.graphs import Case, Corpus
from benchmarks.harness import Report, Timed, problems, timed
from benchmarks.peers import peer
from commdetect import Network
from commdetect.graphlets.catalogue import graphlets_up_to

GRAPHS = ("email-eu", "human-huri", "ca-condmat", "facebook", "email-enron", "brightkite")


@contextmanager
def silenced() -> Iterator[None]:
    """EVOKE logs its steps from C++, straight to standard output."""
    sys.stdout.flush()
    original = os.dup(1)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(original, 1)
        os.close(original)


def by_evoke(network: Network, size: int) -> Timed | None:
    if not (evoke := peer("_evoke_cpp")) or not (conversion := peer("orbitsi.orbit.orbit_converter")):
        return None
    offsets, neighbours = network.adjacency.offsets.astype(np.int64), network.adjacency.neighbours.astype(np.int64)
    with silenced():
        seconds, counts = timed(lambda: evoke.evoke_count_csr(offsets, neighbours, size, True))
    return Timed(seconds, conversion.OrbitMatrixConverter().noninduced_to_induced(counts))


def compare_on(case: Case, size: int, report: Report) -> None:
    network = case.network
    for count in (commdetect.orbit_counts, commdetect.graphlet_counts):
        count(network, size=size)
    orbits = timed(lambda: commdetect.orbit_counts(network, size=size))
    totals = timed(lambda: commdetect.graphlet_counts(network, size=size))
    evoke = by_evoke(network, size)
    if evoke:
        agree = np.array_equal(orbits.answer.drop(columns="node"), evoke.answer)
        problems.expect(agree, f"orbits of up to {size} nodes on {case.name}")
        sums = evoke.answer.sum(axis=0)
        implied = [sums[list(set(each.orbits))].sum() // each.node_count for each in graphlets_up_to(size)]
        problems.expect(totals.answer["count"].tolist() == implied, f"graphlets of up to {size} nodes on {case.name}")
    peers = {"EVOKE": evoke.seconds if evoke else None}
    report.row(case.name, orbits.seconds, peers, **{"totals_only_(s)": f"{totals.seconds:.3g}"})


def run(corpus: Corpus) -> None:
    cases = corpus.where(lambda network: 2_000 <= network.edge_count <= 300_000, GRAPHS)
    for size in (5, 4):
        with Report(f"Orbits of graphlets of up to {size} nodes") as report:
            for case in cases:
                compare_on(case, size, report)
