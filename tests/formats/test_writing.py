import csv
import io
import json
import os
import random
import unicodedata
from decimal import Decimal

import igraph
import networkx as nx
import numpy as np
import openpyxl
import pytest

from commdetect import InputError, Network, Partition, read_network, read_partition
from commdetect.core.choices import PARTITION_FILES, TABLE_FILES
from commdetect.core.table import NodeColumn
from commdetect.formats.write.groupings import write_grouping
from commdetect.formats.write.tables import write_table

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "120"))
TABLE = {
    "node": NodeColumn(np.array(["SEPT2", "=1+1", "a,b"], object), np.array([2, 1, 0])),
    "count": np.array([0, -12, 2**63 - 1]),
    "score": np.array([0.1 + 0.2, np.nan, 3.0]),
    "removed": np.array([True, False, True]),
    "other": np.array([10**30, None, "#x"], object),
}
PIECES = [
    *"ab7 \t\n\r,;|\"'#%=+-@(!<>&\\{}[]:é表😀\u00a0\ufeff",
    *("NA", "007", "1e5", "1.0", "SEPT2", "source", "target", "node", "community", "Total", "_x000D_", "```", "{'"),
    *("<r>", "</r>", "sep=", "\u2028", "\x85", "\x1b", "e\u0301", "\u200b", "\n\ufeff", "% bip\n", "sum"),
]


def written(write, result, kind):
    stream = io.BytesIO()
    write(result, stream, kind)
    return stream.getvalue()


def test_csv_and_tsv():
    assert written(write_table, TABLE, "csv").decode().split("\n") == [
        "node,count,score,removed,other",
        f'"a,b",0,0.3,true,{10**30}',
        "'=1+1,-12,,false,",
        f'SEPT2,{2**63 - 1},3.0,true,"#x"',
        "",
    ]
    assert written(write_table, TABLE, "tsv").split(b"\n")[1].startswith(b"a,b\t0\t")


@pytest.mark.parametrize(
    ("name", "cell"),
    [("-1", "-1"), ("+x", "+x"), ("@a", "@a"), ("-f(x)", "'-f(x)"), ("@a|b", "'@a|b"), ("+a!b", "'+a!b"), ("'a", "'a")],
)
def test_only_formulas_are_guarded(name, cell):
    assert written(write_table, {"node": np.array([name], object)}, "csv").decode() == f"node\n{cell}\n"


def test_json():
    assert json.loads(written(write_table, TABLE, "json")) == [
        {"node": "a,b", "count": 0, "score": 0.3, "removed": True, "other": 10**30},
        {"node": "=1+1", "count": -12, "score": None, "removed": False, "other": None},
        {"node": "SEPT2", "count": 2**63 - 1, "score": 3.0, "removed": True, "other": "#x"},
    ]
    assert json.loads(written(write_table, {"x": np.zeros(0)}, "json")) == []


def test_workbook_keeps_names_and_large_counts_as_text():
    sheet = openpyxl.load_workbook(io.BytesIO(written(write_table, TABLE, "xlsx"))).active
    assert list(sheet.values)[1:] == [
        ("a,b", 0, 0.3, True, str(10**30)),
        ("=1+1", -12, None, False, None),
        ("SEPT2", str(2**63 - 1), 3, True, "#x"),
    ]
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    with pytest.raises(InputError, match="write it as"):
        written(write_table, {"x": np.zeros(2**20)}, "xlsx")


def test_floats_round_as_printf_does():
    rng = np.random.default_rng(1)
    powers = 10.0 ** np.arange(-80, 80)
    halves = rng.integers(10**14, 10**15, 2000) + 0.5
    near_powers = (powers * (1 + step * 2.0**-53) for step in range(-60, 9))
    floats = np.concatenate([rng.lognormal(0, 20, 100_000), halves, halves * 10, halves / 1024, *near_powers])
    printed = written(write_table, {"float": floats}, "csv").decode().split()[1:]
    assert list(map(Decimal, printed)) == [Decimal(f"{value:.15g}") for value in floats]


def test_numbers_across_many_blocks():
    rng = np.random.default_rng(0)
    floats = rng.normal(size=60_000) * 10.0 ** rng.integers(-320, 305, 60_000)
    floats[:9] = [0, 1e15, 1e16, 1e-4, 1e-5, 999.9999999999999, 5e-324, np.inf, -np.inf]
    typed = [
        float(f"{value:.{digits}g}")
        for value, digits in zip(floats[:8:-1] % 1000, rng.integers(1, 15, 59_990), strict=False)
    ]
    table = {
        "float": floats[:59_990],
        "typed": np.array(typed),
        "integer": rng.integers(-(10**18) + 1, 10**18, 59_990) >> rng.integers(0, 63, 59_990),
    }
    found = list(zip(*list(csv.reader(written(write_table, table, "csv").decode().splitlines()))[1:], strict=True))
    assert found[0][:9] == (
        "0.0",
        "1000000000000000.0",
        "1e+16",
        "0.0001",
        "1e-05",
        "1000.0",
        "4.94065645841247e-324",
        "inf",
        "-inf",
    )
    assert list(map(Decimal, found[0])) == [Decimal(f"{value:.15g}") for value in table["float"]]
    assert [text for text, value in zip(found[1], typed, strict=True) if value > 1e-300] == [
        repr(value) for value in typed if value > 1e-300
    ]
    assert list(found[2]) == list(map(str, table["integer"]))


def test_partition_as_json():
    partition = Partition(
        Network.from_networkx(nx.Graph(["ab", "cd", "de"])), np.array([0, 0, 1, 1, 1]), "leiden", {"seed": np.int64(3)}
    )
    assert json.loads(written(write_grouping, partition, "json")) == {
        "format_version": 1,
        "method": "leiden",
        "parameters": {"seed": 3},
        "graph": {"nodes": 5, "edges": 3},
        "modularity": pytest.approx(4 / 9),
        "communities": [["c", "d", "e"], ["a", "b"]],
    }


@pytest.mark.parametrize("role", ["weight", "length"])
@pytest.mark.parametrize(("kind", "read"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
def test_other_programs_read_our_graphs(saved, kind, read, role):
    graph = nx.Graph([("<a>", 'b"&', {role: 0.1}), ('b"&', "c", {role: 2.0})])
    partition = Partition(Network.from_networkx(graph, **{role: role}), np.array([0, 0, 1]))
    path = saved(written(write_grouping, partition, kind), f"g.{kind}")
    assert nx.get_node_attributes(read(path), "community") == {"<a>": 0, 'b"&': 0, "c": 1}
    assert nx.get_edge_attributes(read(path), role) == nx.get_edge_attributes(graph, role)
    assert nx.utils.graphs_equal(read_network(path, **{role: role}).to_networkx(), graph)
    if kind == "graphml":
        assert igraph.Graph.Read_GraphML(str(path)).vs["community"] == [0, 0, 1]


def awkward_partition(seed):
    rng = random.Random(seed)
    names = ("".join(rng.choices(PIECES, k=rng.choice([1, 1, 2, 3, 5]))) for _ in range(rng.choice([3, 6, 30])))
    names = list({unicodedata.normalize("NFC", name): name for name in ["x", "y", *names]}.values())[
        rng.choice([0, 2]) :
    ]
    graph = nx.relabel_nodes(nx.random_labeled_tree(len(names), seed=seed), dict(enumerate(names)))
    return Partition(Network.from_networkx(graph), np.array([rng.randrange(3) for _ in names]))


@pytest.mark.parametrize("kind", PARTITION_FILES)
def test_any_names_read_back(saved, kind):
    for seed in range(ROUNDS // 10 if kind == "xlsx" else ROUNDS):
        partition = awkward_partition(seed)
        network = partition.network
        if kind in ("graphml", "gexf") and "\x1b" in "".join(network.nodes):
            with pytest.raises(InputError, match="XML cannot hold"):
                written(write_grouping, partition, kind)
            continue
        path = saved(written(write_grouping, partition, kind), f"p.{kind}")
        assert read_partition(path, network).communities == partition.communities, seed
        if kind == "gmt":
            continue
        if kind in TABLE_FILES:
            ends = map(network.node_column, (network.sources, network.targets))
            edges = dict(zip(("source", "target"), ends, strict=True)) | {"betweenness": np.ones(network.edge_count)}
            path = saved(written(write_table, edges, kind), f"g.{kind}")
        assert nx.utils.graphs_equal(read_network(path).to_networkx(), network.to_networkx()), seed
