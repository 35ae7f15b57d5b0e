"""Damaged files must give a graph or an `InputError`, and the kernels must agree with plain Python."""

import csv
import io
import os
import random
import re
import zipfile
from contextlib import suppress
from xml.etree import ElementTree
from xml.parsers import expat

import networkx as nx
import pytest
import scipy.sparse

from commdetect import InputError, Network, read_network, read_partition
from commdetect.core.choices import InputFormat
from commdetect.core.errors import UsageError
from commdetect.formats.cells import Cells
from commdetect.formats.read.networks import read_listing
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.rows import Dialect, Rows
from commdetect.inputs.groupings import read_memberships
from commdetect.kernels.text.markup import scan_xml
from commdetect.kernels.text.spans import padded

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
    "times.txt": "20 1 2 x\n20 2 3 y\n40 3 1 x\n\nid name\n1 a\n",
    "r.tsv": '"from"\t"to"\t"weight"\n"a \\"x\\""\tNA\t1,200\n"a"\t"b"\t1.200,5\n',
    "sides.csv": ",x,y,z,Total\na,0,1,1,2\nb,1,0,0,1\n",
    "g.paj": '*Partition p\n*Vertices 3\n1\n1\n2\n*Network n\n*Vertices\n1 a\n2 b 0.5\n3 c\n*Arcs :1 "r"\n1 2\n',
    "g.dl": "dl n=3 format=lowerhalf diagonal absent\nlabels embedded\ndata:\na b c\na\nb 1\nc 0 2\n",
    "lists.dl": "dl nr=2 nc=2 nm=1 format=edgelist2\nrow labels:\na,b\ncolumn labels embedded\ndata:\n1 x 2\n2 y\n!\n",
    "g.cx2": '[{"CXVersion": "2.0"}, {"attributeDeclarations": [{"nodes": {"name": {"a": "n", "d": "string"}}}]},'
    '{"nodes": [{"id": 0, "v": {"n": "a"}}]}, {"edges": [{"s": 0, "t": 0, "v": {"weight": 2}}]}]',
    "pairs.json": '[["a", "b", 2], ["b", "c", {"weight": 1}]]',
    "gephi.json": '{"graph": {"nodes": [{"key": "a", "attributes": {"group": 1}}], "adjacency": [[{"id": "a"}]]}}',
    "time.gexf": '<gexf><graph><attributes class="edge"><attribute id="weight"><default>1</default></attribute>'
    '</attributes><edges><edge source="a" target="b"><attvalues><attvalue for="weight" value="1"/>'
    '<attvalue for="weight" value="2"/></attvalues></edge></edges></graph></gexf>',
    "yed.graphml": '<graphml><!-- c --><graph><node id="&#97;"><data key="d"><y:NodeLabel><![CDATA[a]]></y:NodeLabel>'
    '</data><data key="communities">0;1</data></node></graph></graphml>',
    "p.gmt": "x\tsupport=0.5\ta\tb\ny\t\tc\n",
    "p.tree": '# path flow name node_id\n1:1 0.5 "a" 1\n1:2 0.2 "b" 2\n2:1 0.3 "c" 3\n',
    "members.tsv": "ComplexName\tsubunits\tsupport\nx\ta;b\t1\ny\tc\t0.5\n",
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
    {"bipartite": True},
    {"bipartite": True, "input_format": "matrix"},
    {"count": True, "min_weight": 2},
    {"weight": "weight", "merge": "sum", "transform": "neglog10", "decimal": "comma"},
    {"part": "2"},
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
        with suppress(InputError):
            listed = read_memberships(path, community_column=rng.choice([None, None, 2]))
            assert len(listed.nodes) == len(listed.groups) and listed.groups.min() >= 0


def zipped(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("edges.csv", FILES["g.csv"])


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("g.zip", zipped),
        ("g.npz", lambda path: scipy.sparse.save_npz(path, nx.to_scipy_sparse_array(GRAPH), compressed=False)),
        ("g.parquet", nx.to_pandas_edgelist(GRAPH).to_parquet),
    ],
)
def test_damaged_bytes(tmp_path, name, write):
    rng, path = random.Random(name), tmp_path / name
    write(path)
    sound = path.read_bytes()
    for _ in range(ROUNDS):
        start = rng.randrange(len(sound))
        path.write_bytes(sound[:start] + rng.randbytes(rng.choice([0, 1, 1, 4])) + sound[start + rng.choice([1, 4]) :])
        with suppress(InputError):
            assert read_network(path).node_count > 0


def test_the_xml_scanner_takes_what_expat_does_and_no_text_that_is_cut_short():
    rng, text = random.Random(0), FILES["yed.graphml"]
    for candidate in [damaged(text, rng) for _ in range(10 * ROUNDS)] + [text[:stop] for stop in range(9, len(text))]:
        if candidate.startswith("<graphml>"):
            markup = scan_xml(padded(candidate.encode()), 0)
            is_sound = markup.fault < 0 and markup.unclosed < 0
            assert not (is_sound and "</graphml" not in candidate)
            with suppress(expat.ExpatError):
                expat.ParserCreate().Parse(candidate, True)
                assert is_sound


def test_xml_values_agree_with_element_tree(saved):
    rng = random.Random(0)
    pieces = ["a", "é", " x", ">", "&amp;", "&#10;", "&#x3c;", "<![CDATA[<b>&amp;]]>", "<!-- <c> -->", "<?d >?>", "]"]
    for _ in range(ROUNDS):
        values = ["".join(rng.choices(pieces, k=rng.randrange(4))) for _ in range(4)]
        nodes = "".join(f"<node id='{at}'><data key='k'>{value}</data></node>" for at, value in enumerate(values))
        if "]]>" not in nodes.replace("&amp;]]>", ""):
            text = f"<graphml><graph><node id='z'><data key='k'>z</data></node>{nodes}</graph></graphml>"
            found = read_listing(saved(text), Settings())[0].node_columns.by_title()["k"]().texts()
            assert found == [data.text or "" for data in ElementTree.fromstring(text).iter("data")]


@pytest.mark.parametrize("separator", ",\t;")
def test_splitting_agrees_with_the_csv_module(separator):
    rng = random.Random(0)
    for _ in range(ROUNDS):
        rows = [
            ["".join(rng.choices('ab",;\t\r\né', k=rng.randrange(4))) for _ in range(rng.randrange(4))] + ["z"]
            for _ in range(5)
        ]
        if separator == "\t" and any(re.search("[\r\n]\t\t", cell) for row in rows for cell in row):
            continue  # such a cell is taken for a stray quote and the next row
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
