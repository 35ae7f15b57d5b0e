import json
from pathlib import Path

import pytest

from tests.graphs import BRIDGED_TRIANGLES, THREE_PIECES


def found(result):
    return {row["name"]: int(row["count"]) for row in result.rows if row["count"] != "0"}


def test_counts(cli):
    result = cli("graphlets", "-", stdin=BRIDGED_TRIANGLES)
    assert result.stdout.startswith("graphlet,name,nodes,edges,count\nG0,edge,2,1,7\n")
    assert len(result.rows) == 30
    expected = {"edge": 7, "3-path": 4, "triangle": 2, "4-path": 4, "4-tailedtriangle": 2, "5-tailedtriangle": 4}
    assert found(result) == expected
    assert "23 graphlets of up to 5 nodes" in result.stderr


def test_orbits(cli):
    result = cli("graphlets", "-", "--orbits", "--size", 3, stdin="hub 007\nhub NA\n")
    assert result.stdout == "node,o0,o1,o2,o3\n007,1,1,0,0\nNA,1,1,0,0\nhub,2,0,1,0\n"


def test_a_count_beyond_64_bits_is_written_whole(cli):
    star = "".join(f"0 {leaf}\n" for leaf in range(1, 150_001))
    assert found(cli("graphlets", "-", stdin=star))["5-star"] == 21092906260312462500
    assert json.loads(cli("graphlets", "-", "--format", "json", stdin=star).stdout)[11]["count"] == 21092906260312462500


def test_shapes(cli):
    result = cli("graphlets", "-", "--shapes", stdin=THREE_PIECES)
    assert found(result) == {"edge": 1, "triangle": 2}
    assert result.stdout.splitlines()[1] == "single,single,1,0,0"
    assert result.stdout.splitlines()[-1] == "large,large,,,0"


def test_partition(cli):
    Path("parts.csv").write_text("node,community\na,0\nb,0\nc,0\nd,1\ne,1\nf,2\n")
    options = ("graphlets", "-", "--partition", "parts.csv")
    assert found(cli(*options, stdin=BRIDGED_TRIANGLES)) == {"edge": 4, "triangle": 1}
    assert found(cli(*options, "--shapes", stdin=BRIDGED_TRIANGLES)) == {"single": 1, "edge": 1, "triangle": 1}


def test_the_catalog_needs_no_graph(cli):
    assert len(cli("graphlets", "--catalog").rows) == 30
    edge, path, _ = cli("graphlets", "--catalog", "--size", 3).rows
    assert (edge["assortativity"], path["diameter"], path["edge_list"], path["orbits"]) == ("", "2", "a-b b-c", "1 2 1")


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("", "GRAPH"),
        ("- --size 6", "--size"),
        ("- --orbits --shapes", "one at a time"),
        ("- --catalog", "no graph"),
        ("--catalog --largest-component", "no graph"),
        ("- --groups", "--partition"),
        ("- --weight 3", "--min"),
        ("- --length 3", "--min"),
    ],
)
def test_usage_errors(cli, arguments, remedy):
    assert remedy in cli("graphlets", *arguments.split(), stdin="a b 1\n", status=2).stderr
