"""Infomap beside its reference program and NetworKit, and Markov clustering beside the mcl program.

Graphs in a folder named `directed` are read as arcs, and only Infomap runs on them.
"""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from statistics import fmean
from time import perf_counter

import numpy as np

from benchmarks.graphs import Case, Corpus
from benchmarks.harness import Report, problems, run_command, timed
from benchmarks.peers import edge_pairs, peer, to_networkit
from commdetect import Network, Partition, infomap, mcl, read_network, read_partition
from commdetect.core.reporting import log
from commdetect.kernels.flow.map_equation import codelength
from commdetect.methods.flow.infomap import flows_of
from commdetect.results.agreement import agreement

_NAMED = ("facebook", "human-huri", "ca-condmat", "email-enron", "gowalla")
_MOST_EDGES_FOR_MCL = 500_000
_SECONDS_OF_SEEDS = 1.0

Outcome = tuple[float | None, float | None]


def over_seeds(prepare: Callable[[int], Callable[[], object]], bits: Callable[[object], float]) -> Outcome:
    """The mean seconds and codelength of as many seeds as fit in a second. Preparing a run is not timed."""
    times, lengths = [], []
    for seed in count(1):
        call = prepare(seed)
        start = perf_counter()
        answer = call()
        times.append(perf_counter() - start)
        lengths.append(bits(answer))
        if sum(times) > _SECONDS_OF_SEEDS or seed == 50:
            break
    return fmean(times), fmean(lengths)


def by_commdetect(network: Network, hierarchy: bool) -> Outcome:
    infomap(network, hierarchy=hierarchy)
    return over_seeds(
        lambda seed: partial(infomap, network, hierarchy=hierarchy, seed=seed),
        lambda found: (found.hierarchy if hierarchy else found).codelength,
    )


def by_reference(network: Network, hierarchy: bool) -> Outcome:
    if not (reference := peer("infomap")):
        return None, None
    pairs = edge_pairs(network)

    def prepare(seed: int) -> Callable[[], object]:
        program = reference.Infomap()
        program.add_links(pairs)
        options = reference.Options(two_level=not hierarchy, directed=network.directed, seed=seed)
        return partial(program.run, options=options)

    return over_seeds(prepare, lambda result: result.codelength)


def by_networkit(network: Network, hierarchy: bool) -> Outcome:
    if not (networkit := peer("networkit")):
        return None, None
    graph, flows = to_networkit(network), flows_of(network, 1.0)
    return over_seeds(
        lambda seed: networkit.community.LouvainMapEquation(graph, True).run,
        lambda done: codelength(flows, Partition(network, np.array(done.getPartition().getVector())).labels),
    )


def compare_infomap(
    title: str, networks: dict[str, Network], name: str, by_peer: Callable[..., Outcome], hierarchy: bool, slack: float
) -> None:
    with Report(title) as report:
        for graph, network in networks.items():
            (ours, bits), (theirs, their_bits) = by_commdetect(network, hierarchy), by_peer(network, hierarchy)
            excess = bits / their_bits - 1 if their_bits else 0
            problems.expect(excess <= slack, f"{title} on {graph}: the codelength is {excess:.2%} longer")
            report.row(graph, ours, {name: theirs}, bits=f"{bits:.4f}", longer_by=f"{excess:+.2%}" * bool(their_bits))


def compare_mcl(cases: list[Case], folder: Path) -> None:
    if not shutil.which("mcl"):
        return problems.skip("mcl", "the program is not on the PATH")
    with Report("Markov clustering, with reading") as report:
        for case in cases:
            path, clusters = case.path.resolve(), folder / "clusters.txt"
            command = ["mcl", path, "--abc", "-I", "2", "-te", str(os.cpu_count()), "-o", clusters]
            theirs = timed(partial(subprocess.run, command, check=True, capture_output=True)).seconds
            mcl(case.network)
            ours, found = timed(partial(mcl, path))
            ari = agreement(found.labels, read_partition(clusters, found.network, groups=True).labels).ari
            problems.expect(ari >= 0.95, f"mcl on {case.name}: ARI {ari:.3f}")
            seconds, peak = min(run_command(f"mcl {path}", folder) for _ in range(2))
            report.row(
                case.name,
                ours,
                {"mcl": theirs},
                ARI=f"{ari:.3f}",
                command_ratio=f"{theirs / seconds:.1f}",
                MB=round(peak / 1e6),
            )


def run(corpus: Corpus) -> None:
    log.setLevel("ERROR")
    cases = corpus.where(lambda network: network.edge_count >= 10_000, _NAMED)
    directed = any(case.path.parent.name == "directed" for case in cases)
    networks = {case.name: read_network(case.path, directed=True) if directed else case.network for case in cases}
    compare_infomap("Infomap, two levels", networks, "Infomap", by_reference, False, 0.002)
    compare_infomap("Infomap, multilevel", networks, "Infomap", by_reference, True, 0.005)
    if not directed:
        compare_infomap("Infomap beside NetworKit", networks, "NetworKit", by_networkit, False, 0.002)
        with tempfile.TemporaryDirectory() as folder:
            compare_mcl([case for case in cases if case.network.edge_count <= _MOST_EDGES_FOR_MCL], Path(folder))
