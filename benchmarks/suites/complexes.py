"""`complexes` beside one Leiden call, as the graph grows, and against planted groups."""

import tracemalloc
from functools import partial

from benchmarks.graphs import Corpus
from benchmarks.harness import Report, print_table, timed
from commdetect import Network, complexes, leiden, match
from tests.planted import planted_cover

_PLANTED = {
    "cliques of 4 to 20": ((4, 20), 1.0, 0),
    "5 to 30, density 0.7, 2 noise edges a node": ((5, 30), 0.7, 2),
    "5 to 30, density 0.5, 5 noise edges a node": ((5, 30), 0.5, 5),
    "6 to 100, density 0.4, 1 noise edge a node": ((6, 100), 0.4, 1),
}


def run(corpus: Corpus) -> None:
    networks = {case.name: case.network for case in corpus.where(lambda network: network.edge_count >= 5000)}
    for count in 1000, 10_000:
        networks[f"{count:,} planted groups"] = Network.from_networkx(planted_cover(count, (5, 30), 0.7, 2)[0])
    complexes(next(iter(networks.values())))
    with Report("Complexes") as report:
        for name, network in networks.items():
            ours, single = (timed(partial(method, network)).seconds for method in (complexes, leiden))
            tracemalloc.start()
            complexes(network)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            report.row(
                name, ours, {}, edges=network.edge_count, Leiden_calls=round(ours / single), MB=round(peak / 1e6)
            )

    rows = []
    for name, settings in _PLANTED.items():
        graph, groups = planted_cover(300, *settings, seed=7)
        scores = match(complexes(graph), groups, summary=True).iloc[0, :5]
        rows.append([name, *(f"{score:.2f}" for score in scores)])
    print_table("Complexes against 300 planted groups", ["groups", *scores.index], rows)
