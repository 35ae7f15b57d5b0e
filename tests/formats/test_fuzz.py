"""Damaged files must give a graph or an `InputError`, and the kernels must agree with plain Python."""

import csv
import io
import os
import random
from contextlib import suppress

import networkx as nx
import pytest

from commdetect import InputError, Network, read_network, read_partition
from commdetect.core.choices import InputFormat
from commdetect.core.errors import UsageError
from commdetect.formats.cells import Cells
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.rows import Dialect, Rows

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "120"))
GRAPH = nx.Graph([("a", "b", {"weight": 2}), ("b", "c", {"weight": 0.5})])
FILES = {
    "g.csv": 'Title\n\n"",from,to,weight\n1,a,b,2\n2,"b",c,0.5\nTotal,,,2.5\n',
    "g.txt": "# note\n#a b 1\nb #a 2\nb c 3\nd\n",
    "g.tsv": "#node1\tnode2\tweight\n1\t2\t3\n2 3\n",
    "counts.txt": "3 3 2\n1 2\n2 3\n",
    "matrix.csv": ";a;b;c\na;0;1;0\nb;1;0;0,5\nc;0;0,5;0\n",
    "cytoscape.csv": "SUID,shared name,weight\n1,a (pp) b,2\n",
    "p.csv": "node,community\na,0\nb,0\nc,1\n",
    "p.json": '{"communities": [["a", "b"], ["c"]]}',
    "g.edgelist": "\n".join(nx.generate_edgelist(GRAPH)),
    "g.sif": "a pp b c\nd\n",
    "g.adjlist": "a: b c\nb:\n",
    "g.graph": "3 2 1\n2 5\n1 5 3 1\n2 1\n",
    "g.mtx": "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 2\n3 2 1\n",
    "dense.mtx": "%%MatrixMarket matrix array real symmetric\n2 2\n0\n1\n0\n",
    "g.net": '*Vertices 2\n1 "a"\n2 "b"\n*Edges\n1 2 3\n*Arcslist\n1 2\n*Matrix\n0 1\n1 0\n',
    "g.gml": "\n".join(nx.generate_gml(GRAPH)),
    "g.graphml": "\n".join(nx.generate_graphml(GRAPH)),
    "g.gexf": "\n".join(nx.generate_gexf(GRAPH)),
    "g.json": '{"nodes": [{"id": "a"}, {"id": 1}], "links": [{"source": "a", "target": 1, "weight": 2}]}',
}
SPLINTERS = [
    *"\n\n\r\t ,;|\"'#%*[]{}<>&:-.019a\\é\u0663\u00b2\x0b\ufeff",
    "NA",
    "1e999",
    "9" * 30,
    "\\ud800",
    "\\u0000",
]
OPTIONS = [
    *[{}] * 6,
    *({"input_format": format} for format in InputFormat),
    *({"weight": column} for column in ("weight", 3, 4)),
    {"length": 3, "merge": "mean"},
    {"min": "3=1", "largest_component": True},
    {"columns": "2,3"},
    {"header": True},
    {"header": False},
    {"comment": ""},
    {"delimiter": ","},
]


def damaged(text, rng):
    for _ in range(rng.choice([1, 1, 2, 4, 12])):
        start = rng.randrange(len(text) + 1)
        stop = start + rng.choice([0, 0, 1, 1, 3, 10, len(text)])
        borrowed = rng.randrange(len(text) + 1)
        text = (
            text[:start] + rng.choice(["", *rng.choices(SPLINTERS, k=3), text[borrowed : borrowed + 12]]) + text[stop:]
        )
    return text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FILES)
def test_damaged_files(saved, name):
    rng, network = random.Random(name), Network.from_networkx(GRAPH)
    for _ in range(ROUNDS):
        path = saved(damaged(FILES[name], rng), name)
        with suppress(InputError, UsageError):
            found = read_network(path, **rng.choice(OPTIONS))
            assert len(set(found.nodes) - {""}) == found.node_count > 0
            assert (found.sources < found.targets).all()
        with suppress(InputError):
            assert len(read_partition(path, network, rng.random() < 0.2).labels) == 3


@pytest.mark.parametrize("separator", ",\t;")
def test_splitting_agrees_with_the_csv_module(separator):
    rng = random.Random(0)
    for _ in range(ROUNDS):
        rows = [
            ["".join(rng.choices('ab",;\t\r\né', k=rng.randrange(4))) for _ in range(rng.randrange(4))] + ["z"]
            for _ in range(5)
        ]
        text = io.StringIO()
        quoting = csv.QUOTE_MINIMAL if separator == "\t" else csv.QUOTE_ALL
        csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
        assert Rows.split(Source("g", text.getvalue().encode()), Dialect(separator)).texts() == rows


def test_interning_agrees_with_a_dictionary():
    rng = random.Random(0)
    texts = ["".join(rng.choices("ab", k=rng.randint(1, 12))) + "x" * rng.choice([0, 0, 9]) for _ in range(50_000)]
    names, numbers = Cells.of(texts).interned()
    assert names == list(dict.fromkeys(texts))
    assert [names[number] for number in numbers] == texts
