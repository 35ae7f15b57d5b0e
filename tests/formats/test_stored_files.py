"""Files in `version_1` were written by commit 78a8f31, and must open in every later release. Never regenerate them."""

import json
from functools import partial
from pathlib import Path

import pytest

from commdetect import read_network, read_partition

STORED = Path(__file__).with_name("version_1")
COMMUNITIES = [{"#tag", "=1+1", "Zoë"}, {"007", "7", "Smith, J."}, {"NA"}]


@pytest.mark.parametrize("kind", ["csv", "tsv", "json", "xlsx", "graphml", "gexf"])
def test_partitions_open_whole(kind):
    network = read_network(STORED / "graph.csv", weight="weight")
    assert read_partition(STORED / f"partition.{kind}", network).communities == COMMUNITIES


def test_json_keeps_how_it_was_made():
    partition = read_partition(STORED / "partition.json", read_network(STORED / "graph.csv"))
    assert (partition.method, partition.resolution) == ("leiden", 1.5)


@pytest.mark.parametrize("kind", ["graphml", "gexf"])
def test_graph_files_still_hold_the_graph(kind):
    stored, original = (read_network(STORED / name, weight="weight") for name in (f"partition.{kind}", "graph.csv"))
    assert stored.to_networkx().adj == original.to_networkx().adj


@pytest.mark.parametrize("kind", ["json", "nwk", "csv"])
def test_dendrograms_keep_their_format(cli, kind):
    cli("girvan-newman", STORED / "graph.csv", "--dendrogram", f"dendrogram.{kind}")
    parsed = partial(json.loads, parse_float=lambda text: round(float(text), 12)) if kind == "json" else str
    fresh, stored = (parsed((folder / f"dendrogram.{kind}").read_text("utf-8")) for folder in (Path(), STORED))
    assert fresh == stored
