"""A partition's layout fitted to a sheet: node by node, or for a large network community by community.

A map can be painted in the colours of any partition of its network, which is how the report compares methods.
"""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgba

from commdetect.core.arrays import Array, offsets_of, ranked
from commdetect.core.reporting import counted
from commdetect.graph.network import Network
from commdetect.pictures.layout import NODE_RADIUS, community_links, disc_layout, node_layout
from commdetect.pictures.palette import GREY, HEX, INK, RGBA, ink_on
from commdetect.pictures.sheet import SMALLEST_TEXT, Sheet, fitted, size_inside
from commdetect.pictures.text import label, text_width
from commdetect.results.communities import Communities
from commdetect.results.partition import Partition

MOST_NODES, MOST_EDGES = 6000, 100_000
LEAST_NUMBERED = 4
"""A smaller community is not worth a number or a named hub."""
_COMMUNITIES_DRAWN, _SHARE_OF_NODES_DRAWN = (80, 800), 0.95
_LINKS_A_COMMUNITY = 4
_NEGATIVE = "#C0152F"
_LONG_EDGE = 7.0
_MOST_SCALE = 34.0
_FEW_NODES, _CROWD, _LEADERS = 150, 1000, 36
_AROUND = np.exp(1j * np.radians([90, 135, 45, 180, 0, 225, 315, 270]))


def is_large(network: Network) -> bool:
    return network.node_count > MOST_NODES or network.edge_count > MOST_EDGES


def map_of(partition: Partition, width: float, most_height: float) -> "NodeMap | CommunityMap":
    return (CommunityMap if is_large(partition.network) else NodeMap)(partition, width, most_height)


class NodeMap:
    """Every node and edge. `spacing` is the least distance between two nodes."""

    def __init__(self, partition: Partition, width: float, most_height: float) -> None:
        self.network = network = partition.network
        self.points, self.spacing, self.height = fitted(
            node_layout(partition), 2 * NODE_RADIUS, width, most_height, _MOST_SCALE
        )
        radii = self.spacing * (0.28 + 0.14 * np.sqrt(network.degrees / network.degrees.max(initial=1)))
        self.is_crowded = self.spacing < 1.5 * SMALLEST_TEXT or network.node_count > _CROWD
        if not self.is_crowded and size_inside(radii, network.display_names.tolist()) < SMALLEST_TEXT:
            radii = np.minimum(0.72 * radii, 7)  # the names need room between the discs
        self.radii = np.maximum(radii, np.clip(0.4 * self.spacing, 0.45, 1.1))
        self.line_width = float(np.clip(self.spacing / 24, 0.3, 0.9))
        edge = "weighted " * (network.weights is not None) + network.edge_word
        self.note = f"{counted(network.node_count, 'node')} and {counted(network.edge_count, edge)}"
        self.note += "; squares are the second side" * (network.sides is not None)
        self.note += "; negative ones are dashed red" * network.is_signed

    def connect(self, sheet: Sheet, tails: Array, heads: Array, colours: Any, widths: Any, **style: Any) -> None:
        """Edges as lines, and arcs as arrows."""
        starts, ends = self.points[tails], self.points[heads]
        sheet.lines(starts, ends, colours, widths, **style)
        if self.network.directed:
            sheet.arrowheads(starts, ends, self.radii[heads], colours, min(self.spacing / 5, 4) + 2.2 * widths)

    def mark(self, sheet: Sheet, nodes: Array, radii: Array, fills: Array, rim: str = "white") -> None:
        """Some nodes as discs, or on a second side as squares. `radii` and `fills` are for all nodes."""
        is_square = np.zeros(len(nodes), bool) if self.network.sides is None else self.network.sides[nodes]
        for square in np.unique(is_square).tolist():
            own = nodes[is_square == square]
            sheet.discs(self.points[own], radii[own], fills[own], rim, square)

    def paint(self, sheet: Sheet, partition: Partition, colours: Array) -> None:
        inside, fills = partition.community_network().without_negative_edges(), RGBA[colours[partition.labels]]
        self.paint_faint(sheet, ~partition.inside_edges | self.network.negative_edges)
        tints = 0.85 * fills[inside.sources]
        # The more lines meet at a node, the fainter each must be, or they merge into a blot.
        crowding = np.maximum(inside.degrees[inside.sources], inside.degrees[inside.targets])
        starts, ends = self.points[inside.sources], self.points[inside.targets]
        # So must the long lines that arise in another partition's layout, or they hide the nodes' colours.
        shortness = np.minimum(_LONG_EDGE * self.spacing / np.abs(ends - starts), 1)
        tints[:, 3] = np.maximum(np.minimum(2.2 / np.sqrt(crowding), 0.75) * shortness, 0.04)
        self.connect(sheet, inside.sources, inside.targets, tints, self.line_width)
        self.mark(sheet, np.arange(len(fills)), self.radii, fills)

    def paint_faint(self, sheet: Sheet, edges: Array) -> None:
        network, negative = self.network, self.network.negative_edges
        for own, colour, dashes in (edges & ~negative, "#777777", "solid"), (edges & negative, _NEGATIVE, (0, (4, 3))):
            if count := np.count_nonzero(own):
                faint = to_rgba(colour, float(np.clip(2.2 / (count + 1) ** 0.35, 0.03, 0.5)))
                self.connect(
                    sheet, network.sources[own], network.targets[own], faint, 0.7 * self.line_width, linestyle=dashes
                )

    def name(self, sheet: Sheet, partition: Partition, colours: Array) -> None:
        """The best-connected node of each community comes first, then the others by degree."""
        if np.count_nonzero(partition.sizes > 1) > GREY:
            self.number_communities(sheet, partition, colours)
        importance = self.network.degrees.astype(float)
        importance[_hubs(partition)[partition.sizes >= LEAST_NUMBERED]] += self.network.node_count
        self.name_by(sheet, self.radii, RGBA[colours[partition.labels]], importance)

    def name_if_few(self, sheet: Sheet, partition: Partition, colours: Array) -> None:
        """For a small panel, where many names would hide the colours."""
        if self.network.node_count <= _FEW_NODES:
            self.name_by(sheet, self.radii, RGBA[colours[partition.labels]], self.radii)

    def name_by(self, sheet: Sheet, radii: Array, fills: Array, importance: Array) -> None:
        names, order = self.network.display_names, ranked(importance)[0]
        if sheet.write_inside(self.points, radii, fills, names.tolist()):
            return
        size = float(np.clip(self.spacing / 3.2, SMALLEST_TEXT, 8))
        # Among tiny dots only a few outstanding names help, and only if a ring shows whose they are.
        if self.is_crowded:
            order, radii = order[importance[order] > np.median(importance)][:_LEADERS], np.maximum(radii, 1.7)
        insist = len(names) if len(names) <= _FEW_NODES else _LEADERS
        named = sheet.write_names(self.points, radii, names, order, size, insist)
        if self.is_crowded:
            self.mark(sheet, np.array(named, int), radii, fills, rim=INK)

    def number_communities(self, sheet: Sheet, grouping: Communities, colours: Array) -> None:
        """Colours repeat, so they no longer tell which community is which."""
        for community in np.flatnonzero(grouping.sizes[:_LEADERS] >= LEAST_NUMBERED).tolist():
            members = self.points[grouping.rows.positions[grouping.rows.communities == community]]
            text = "#" + label(grouping.name_of(community))
            outermost = members[(members[:, None] * _AROUND.conj()).real.argmax(axis=0)]
            places = outermost + _AROUND * (self.spacing / 2 + 5 + 3 * np.abs(_AROUND.real))
            sheet.write_clear(places, text, 6.5, color=RGBA[colours[community], :3] * 0.7, weight="bold")


def _hubs(partition: Partition) -> Array:
    """Each community's best-connected node."""
    order = np.argsort(-partition.network.degrees, kind="stable")
    return order[np.unique(partition.labels[order], return_index=True)[1]]


class CommunityMap:
    """The largest communities as discs, by area, each with its strongest links. A node's point is its disc's centre."""

    def __init__(self, partition: Partition, width: float, most_height: float) -> None:
        self.partition = partition
        nodes = partition.network.node_count
        count = np.clip(partition.sizes.cumsum().searchsorted(_SHARE_OF_NODES_DRAWN * nodes) + 1, *_COMMUNITIES_DRAWN)
        sizes, links = partition.sizes[:count], community_links(partition)
        links = links.where(links.targets < len(sizes))
        self.links = links.where(_among_strongest(links.sources, links.targets, links.weights))
        radii = np.maximum(10 * np.sqrt(sizes / sizes[0]), 0.4)
        room = 1.25 * radii + 0.8
        self.centres, scale, self.height = fitted(disc_layout(room, self.links), room, width, most_height, width / 80)
        self.radii = radii * scale
        self.points = np.append(self.centres, 0)[np.minimum(partition.labels, len(sizes))]
        self.note = f"{nodes:,} nodes, drawn as a disc for each community, by size, with its strongest links"
        if left_out := nodes - sizes.sum():
            self.note = f"The {len(sizes)} largest communities, by size, with their strongest links; "
            self.note += f"{left_out:,} of {nodes:,} nodes are in smaller ones"

    def paint(self, sheet: Sheet, partition: Partition, colours: Array) -> None:
        """A disc whose nodes have several colours becomes a pie."""
        sources, targets, weights = self.links
        widths = 0.3 + self.radii[0] / 7 * weights / weights.max(initial=1e-300)
        sheet.lines(self.centres[sources], self.centres[targets], to_rgba("#777777", 0.45), widths)
        cells = self.partition.labels.astype(np.int64) * len(HEX) + colours[partition.labels]
        counts = np.bincount(cells, minlength=len(self.centres) * len(HEX))[: len(self.centres) * len(HEX)]
        counts = counts.reshape(-1, len(HEX))
        sheet.discs(self.centres, self.radii, RGBA[counts.argmax(axis=1)])
        stops, totals = counts.cumsum(axis=1), counts.sum(axis=1, keepdims=True)
        discs, fills = np.nonzero((counts > 0) & (np.arange(len(HEX)) != counts.argmax(axis=1)[:, None]))
        turns = (((stops - counts) / totals)[discs, fills], (stops / totals)[discs, fills])
        sheet.wedges(self.centres[discs], self.radii[discs], *turns, RGBA[fills])

    def name(self, sheet: Sheet, partition: Partition, colours: Array) -> None:
        """Each disc gets as much as fits of its number, its size and its best-connected node."""
        hubs, inks = partition.network.display_names[_hubs(partition)], ink_on(RGBA[colours[: len(self.centres)]])
        for community, (centre, radius) in enumerate(zip(self.centres, self.radii, strict=True)):
            lines = [
                label(partition.name_of(community)),
                counted(partition.sizes[community], "node"),
                f"hub {label(hubs[community])}",
            ]
            while lines and (size := min(1.9 * radius / _diagonal(lines), 8)) < SMALLEST_TEXT:
                lines.pop()
            for row, line in enumerate(lines):
                point = centre + 1.25j * size * ((len(lines) - 1) / 2 - row)
                sheet.write(point, line, size, color=inks[community], weight="normal" if row else "bold")


def _diagonal(lines: list[str]) -> float:
    return float(np.hypot(max(map(text_width, lines)), 1.2 * len(lines)))


def _among_strongest(sources: Array, targets: Array, weights: Array) -> Array:
    """Marks the links that are among the few strongest at either end."""
    ends = np.append(sources, targets)
    order = np.lexsort((-np.tile(weights, 2), ends))
    ranks = np.empty(len(ends), np.int64)
    ranks[order] = np.arange(len(ends)) - offsets_of(np.bincount(ends))[ends[order]]
    return ranks.reshape(2, -1).min(axis=0) < _LINKS_A_COMMUNITY
