"""From counts of maps to counts of induced graphlets, by one triangular system that the catalogue determines.

The nodes that a map covers induce exactly one graphlet, with the root in exactly one of its orbits. So an orbit's maps
are a sum, over all orbits, of the induced count times the maps that cover that graphlet. A graphlet covers only itself,
denser graphlets and smaller ones, which makes the system triangular.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.parallel import map_chunks
from commdetect.graphlets.catalogue import NODE_LETTERS, Graphlet, graphlets_up_to, images
from commdetect.graphlets.formulas import DISTINCT
from commdetect.kernels.graphlets.linear import substitute

INT64_LIMIT = 2**63
SAFE = INT64_LIMIT / 2
"""A count whose estimate is below this fits an int64, whatever the estimate's error."""

_NODES_PER_CHUNK = 8192


class System(NamedTuple):
    """`symmetries[orbit]` maps cover the orbit's own graphlet; `terms` takes away the others, in solving order."""

    terms: Array
    symmetries: Array


def coverings(size: int) -> Array:
    """For two orbits, how many maps of the first one's graphlet cover the second one's and send root to root."""
    graphlets = graphlets_up_to(size)
    orbit_count = max(graphlets[-1].orbits) + 1
    matrix = np.zeros((orbit_count, orbit_count), np.int64)
    for nodes in range(2, size + 1):
        targets = [graphlet for graphlet in graphlets if graphlet.node_count == nodes]
        graphs = np.concatenate([images(target, np.arange(nodes)[None]) for target in targets])
        target_orbits = np.array([target.orbits for target in targets])
        for pattern in graphlets[targets[0].number :]:
            maps = _maps_onto(pattern.node_count, nodes, DISTINCT.get(pattern.name, ""))
            fitting, target = np.nonzero((images(pattern, maps)[:, None] & ~graphs) == 0)
            np.add.at(matrix, (np.array(pattern.orbits), target_orbits[target[:, None], maps[fitting]]), 1)
    # That took every node of each orbit as the root, where one of each was wanted.
    sizes = orbit_sizes(graphlets)
    return matrix // np.outer(sizes, sizes)


def orbit_sizes(graphlets: tuple[Graphlet, ...]) -> Array:
    return np.bincount([orbit for graphlet in graphlets for orbit in graphlet.orbits])


@cache
def _maps_onto(sources: int, targets: int, distinct: str) -> Array:
    """Every way to send `sources` nodes onto all of `targets` nodes that keeps the `distinct` ones apart."""
    maps = np.indices((targets,) * sources).reshape(sources, -1).T
    covered = np.bitwise_or.reduce(1 << maps, axis=1)
    kept_apart = np.bitwise_or.reduce(1 << maps[:, [NODE_LETTERS.index(letter) for letter in distinct]], axis=1)
    return maps[(np.bitwise_count(covered) == targets) & (np.bitwise_count(kept_apart) == len(distinct))]


@cache
def _system(size: int) -> System:
    matrix = coverings(size)
    symmetries = matrix.diagonal().copy()
    np.fill_diagonal(matrix, 0)
    # The unknowns are counts times symmetries, so that nothing is divided until the wrapped high bits are restored.
    solving_order = sorted(graphlets_up_to(size), key=lambda graphlet: (graphlet.node_count, -len(graphlet.edges)))
    terms = [
        (orbit, other, matrix[orbit, other] // symmetries[other])
        for graphlet in solving_order
        for orbit in set(graphlet.orbits)
        for other in np.flatnonzero(matrix[orbit])
    ]
    return System(np.array(terms, np.uint64).reshape(-1, 3), symmetries.astype(np.uint64))


def induced_counts(size: int, maps: Array, oversized: Array, estimates: Array, threads: int | None) -> list[Array]:
    """Turn `maps`, a row for each orbit and exact modulo 2**64, into rows of exact counts. It is overwritten.

    The columns `oversized` may pass `SAFE`, and `estimates` has them again as floats. The integers give the low bits
    and the floats the high ones. A row is of int64 where its counts fit, and otherwise of Python integers.
    """
    terms, symmetries = _system(size)
    columns = maps.shape[1]
    for _ in map_chunks(
        lambda start: substitute(terms, maps, start, min(start + _NODES_PER_CHUNK, columns)),
        range(0, columns, _NODES_PER_CHUNK),
        threads,
    ):
        pass
    scaled = maps[:, oversized]
    for row, divisor in zip(maps, symmetries, strict=True):
        if divisor > 1:
            row //= divisor
    counts = list(maps.view(np.int64))
    if len(oversized):
        substitute(terms, estimates, 0, len(oversized))
        for orbit, is_large in enumerate(estimates >= SAFE):
            exact = _unwrapped(scaled[orbit, is_large], estimates[orbit, is_large]) // int(symmetries[orbit])
            if np.any(exact >= INT64_LIMIT):
                counts[orbit] = counts[orbit].astype(object)
            counts[orbit][oversized[is_large]] = exact
    return counts


def _unwrapped(low_bits: Array, estimates: Array) -> Array:
    """The Python integers that have these low 64 bits and are nearest the estimates."""
    wraps = np.rint((estimates - low_bits) / 2.0**64).astype(np.int64)
    return (wraps.astype(object) << 64) + low_bits.astype(object)
