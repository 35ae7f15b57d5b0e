"""Edge betweenness by hops and by length beside graph-tool, and load beside betweenness."""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.graphs import Corpus
from benchmarks.harness import Report, Timed, problems, timed
from benchmarks.peers import in_edge_order, peer, to_igraph
from commdetect import Network, edge_betweenness

WITH_LENGTHS = "jazz", "netscience", "minnesota-roads", "power", "yeast-collins", "yeast-krogan"


def time_graph_tool(network: Network) -> Timed | None:
    """graph-tool is not on PyPI, so GRAPH_TOOL_PYTHON may name another Python that has it."""
    python = os.environ.get("GRAPH_TOOL_PYTHON", sys.executable)
    arrays = {"node_count": network.node_count, "edges": np.column_stack([network.sources, network.targets])}
    arrays["directed"] = network.directed
    if network.lengths is not None:
        arrays["lengths"] = np.rint(network.lengths * 1000)  # whole numbers, so that it sees the ties too
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.npz")
        np.savez(path, **arrays)
        try:
            worker = Path(__file__).parent.with_name("graph_tool_worker.py")
            subprocess.run([python, worker, path], check=True, capture_output=True)
        except (OSError, subprocess.CalledProcessError):
            problems.skip("graph-tool", "set GRAPH_TOOL_PYTHON to a Python with conda-forge's graph-tool-base")
            return None
        with np.load(path) as saved:
            return Timed(float(saved["seconds"]), saved["scores"])


def time_igraph(network: Network) -> Timed | None:
    if not peer("igraph"):
        return None
    lengths = None if network.lengths is None else np.rint(network.lengths * 1000).tolist()
    return timed(partial(to_igraph(network).edge_betweenness, weights=lengths))


def compare(name: str, network: Network) -> tuple[float, dict[str, float | None]]:
    """Our seconds and the peer's. igraph, which is slower, stands in where graph-tool is missing."""
    ours = timed(lambda: edge_betweenness(network))
    results = {"graph-tool": time_graph_tool(network)}
    if results["graph-tool"] is None:
        results["igraph"] = time_igraph(network)
    for rival, theirs in results.items():
        if theirs:
            agrees = np.allclose(in_edge_order(network, ours.answer), theirs.answer, rtol=1e-9)
            problems.expect(agrees, f"betweenness and {rival} on {name}")
    return ours.seconds, {rival: theirs and theirs.seconds for rival, theirs in results.items()}


def run(corpus: Corpus) -> None:
    triangle = Network(np.arange(3), [0, 0, 1], [1, 2, 2])
    for network in triangle, replace(triangle, lengths=np.ones(3)):
        edge_betweenness(network)
    cases = corpus.where(lambda network: 1000 <= network.node_count <= 25_000)
    with Report("Edge betweenness") as report:
        for case in cases:
            ours, theirs = compare(case.name, case.network)
            load = timed(partial(edge_betweenness, case.network, measure="load"))
            report.row(case.name, ours, theirs, load_time=f"{load.seconds / ours:.2f}x")
    cases = corpus.where(lambda network: network.node_count <= 5000, WITH_LENGTHS)
    for kind, highest, unit in ("lengths from 1 to 5", 5, 1), ("lengths from 0.001 to 1.000", 1000, 1000):
        with Report(f"Edge betweenness, {kind}") as report:
            for case in cases:
                lengths = np.random.default_rng(0).integers(1, highest + 1, case.network.edge_count) / unit
                report.row(case.name, *compare(case.name, replace(case.network, lengths=lengths)))
