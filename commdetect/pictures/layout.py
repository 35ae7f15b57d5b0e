"""Where nodes go: each community is laid out alone, the communities as discs, and the components side by side.

Points are complex numbers, in units of the room that one node needs.
"""

from typing import NamedTuple

import numpy as np

from commdetect.arrays import Array, offsets_of, stable_order
from commdetect.kernels.adjacency import build_adjacency
from commdetect.kernels.components import component_labels
from commdetect.kernels.layout import settle, unfold
from commdetect.network import Network, edge_keys, key_ends
from commdetect.partition import Partition
from commdetect.pictures.packing import pack

NODE_RADIUS = 0.5
_EDGE_LENGTH = 1.7
_DENSITY = 0.6
"""The share of a crowd's area that its discs cover, at most."""
_SPRAWL = 1.25
"""A community is shrunk, as far as its edges allow, to this many times the radius that it would have as a crowd."""
_MOST_PAIRS_CLEARED = 25_000
_CLEARANCE = 0.55


class Links(NamedTuple):
    """Weighted edges between discs."""

    sources: Array
    targets: Array
    weights: Array

    def where(self, kept: Array) -> "Links":
        return Links(*(column[kept] for column in self))


def community_links(partition: Partition) -> Links:
    """The total weight between each two adjacent communities, in units of the heaviest edge."""
    cut = partition.network.keep_edges(~partition.inside_edges)
    pairs = edge_keys(partition.labels[cut.sources], partition.labels[cut.targets])
    keys, which = np.unique(pairs, return_inverse=True)
    weights = None if cut.weights is None else cut.weights / cut.weights.max(initial=0)
    return Links(*key_ends(keys), np.bincount(which, weights).astype(float))


def node_layout(partition: Partition) -> Array:
    """A point for each node, such that no two communities' discs overlap."""
    labels, inside = partition.labels, partition.community_network()
    edges = Links(inside.sources, inside.targets, np.ones(inside.edge_count))
    radii = np.full(len(labels), NODE_RADIUS)
    points = _arranged(labels, radii, edges, np.full(inside.edge_count, _EDGE_LENGTH), are_nodes=True)
    reach = _greatest(labels, np.abs(points))
    centres, components = _disc_layout(reach + NODE_RADIUS + 0.25 * np.sqrt(reach), community_links(partition))
    points = centres[labels] + _facing_neighbours(partition, points, centres)
    points = _side_by_side(components[labels], points, radii)
    network = partition.network
    return _off_edges(points, network) if 0 < network.node_count * network.edge_count <= _MOST_PAIRS_CLEARED else points


def disc_layout(radii: Array, links: Links) -> Array:
    """A centre for each disc, such that strongly linked discs touch and none overlap."""
    centres, components = _disc_layout(radii, links)
    return _side_by_side(components, centres, radii)


def _disc_layout(radii: Array, links: Links) -> tuple[Array, Array]:
    """Each disc's centre within its component, and that component."""
    sources, targets, weights = links
    components = component_labels(len(radii), sources, targets).astype(np.int64)
    strongest = _greatest(np.append(sources, targets), np.tile(weights, 2))
    closeness = weights / np.minimum(strongest[sources], strongest[targets])
    lengths = (radii[sources] + radii[targets]) * (2 - np.sqrt(closeness))
    return _arranged(components, radii, links, lengths, are_nodes=False), components


def _arranged(groups: Array, radii: Array, links: Links, lengths: Array, are_nodes: bool) -> Array:
    """Lay out each group round the origin, with its long side level."""
    order, bounds = stable_order(groups), offsets_of(np.bincount(groups))
    places = np.argsort(order)
    groups, radii = groups[order], radii[order]
    adjacency = build_adjacency(len(order), places[links.sources], places[links.targets])
    points = _centred(groups, unfold(adjacency, lengths, bounds))
    if are_nodes:
        crowd = np.sqrt(np.bincount(groups, radii**2) / _DENSITY)
        shrinking = _SPRAWL * crowd / (_greatest(groups, np.abs(points)) + 1e-9)
        points *= np.clip(shrinking, 1.1 / _EDGE_LENGTH, 1)[groups]
    pulls = None if are_nodes else (adjacency, links.weights)
    points = settle(_uncrowded(groups, points, radii, bounds), radii, bounds, pulls)
    return _centred(groups, points)[places]


def _greatest(groups: Array, values: Array) -> Array:
    greatest = np.full(groups.max(initial=-1) + 1, -np.inf)
    np.maximum.at(greatest, groups, values)
    return greatest


def _sums(groups: Array, points: Array, count: int = 0) -> Array:
    return np.bincount(groups, points.real, count) + 1j * np.bincount(groups, points.imag, count)


def _boxes(groups: Array, points: Array, radii: Array | float = 0) -> tuple[Array, Array]:
    """Each group's lower left and upper right corners."""
    low, high = (
        sign * (_greatest(groups, sign * points.real + radii) + 1j * _greatest(groups, sign * points.imag + radii))
        for sign in (-1, 1)
    )
    return low, high


def _centred(groups: Array, points: Array) -> Array:
    points = points - (_sums(groups, points) / np.bincount(groups))[groups]
    points *= np.exp(-0.5j * np.angle(_sums(groups, points**2)))[groups]  # the principal axis becomes level
    low, high = _boxes(groups, points)
    return points - ((low + high) / 2)[groups]


def _uncrowded(groups: Array, points: Array, radii: Array, bounds: Array) -> Array:
    """Move each disc outwards until all those nearer the middle have room. Pushing pairs apart would take ages."""
    points = points - (_sums(groups, points * radii**2) / np.bincount(groups, radii**2))[groups]
    outwards = np.lexsort((np.abs(points), groups))
    areas = np.append(0, np.cumsum(radii[outwards] ** 2))
    needed = np.empty(len(points))
    needed[outwards] = np.sqrt((areas[:-1] - areas[bounds[groups]]) / _DENSITY)
    return np.maximum(np.abs(points), needed) * np.exp(1j * np.angle(points))


def _facing_neighbours(partition: Partition, points: Array, centres: Array) -> Array:
    """Turn or flip each community so that its cut edges leave from the side that they are bound for."""
    labels, cut = partition.labels, partition.network.keep_edges(~partition.inside_edges)
    ends, others = np.append(cut.sources, cut.targets), np.append(cut.targets, cut.sources)
    bearings = np.exp(1j * np.angle(centres[labels[others]] - centres[labels[ends]]))
    plain, flipped = (
        _sums(labels[ends], bearings * side[ends].conj(), len(centres)) for side in (points, points.conj())
    )
    flips = np.abs(flipped) > np.abs(plain)
    return (
        np.where(flips[labels], points.conj(), points) * np.exp(1j * np.angle(np.where(flips, flipped, plain)))[labels]
    )


def _off_edges(points: Array, network: Network) -> Array:
    """Nudge nodes off the edges that pass behind them, which a reader of a small graph would take for their own."""
    sources, targets, count = network.sources, network.targets, network.node_count
    radii, whole = np.full(count, 1.1 * NODE_RADIUS), np.array([0, count])
    for rate in np.linspace(0.5, 0.1, 60):
        spans = points[targets] - points[sources]
        relative = (points[:, None] - points[sources]) / spans
        along, across = relative.real, relative.imag * np.abs(spans)
        nodes, edges = np.nonzero((np.abs(along - 0.5) < 0.49) & (np.abs(across) < _CLEARANCE))
        along, across = along[nodes, edges], across[nodes, edges]
        pushes = (np.copysign(_CLEARANCE, across) - across) * 1j * spans[edges] / np.abs(spans[edges])
        moved = np.concatenate([nodes, sources[edges], targets[edges]])
        shifts = _sums(moved, np.concatenate([pushes, pushes * (along - 1), -pushes * along]), count)
        points = settle(points + rate * shifts / np.sqrt(np.bincount(moved, minlength=count) + 1), radii, whole)
    return points


def _side_by_side(components: Array, points: Array, radii: Array) -> Array:
    low, high = _boxes(components, points, radii)
    margins = (1 + 1j) * (0.5 + 0.015 * np.abs(high - low))
    return points + (pack(high - low + margins) - (low + high) / 2)[components]
