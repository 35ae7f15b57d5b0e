"""`describe` beside `metrics`, and `enrich` beside gseapy."""

from functools import partial

import numpy as np

import commdetect
from benchmarks.graphs import Corpus
from benchmarks.harness import Report, problems, timed
from benchmarks.peers import peer
from commdetect import Network, Partition

_GENES, _COMMUNITIES, _SETS = 20_000, 1000, 15_000
_COMMUNITIES_FOR_THE_PEER = 20


def run(corpus: Corpus) -> None:
    with Report("describe") as report:
        for case in corpus.where(lambda network: network.edge_count >= 100_000):
            labels = commdetect.leiden(case.network).labels

            def describe(network: Network = case.network, labels: np.ndarray = labels) -> None:
                commdetect.describe(fresh := network.derived(), Partition(fresh, labels))

            describe()
            ours, metrics = (
                timed(describe).seconds,
                timed(lambda case=case: commdetect.metrics(case.network.derived())).seconds,
            )
            report.row(case.name, ours, {}, times_metrics=f"{ours / metrics:.2f}")
    if gseapy := peer("gseapy"):
        time_enrichment(gseapy)


def time_enrichment(gseapy: object) -> None:
    """Half of each set is a run of neighbouring genes, as each community is, and the other half is random."""
    rng, genes = np.random.default_rng(0), np.array([f"G{number:05}" for number in range(_GENES)], object)
    partition = Partition(network := Network(genes, [], []), np.arange(_GENES) * _COMMUNITIES // _GENES)
    sets = {}
    for number, half in enumerate(np.exp(rng.uniform(np.log(3), np.log(250), _SETS)).astype(int)):
        members = np.append(rng.integers(_GENES) + np.arange(half), rng.integers(_GENES, size=half)) % _GENES
        sets[f"set {number}"] = sorted(set(genes[members]))
    ours = timed(partial(commdetect.enrich, network, partition, sets))
    test = partial(gseapy.enrich, gene_sets=sets, background=genes.tolist(), no_plot=True)
    theirs = timed(lambda: [test(members).results for members in partition.members()[:_COMMUNITIES_FOR_THE_PEER]], True)
    own = ours.answer[ours.answer.community == 0].set_index("set").p_value
    problems.expect(np.allclose(theirs.answer[0].set_index("Term")["P-value"][own.index], own, 1e-6, 0), "p-values")
    with Report(f"enrich; gseapy's time is scaled up from {_COMMUNITIES_FOR_THE_PEER} communities") as report:
        scaled = theirs.seconds * _COMMUNITIES / _COMMUNITIES_FOR_THE_PEER
        report.row(
            f"{_COMMUNITIES:,} communities, {_SETS:,} sets", ours.seconds, {"gseapy": scaled}, rows=len(ours.answer)
        )
