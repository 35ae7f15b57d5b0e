"""Choosing the resolution, scanning it, and limiting the size of communities."""

from functools import partial

from benchmarks.graphs import Case, Corpus
from benchmarks.harness import Report, print_table, timed
from benchmarks.peers import edge_pairs, peer, to_igraph
from commdetect import Network, Partition, leiden, match
from commdetect.core.reporting import log

_MOST_NODES = 100


def run(corpus: Corpus) -> None:
    log.setLevel("ERROR")
    large = corpus.where(lambda network: 5000 <= network.edge_count <= 1_000_000)
    with Report("--resolution auto") as report:
        for case in large:
            leiden(case.network, resolution="auto")
            (seconds, found), single = (timed(partial(leiden, case.network, resolution=each)) for each in ("auto", 1))
            report.row(case.name, seconds, {}, single_runs=f"{seconds / single.seconds:.1f}", chosen=found.resolution)
    recover_planted()
    time_max_size(large)
    time_scan(corpus.where(lambda network: network.edge_count <= 1000))


def recover_planted() -> None:
    if not (networkit := peer("networkit")):
        return
    rows = []
    for nodes in 5000, 20_000, 100_000:
        for mixing in 0.1, 0.3, 0.5:
            networkit.setSeed(1, False)
            lfr = networkit.generators.LFRGenerator(nodes)
            lfr.generatePowerlawDegreeSequence(20, 50, -2)
            lfr.generatePowerlawCommunitySizeSequence(20, 100, -1)
            lfr.setMu(mixing)
            ends = zip(*sorted(map(sorted, lfr.generate().iterEdges())), strict=True)
            network = Network(range(nodes), *ends)
            planted = Partition(network, lfr.getPartition().getVector())
            scores = (match(leiden(network, resolution=each), planted, summary=True).ami[0] for each in ("auto", 1))
            rows.append([f"{nodes:,}", str(mixing), *(f"{score:.3f}" for score in scores)])
    print_table("AMI on LFR graphs", ["nodes", "mixing", "auto", "resolution 1"], rows)


def time_max_size(cases: list[Case]) -> None:
    if not (graspologic := peer("graspologic_native")):
        return
    with Report(f"--max-size {_MOST_NODES}") as report:
        for case in cases:
            ours = timed(partial(leiden, case.network, max_size=_MOST_NODES))
            edges = [(str(source), str(target), 1.0) for source, target in edge_pairs(case.network)]
            theirs = timed(partial(graspologic.hierarchical_leiden, edges, max_cluster_size=_MOST_NODES + 1, seed=1))
            final = {int(each.node): each.cluster for each in theirs.answer if each.is_final_cluster}
            rival = Partition(case.network, [final[node] for node in range(case.network.node_count)])
            report.row(
                case.name,
                ours.seconds,
                {"graspologic": theirs.seconds},
                modularity=f"{ours.answer.modularity:.3f} / {rival.modularity:.3f}",
                largest=f"{ours.answer.sizes[0]} / {rival.sizes[0]}",
            )


def time_scan(cases: list[Case]) -> None:
    if not (leidenalg := peer("leidenalg")):
        return
    with Report("--scan") as report:
        for case in cases:
            ours = timed(partial(leiden, case.network, scan=True))
            span = ours.answer.scan.resolution.iloc[[0, -1]].tolist()
            profile, kind = leidenalg.Optimiser().resolution_profile, leidenalg.RBConfigurationVertexPartition
            theirs = timed(partial(profile, to_igraph(case.network), kind, span), once=True)
            rows = f"{len(ours.answer.scan)} / {len(theirs.answer)}"
            report.row(case.name, ours.seconds, {"leidenalg": theirs.seconds}, rows=rows)
