"""How close `--samples K` comes to the exact answer, as the mean over five seeds."""

from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.graphs import Corpus
from benchmarks.harness import print_table
from commdetect import Network, Partition, aeb_cd, girvan_newman
from commdetect.results.agreement import agreement

SAMPLES = 16, 64, 256, 1024
SEEDS = range(5)
TOP = 100


def threshold_cells(network: Network) -> Iterator[str]:
    exact = aeb_cd(network)
    is_top = exact.cut.scores >= np.sort(exact.cut.scores)[-TOP:][0] * (1 - 1e-9)
    for samples in SAMPLES:
        runs = [aeb_cd(network, samples=samples, seed=seed) for seed in SEEDS]
        recall = np.mean([is_top[np.argsort(run.cut.scores)[-TOP:]].mean() for run in runs])
        yield f"{recall:.2f}, {mean_over(runs, lambda run: agreement(run.labels, exact.labels).nmi):.2f}"


def girvan_newman_cells(network: Network) -> Iterator[str]:
    exact = girvan_newman(network)
    yield f"{exact.modularity:.3f}"
    for samples in SAMPLES[:2]:
        runs = [girvan_newman(network, samples=samples, seed=seed) for seed in SEEDS]
        nmi = mean_over(runs, lambda run: agreement(run.labels, exact.labels).nmi)
        yield f"{mean_over(runs, lambda run: run.modularity):.3f}, {nmi:.2f}"


def mean_over(runs: list, score: Callable[[Partition], float]) -> float:
    return float(np.mean([score(run) for run in runs]))


def run(corpus: Corpus) -> None:
    columns = [f"K = {samples}" for samples in SAMPLES]
    cases = corpus.where(lambda network: 2000 <= network.node_count <= 40_000 and network.edge_count >= 5000)
    rows = ([case.name, *threshold_cells(case.network)] for case in cases)
    print_table(f"Sampled scores: recall of the top {TOP} edges, and AEB-CD's NMI", ["graph", *columns], rows)
    cases = corpus.where(lambda network: 500 <= network.edge_count <= 10_000)
    rows = ([case.name, *girvan_newman_cells(case.network)] for case in cases)
    print_table("Sampled Girvan-Newman: modularity, and NMI", ["graph", "exact", *columns[:2]], rows)
