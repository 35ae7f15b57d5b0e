"""The 30 connected graphs of 2 to 5 nodes and their 73 orbits, numbered as by Przulj (2007) and ORCA.

Names, properties, the recognition of shapes and the conversion to induced counts are all derived from this list.
"""

from dataclasses import dataclass

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import UsageError
from commdetect.core.table import Table

LARGEST = 5
NODE_LETTERS = "abcde"


@dataclass(frozen=True)
class Graphlet:
    """`edges` joins nodes that are numbered from 0, and `orbits` gives each node's orbit."""

    number: int
    name: str
    edges: tuple[tuple[int, int], ...]
    orbits: tuple[int, ...]

    @property
    def label(self) -> str:
        return f"G{self.number}"

    @property
    def node_count(self) -> int:
        return len(self.orbits)


_SHAPES = (
    # name, edges, and the orbits of a, b, c, d and e
    ("edge", "ab", (0, 0)),
    ("3-path", "ab bc", (1, 2, 1)),
    ("triangle", "ab bc ac", (3, 3, 3)),
    ("4-path", "ab bc cd", (4, 5, 5, 4)),
    ("4-star", "ab ac ad", (7, 6, 6, 6)),
    ("4-cycle", "ab bc cd ad", (8, 8, 8, 8)),
    ("4-tailedtriangle", "ab bc ac ad", (11, 10, 10, 9)),
    ("4-chordalcycle", "ab bc cd ad ac", (13, 12, 13, 12)),
    ("4-clique", "ab ac ad bc bd cd", (14, 14, 14, 14)),
    ("5-path", "ab bc cd de", (15, 16, 17, 16, 15)),
    ("5-tailedstar", "ab ac ad de", (21, 19, 19, 20, 18)),
    ("5-star", "ab ac ad ae", (23, 22, 22, 22, 22)),
    ("5-bull", "ab bc ac ad be", (26, 26, 25, 24, 24)),
    ("5-tailedtriangle", "ab bc ac ad de", (30, 29, 29, 28, 27)),
    ("5-cricket", "ab bc ac ad ae", (33, 32, 32, 31, 31)),
    ("5-cycle", "ab bc cd de ae", (34, 34, 34, 34, 34)),
    ("5-tailedcycle", "ab bc cd ad ae", (38, 37, 36, 37, 35)),
    ("5-dart", "ab bc cd ad ac ae", (42, 40, 41, 40, 39)),
    ("5-bowtie", "ab bc ac ad de ae", (44, 43, 43, 43, 43)),
    ("5-kite", "ab bc cd ad ac be", (48, 47, 48, 46, 45)),
    ("5-biclique", "ac ad ae bc bd be", (50, 50, 49, 49, 49)),
    ("5-house", "ab bc cd ad ae be", (53, 53, 51, 51, 52)),
    ("5-book", "ab ac ad ae bc bd be", (55, 55, 54, 54, 54)),
    ("5-tailedclique", "ab ac ad bc bd cd ae", (58, 57, 57, 57, 56)),
    ("5-fan", "ab ac ad ae bc cd de", (61, 59, 60, 60, 59)),
    ("5-chordalbiclique", "ac ad ae bc bd be cd", (63, 63, 64, 64, 62)),
    ("5-hattedclique", "ab ac ad bc bd cd ae be", (67, 67, 66, 66, 65)),
    ("5-wheel", "ab bc cd ad ae be ce de", (68, 68, 68, 68, 69)),
    ("5-nearclique", "ab ac ad ae bc bd be cd ce", (71, 71, 71, 70, 70)),
    ("5-clique", "ab ac ad ae bc bd be cd ce de", (72, 72, 72, 72, 72)),
)

_NODES = {letter: node for node, letter in enumerate(NODE_LETTERS)}
GRAPHLETS = tuple(
    Graphlet(number, name, tuple((_NODES[edge[0]], _NODES[edge[1]]) for edge in edges.split()), orbits)
    for number, (name, edges, orbits) in enumerate(_SHAPES)
)


def graphlets_up_to(size: int) -> tuple[Graphlet, ...]:
    if not isinstance(size, int | np.integer) or not 2 <= size <= LARGEST:
        raise UsageError(f"--size must be 2, 3, 4 or 5, not {size!r}")
    return tuple(graphlet for graphlet in GRAPHLETS if graphlet.node_count <= size)


def identity_columns(graphlets: tuple[Graphlet, ...]) -> Table:
    """The columns that every table with a row for each graphlet starts with."""
    return {
        "graphlet": np.array([graphlet.label for graphlet in graphlets], object),
        "name": np.array([graphlet.name for graphlet in graphlets], object),
        "nodes": np.array([graphlet.node_count for graphlet in graphlets]),
        "edges": np.array([len(graphlet.edges) for graphlet in graphlets]),
    }


def pair_bits(first: Array, second: Array) -> Array:
    """One bit for each unordered pair of the nodes 0 to 4, so that a graph on them is one integer."""
    return 1 << (np.minimum(first, second) * LARGEST + np.maximum(first, second))


def images(graphlet: Graphlet, maps: Array) -> Array:
    """The graph, in `pair_bits`, that each row of `maps` makes of a graphlet by sending node i to `row[i]`."""
    first, second = np.array(graphlet.edges).T
    return np.bitwise_or.reduce(pair_bits(maps[:, first], maps[:, second]), axis=1)
