import random
import re
import struct
from fractions import Fraction

import pytest

from commdetect import InputError, read_graph
from commdetect.core.errors import UsageError
from commdetect.formats.cells import Cells
from commdetect.inputs.graphs import as_network


@pytest.mark.parametrize(
    ("text", "options", "graph"),
    [
        ("a b 2\nb c 0\n", {"weight": 3}, "a~b=2; c"),
        ("from;to;km\na;b;0,1\nb;c;1,5e2\n", {"length": "KM"}, "a~b=0.1; b~c=150"),
        ("a b +2.\nb c .5E-1\n", {"weight": "3"}, "a~b=2; b~c=0.05"),
        ("a b 2\nb a 2.0\nc c 0\nd\n", {"length": 3}, "a~b=2; c; d"),
        ("a b 0.1\nb a 0.2\n", {"weight": 3, "merge": "sum"}, "a~b=0.3"),
        ("a b 0.1\nb a 0.2\n", {"weight": 3, "merge": "mean"}, "a~b=0.15"),
        ("a b 1\na b 5\nb c 2\n", {"weight": 3, "merge": "max"}, "a~b=5; b~c=2"),
        ("a b 0\na b 5\nb c 2\n", {"weight": 3, "merge": "min"}, "b~c=2; a"),
        ("from to s\na b 0.7\nb c 0.69\nz\n", {"min": ["s=0.7"]}, "a~b; z"),
        ("from to s t\na b 1 1\nb c 1 -5\nc d NA 1\n", {"min": {"s": 1, 4: 0}, "weight": "t"}, "a~b=1"),
        ('a,b,"1,5"\n', {"weight": 3}, "a~b=1.5"),
        ("a\tb\t1,234\nb\tc\t0.5\n", {"weight": 3}, "a~b=1234; b~c=0.5"),
        ("a;b;1 200,5\nb;c;1.200\nc;d;1,200\n", {"weight": 3}, "a~b=1200.5; b~c=1200; c~d=1.2"),
        ("a\tb\t1,200,000\nb\tc\t1,200\n", {"weight": 3}, "a~b=1200000; b~c=1200"),
        ("a\tb\t1.125\nb\tc\t2\n", {"weight": 3}, "a~b=1.125; b~c=2"),
        ("a\tb\t1,200\nb\tc\t950\n", {"weight": 3, "decimal": "point"}, "a~b=1200; b~c=950"),
        ("a\tb\t1,200\nb\tc\t1.200\n", {"weight": 3, "decimal": "comma"}, "a~b=1.2; b~c=1200"),
        ("a\tb\tauthor score:9|intact-miscore:0.56\nb\tc\tscore:2\n", {"weight": 3}, "a~b=0.56; b~c=2"),
        ("a b 0.3\nb a 0.3000000001\n", {"weight": 3}, "a~b=0.3000000001"),
        ("a b\nb a\na b\nb c\n", {"count": True}, "a~b=3; b~c=1"),
        ("a b\nb a\nb c\n", {"count": True, "min_weight": 2}, "a~b=2; c"),
        ("a b 1\na b 1\nb c 1\n", {"weight": 3, "merge": "sum", "min_weight": 2}, "a~b=2; c"),
        ("a b 0.01\nb c 0.2\n", {"max": "3=0.05"}, "a~b"),
        ("a b -0.9\nb c 0.1\n", {"weight": 3, "transform": "abs", "min_weight": 0.5}, "a~b=0.9; c"),
        ("a b 1e-30\nb c 0\nc d 5\n", {"weight": 3, "transform": "neglog10"}, "a~b=30; b~c=31; d"),
        ("a b 0.1\nb c 0\n", {"weight": 3, "transform": "neglog10", "min_weight": 9}, "b~c=10; a"),
        ("a b 1e-30\nb a 1e-50\n", {"weight": 3, "transform": "neglog10", "merge": "min"}, "a~b=50"),
        ("from,to,2020\na,b,4\n", {"weight": "2020"}, "a~b=4"),
    ],
)
def test_values(drawn, text, options, graph):
    assert drawn(text, **options) == graph


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        *(
            (f"a b 1\n\nb c {cell}\n", {"weight": 3}, "g.txt:3: column 3 has")
            for cell in ("-1", "NA", "inf", "1e999", "", "1_0", "1e", "0x1")
        ),
        ("a b 1\nb c 0\n", {"length": 3}, "g.txt:2: column 3 has '0'; --length needs a finite number above 0"),
        ("a b 1\nb a 5\n", {"weight": 3}, "g.txt:2: the edge 'a' - 'b' is listed 2 times, first on line 1; --merge"),
        ("a b 1\na b 1\n", {"weight": 3}, "--merge"),
        ("a b 1\nb a 1\na b 1\n", {"weight": 3}, "--merge"),
        ("a\tb\t950\nb\tc\t1,200\n", {"weight": 3}, "g.txt:2: column 3 has '1,200'; its mark may be"),
        ("a;b;1.200\nb;c;950\n", {"weight": 3}, "--decimal point or comma"),
        ("a;b;1,200\nb;c;0,5\nc;d;0.5\n", {"weight": 3}, "--decimal"),
        ("a;b;0,5\n", {"weight": 3, "decimal": "point"}, "has '0,5'"),
        ("a b 2\nb c\n", {"weight": 3}, "give every edge a value, or leave the option out"),
        ("id,kind\na,x\n\nfrom,to,w\na,b,far\n", {"weight": "w"}, "g.txt:5: column w"),
        ("a b -2\n", {"weight": 3}, "--transform abs"),
        ("a b -2\n", {"weight": 3, "transform": "neglog10"}, "0 or more"),
        ("a b 1e-30\nb a 1e-50\n", {"weight": 3, "transform": "neglog10"}, "--merge"),
        (",a,b\na,0,1\nb,1,0\n", {"count": True}, "no rows of edges for --count"),
        ("from to w\na b 1\n", {"weight": "score"}, "has no column 'score'; give a number from 1 to 3 or 'from'"),
        ("a b 1\n", {"weight": "score"}, "no names"),
        ("a b 1\n", {"weight": 0}, "no column 0"),
        ("1 2 1\n", {"weight": 2}, "holds the edges' ends"),
        ("from,to,w,w\na,b,1,2\n", {"weight": "w"}, "columns 3 and 4 are all named"),
        ("a b 1\nb c high\n", {"min": "3=1"}, "g.txt:2: column 3 has 'high'"),
        ("a b 1\n", {"min": "3=2"}, "--min leaves no rows"),
        ("a b 1e308\na b 1e308\n", {"weight": 3, "merge": "sum"}, "too large"),
    ],
)
def test_bad_values(read, text, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(text, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"weight": 3, "length": 3},
        {"merge": "sum"},
        {"count": True, "weight": 3},
        {"min_weight": 2},
        {"min_weight": float("nan"), "weight": 3},
        {"transform": "abs", "length": 3},
        {"decimal": "comma"},
        {"max": "3"},
        {"weight": 3, "merge": "product"},
        {"min": ["3"]},
        {"min": ["3=high"]},
        {"columns": "1"},
        {"columns": "1,1"},
        {"delimiter": "::"},
        {"encoding": "nonsense"},
        {"encoding": "hex"},
        {"input_format": "dot"},
    ],
)
def test_bad_options(read, options):
    with pytest.raises(UsageError):
        read("a b 1\n", **options)


def test_a_minimum_on_the_wrong_scale_says_so(read, caplog):
    read("a b 150\nb c 999\n", min="3=0.7")
    assert "--min 3=0.7 dropped nothing, as column 3 runs from 150 to 999" in caplog.text


def test_a_number_for_every_pair_must_be_used(read):
    def pairs(size, value):
        return "".join(f"n{a} n{b} {value(a, b)}\n" for a in range(size) for b in range(a))

    with pytest.raises(InputError, match=r"every pair of its 10 nodes.*--weight.*--min 3="):
        read(pairs(10, max))
    assert read(pairs(10, max), min="3=9").edge_count == 9
    assert read(pairs(10, max), weight=3).edge_count == read(pairs(10, lambda a, b: 1)).edge_count == 45
    assert read(pairs(9, max)).edge_count == 36


def test_numerals_are_correctly_rounded():
    rng = random.Random(0)
    floats = [struct.unpack("d", rng.randbytes(8))[0] for _ in range(3000)]
    floats += [rng.random() * 10 ** rng.randint(-30, 30) for _ in range(30_000)]
    texts = [form % value for value in floats if value - value == 0 for form in ("%r", "%.18e", "%.3f", "%.25g")]
    # Exactly halfway between two floats, and one digit to either side.
    texts += [
        f"{2**bits + 2 ** (bits - 53) * odd + step}" for bits in range(53, 64) for odd in (1, 3) for step in (-1, 0, 1)
    ]
    texts += ["4503599627370496.5", "4503599627370497.5", "9999999999999999999", "0" * 30 + "1", "0.0", "1e23"]
    assert Cells.of(texts).numbers().tolist() == list(map(float, texts))


@pytest.mark.parametrize("digits", [1, 3, 17])
@pytest.mark.parametrize("merge", ["sum", "mean"])
def test_merging_is_exact_in_any_order(read, digits, merge):
    rng = random.Random(digits)
    rows = [(rng.randrange(1, 20), f"{rng.uniform(0.1, 9):.{digits}g}") for _ in range(200)]
    groups = [[Fraction(repr(float(value))) for node, value in rows if node == each] for each in range(1, 20)]
    expected = [float(sum(group) / (len(group) if merge == "mean" else 1)) for group in groups]
    for order in (rows, rows[::-1]):
        text = "".join(f"0 {node} {value}\n" for node, value in order)
        assert read(text, weight=3, merge=merge).weights.tolist() == expected


def test_a_graph_answers_to_its_role_and_to_its_column(saved):
    path = saved("from,to,score\na,b,2\n")
    graph = read_graph(path, weight="score")
    assert as_network(graph, weight="weight").weights == as_network(graph, weight="score").weights == [2]
    assert read_graph(path, length=3).edges["a", "b"] == {"length": 2}
    assert read_graph(path).edges["a", "b"] == {}
