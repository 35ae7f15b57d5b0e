"""One formula for each orbit: the *maps* of its graphlet into the network that send the orbit's node to a given node.

A map sends edges to edges. It ignores other edges, and may send two nodes to one, unless `DISTINCT` says otherwise.
That keeps the formulas free of corrections: a tail is a factor of the degree, and stepping out along it is a sum over
neighbours. `induced.py` makes all the corrections at once.
"""

from collections.abc import Callable

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.parallel import map_chunks
from commdetect.kernels.graphlets.linear import sum_by_node, sum_products_by_node
from commdetect.kernels.graphlets.ranking import Ranked
from commdetect.kernels.graphlets.tallies import Tallies

DISTINCT = {
    "4-cycle": "abcd",
    "5-tailedcycle": "abcd",
    "5-house": "abcd",
    "5-biclique": "abcde",
    "5-chordalbiclique": "abcde",
    "5-wheel": "abcde",
}
"""The nodes, by their letters in the catalogue, that the maps of a graphlet keep apart."""

FORMULAS: dict[int, Callable[["Maps"], Array]] = {
    # m[0] is the degree, and m[k] the maps of an earlier orbit. m.triangles and m.cycles are counts on each edge.
    0: lambda m: m.graph.degrees.astype(m.dtype),  # edge
    1: lambda m: m.over_neighbours(m[0]),  # 3-path: end
    2: lambda m: m[0] * m[0],  # middle
    3: lambda m: m.over_edges(m.triangles),  # triangle
    4: lambda m: m.over_neighbours(m[1]),  # 4-path: end
    5: lambda m: m[1] * m[0],  # inner
    6: lambda m: m.over_neighbours(m[2]),  # 4-star: leaf
    7: lambda m: m[2] * m[0],  # centre
    8: lambda m: m.over_edges(m.cycles),  # 4-cycle
    9: lambda m: m.over_neighbours(m[3]),  # 4-tailedtriangle: tail
    10: lambda m: m.over_neighbours(m[0], times=m.triangles),  # side
    11: lambda m: m[3] * m[0],  # joint
    12: lambda m: m.tally("diamond_tip"),  # 4-chordalcycle: tip
    13: lambda m: m.over_edges(m.triangles**2),  # chord
    14: lambda m: m.tally("four_clique"),  # 4-clique
    # Trees.
    15: lambda m: m.over_neighbours(m[4]),  # 5-path: end
    16: lambda m: m[4] * m[0],  # next to the end
    17: lambda m: m[1] * m[1],  # middle
    18: lambda m: m.over_neighbours(m[6]),  # 5-tailedstar: end of the tail
    19: lambda m: m.over_neighbours(m[5]),  # leaf
    20: lambda m: m[6] * m[0],  # middle of the tail
    21: lambda m: m[5] * m[0],  # centre
    22: lambda m: m.over_neighbours(m[7]),  # 5-star: leaf
    23: lambda m: m[7] * m[0],  # centre
    # A triangle with tails.
    24: lambda m: m.over_neighbours(m[10]),  # 5-bull: horn
    25: lambda m: m.tally("bull_chin"),
    26: lambda m: m[10] * m[0],  # joint
    27: lambda m: m.over_neighbours(m[9]),  # 5-tailedtriangle: end of the tail
    28: lambda m: m[9] * m[0],  # middle of the tail
    29: lambda m: m.over_neighbours(m[1], times=m.triangles),  # side
    30: lambda m: m[3] * m[1],  # joint
    31: lambda m: m.over_neighbours(m[11]),  # 5-cricket: tail
    32: lambda m: m.over_neighbours(m[2], times=m.triangles),  # side
    33: lambda m: m[11] * m[0],  # joint
    # Cycles.
    34: lambda m: m.tally("closed_walk"),  # 5-cycle
    35: lambda m: m.over_neighbours(m[8]),  # 5-tailedcycle: tail
    36: lambda m: m.tally("tailed_cycle_opposite"),
    37: lambda m: m.over_neighbours(m[0], times=m.cycles),  # side
    38: lambda m: m[8] * m[0],  # joint
    # Two triangles.
    39: lambda m: m.over_neighbours(m[13]),  # 5-dart: tail
    40: lambda m: m.tally("dart_side"),
    41: lambda m: m.over_neighbours(m[0], times=m.triangles**2),  # far end of the chord
    42: lambda m: m[13] * m[0],  # joint
    43: lambda m: m.over_neighbours(m[3], times=m.triangles),  # 5-bowtie: side
    44: lambda m: m[3] * m[3],  # knot
    45: lambda m: m.over_neighbours(m[12]),  # 5-kite: tail
    46: lambda m: m.tally("kite_tip"),
    47: lambda m: m[12] * m[0],  # joint
    48: lambda m: m.tally("kite_chord"),
    # Denser shapes.
    49: lambda m: m.tally("biclique_middle"),  # 5-biclique
    50: lambda m: m.tally("biclique_end"),
    51: lambda m: m.tally("house_floor"),  # 5-house
    52: lambda m: m.tally("house_roof"),
    53: lambda m: m.over_edges(m.triangles * m.cycles),  # eaves
    54: lambda m: m.tally("book_page"),  # 5-book
    55: lambda m: m.over_edges(m.triangles * m.triangles**2),  # spine
    56: lambda m: m.over_neighbours(m[14]),  # 5-tailedclique: tail
    57: lambda m: m.tally("tailed_clique_side"),
    58: lambda m: m[14] * m[0],  # joint
    59: lambda m: m.tally("fan_outer"),  # 5-fan
    60: lambda m: m.tally("fan_inner"),
    61: lambda m: m.tally("fan_hub"),
    62: lambda m: m.tally("chordal_biclique_lone"),  # 5-chordalbiclique
    63: lambda m: m.tally("chordal_biclique_end"),
    64: lambda m: m.tally("chordal_biclique_chord"),
    65: lambda m: m.tally("hatted_clique_hat"),  # 5-hattedclique
    66: lambda m: m.tally("hatted_clique_base"),
    67: lambda m: m.tally("hatted_clique_brim"),
    68: lambda m: m.tally("wheel_rim"),  # 5-wheel
    69: lambda m: m.tally("wheel_hub"),
    70: lambda m: m.tally("near_clique_tip"),  # 5-nearclique
    71: lambda m: m.tally("near_clique_core"),
    72: lambda m: m.tally("five_clique"),  # 5-clique
}

# The formulas refer only to the orbits of up to four nodes, so only those are kept.
_BUILDING_BLOCKS = 15
_NODES_WORTH_THREADS = 5_000


class Maps:
    """`maps[orbit]` has a value for each ranked node: exact modulo 2**64 as `np.uint64`, or rounded as `float`."""

    def __init__(self, graph: Ranked, tallies: Tallies, dtype: type) -> None:
        self.graph: Ranked = graph
        self.dtype: type = dtype
        self.triangles: Array = np.asarray(tallies.get("triangles", ()), dtype)
        self.cycles: Array = np.asarray(tallies.get("cycles", ()), dtype)
        self._tallies = tallies
        self._kept: dict[int, Array] = {}

    def __getitem__(self, orbit: int) -> Array:
        if orbit >= _BUILDING_BLOCKS:
            return FORMULAS[orbit](self)
        if orbit not in self._kept:
            self._kept[orbit] = FORMULAS[orbit](self)
        return self._kept[orbit]

    def table(self, orbit_count: int, nodes: Array, threads: int) -> Array:
        """A row for each orbit and a column for each of `nodes`."""
        rows: Array = np.empty((orbit_count, len(nodes)), self.dtype)

        def fill(orbit: int) -> None:
            self[orbit].take(nodes, out=rows[orbit], mode="clip")  # any other mode makes numpy copy `out`

        for _ in map_chunks(fill, range(orbit_count), threads if len(nodes) > _NODES_WORTH_THREADS else 1, "orbits"):
            pass
        return rows

    def tally(self, name: str) -> Array:
        """A kernel's count. Only two can pass (2m)**2, and so 64 bits; those come with an estimate."""
        exact = self._tallies[name].view(np.uint64)
        return self._tallies.get(f"{name}_estimate", exact).astype(float) if self.dtype is float else exact

    def over_neighbours(self, node_values: Array, times: Array | None = None) -> Array:
        """Sum a value over each node's neighbours, optionally `times` a value of the edge that leads there."""
        graph = self.graph
        sums: Array = np.zeros(graph.node_count, self.dtype)
        if times is None:
            sum_by_node(graph.offsets, graph.neighbours, node_values, sums)
        else:
            sum_products_by_node(graph.offsets, graph.neighbours, graph.edges, node_values, times, sums)
        return sums

    def over_edges(self, edge_values: Array) -> Array:
        graph = self.graph
        sums: Array = np.zeros(graph.node_count, self.dtype)
        sum_by_node(graph.offsets, graph.edges, edge_values, sums)
        return sums
