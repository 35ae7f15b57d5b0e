"""Reading files and Python values, beside igraph, and writing results, beside pandas' `to_csv`."""

import csv
import io
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from benchmarks.graphs import Case, Corpus
from benchmarks.harness import Report, problems, timed
from benchmarks.peers import peer
from commdetect import Network, as_network, read_network
from commdetect.core.table import Table, to_frame
from commdetect.formats.write.results import write_table


def run(corpus: Corpus) -> None:
    cases = corpus.where(lambda network: network.edge_count >= 50_000, ("human-huri", "email-enron", "gowalla"))
    with Report("Reading an edge list") as report, tempfile.TemporaryDirectory() as folder:
        for case in cases:
            for spelling, ours, theirs, weight in _spellings(case, Path(folder)):
                _compare_readers(report, f"{case.name}, {spelling}", ours, theirs, weight)
    with Report("Reading GraphML and GML") as report, tempfile.TemporaryDirectory() as folder:
        for case in cases[:2] if peer("igraph") else ():
            _compare_markup(report, case, Path(folder))
    with Report("Taking a frame or a matrix") as report:
        for case in cases[-1:] if peer("igraph") else ():
            _compare_values(report, case)
    with Report("Writing CSV") as report:
        for case in cases:
            for shape, table in _tables(case.network):
                _compare_writers(report, f"{case.name}, {shape}", table)


def _spellings(case: Case, folder: Path) -> Iterator[tuple[str, Path, Path, int | None]]:
    """The graph as people save it. igraph reads no CSV, so it gets the same rows with tabs."""
    yield "as given", case.path, case.path, None
    network, rng = case.network, np.random.default_rng(0)
    names = np.array([f"9606.ENSP{number:011d}" for number in rng.permutation(network.node_count)], object)
    rows = pd.DataFrame({0: names[network.sources], 1: names[network.targets]}).sample(frac=1, random_state=0)
    tabs, commas = folder / "edges.tsv", folder / "edges.csv"
    rows.to_csv(tabs, sep="\t", header=False, index=False)
    rows.to_csv(commas, header=["source", "target"], index=False, quoting=csv.QUOTE_ALL)
    yield "long names, shuffled", tabs, tabs, None
    yield "quoted CSV", commas, tabs, None
    rows[2] = 1 - rng.random(len(rows))
    rows.to_csv(tabs, sep="\t", header=False, index=False)
    yield "17-digit weights", tabs, tabs, 3


def _compare_readers(report: Report, title: str, ours: Path, theirs: Path, weight: int | None) -> None:
    read_network(ours, weight=weight)
    seconds, network = timed(lambda: read_network(ours, weight=weight))
    peer_seconds = None
    if igraph := peer("igraph"):
        peer_seconds, graph = timed(lambda: igraph.Graph.Read_Ncol(str(theirs), weights=bool(weight), directed=False))
        graph.simplify(combine_edges="first")
        positions = np.array([network.positions.get(name, -1) for name in graph.vs["name"]])
        ends = np.sort(positions[np.array(graph.get_edgelist())])
        order = np.lexsort(ends.T[::-1])
        agrees = np.array_equal(ends[order].T, [network.sources, network.targets])
        if weight:
            agrees = agrees and np.array_equal(np.array(graph.es["weight"])[order], network.weights)
        problems.expect(agrees and graph.vcount() == network.node_count, f"reading {title}")
    report.row(title, seconds, {"igraph": peer_seconds}, edges=f"{network.edge_count:,}")


def _compare_markup(report: Report, case: Case, folder: Path) -> None:
    """The files are igraph's own, bare and with names and weights."""
    igraph, network = peer("igraph"), case.network
    graph = igraph.Graph(network.node_count, np.column_stack([network.sources, network.targets]))
    for weight in None, "weight":
        if weight:
            graph.vs["name"] = [f"node {name}" for name in network.nodes]
            graph.es["weight"] = (1 - np.random.default_rng(0).random(network.edge_count)).tolist()
        for kind in "graphml", "gml":
            path = str(folder / f"graph.{kind}")
            graph.write(path, kind)
            title = f"{case.name}, {kind}" + ", names and weights" * bool(weight)
            _compare(report, title, partial(read_network, path, weight=weight), partial(igraph.read, path, kind))


def _compare_values(report: Report, case: Case) -> None:
    igraph, network, rng = peer("igraph"), case.network, np.random.default_rng(0)
    numbers = pd.DataFrame({"source": network.sources, "target": network.targets}, dtype=np.int64)
    numbers = numbers.sample(frac=1, random_state=0, ignore_index=True)
    weighted = numbers.assign(weight=1 - rng.random(len(numbers)))
    named = numbers.map("user{}".format)
    for title, frame in ("frame of integers", numbers), ("weighted frame", weighted), ("frame of names", named):
        ours = partial(as_network, frame, weight="weight" if "weight" in frame else None)
        theirs = partial(igraph.Graph.DataFrame, frame, directed=False, use_vids=frame is not named)
        _compare(report, f"{case.name}, {title}", ours, theirs)
    half = scipy.sparse.csr_matrix((weighted.weight, (numbers.source, numbers.target)), shape=[network.node_count] * 2)
    for title, matrix, weight, build in (
        ("sparse matrix", (half + half.T).sign().astype(np.int8), None, igraph.Graph.Adjacency),
        ("weighted sparse matrix", half + half.T, "weight", igraph.Graph.Weighted_Adjacency),
    ):
        _compare(
            report, f"{case.name}, {title}", partial(as_network, matrix, weight=weight), partial(build, matrix, "upper")
        )


def _compare(report: Report, title: str, ours: Callable[[], Network], theirs: Callable[[], Any]) -> None:
    ours()
    (seconds, network), (peer_seconds, graph) = timed(ours), timed(theirs)
    agrees = sorted(network.degrees.tolist()) == sorted(graph.degree())
    if network.weights is not None:
        agrees = agrees and np.array_equal(np.sort(network.weights), np.sort(graph.es["weight"]))
    problems.expect(agrees, f"reading {title}")
    report.row(title, seconds, {"igraph": peer_seconds}, edges=f"{network.edge_count:,}")


def _tables(network: Network) -> Iterator[tuple[str, Table]]:
    rng = np.random.default_rng(0)
    order = rng.permutation(network.edge_count)
    ends = {
        "source": network.node_column(network.sources[order]),
        "target": network.node_column(network.targets[order]),
    }
    yield "edge scores", {**ends, "score": rng.lognormal(5, 3, network.edge_count)}
    counts = {f"o{orbit}": rng.lognormal(orbit / 8, 2, network.node_count).astype(np.int64) for orbit in range(73)}
    yield "orbit counts", {"node": network.node_column(), **counts}


def _compare_writers(report: Report, title: str, table: Table) -> None:
    def write() -> bytes:
        stream = io.BytesIO()
        write_table(table, stream, "csv")
        return stream.getvalue()

    write()
    frame = to_frame(table)
    ours, theirs = timed(write), timed(lambda: frame.to_csv(index=False).encode())
    found, expected = (pd.read_csv(io.BytesIO(each.answer), keep_default_na=False) for each in (ours, theirs))
    numbers = expected.select_dtypes(float).columns
    agrees = found.drop(columns=numbers).equals(expected.drop(columns=numbers))
    problems.expect(agrees and np.allclose(found[numbers], expected[numbers], rtol=1e-12), f"writing {title}")
    report.row(title, ours.seconds, {"pandas": theirs.seconds}, rows=f"{len(frame):,}")
