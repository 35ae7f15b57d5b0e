"""A partition's layout fitted to a sheet: node by node, or for a large network community by community.

A map can be painted in the colours of any partition of its network, which is how the report compares methods.
"""

import numpy as np
from matplotlib.collections import PatchCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Wedge

from commdetect.arrays import Array, offsets_of
from commdetect.network import Network
from commdetect.partition import Partition
from commdetect.pictures.layout import NODE_RADIUS, community_links, disc_layout, node_layout
from commdetect.pictures.palette import GREY, HEX, INK, RGBA, ink_on
from commdetect.pictures.sheet import SMALLEST_TEXT, Sheet, fitted
from commdetect.pictures.text import label, text_width
from commdetect.reporting import counted

MOST_NODES, MOST_EDGES = 6000, 100_000
_MOST_COMMUNITIES = 150
_LINKS_A_COMMUNITY = 4
_MOST_SCALE = 34.0
_FEW_NODES, _LEADING_NODES = 150, 36
_ABOVE_FIRST = np.exp(1j * np.radians([90, 135, 45, 180, 0, 225, 315, 270]))


def is_large(network: Network) -> bool:
    return network.node_count > MOST_NODES or network.edge_count > MOST_EDGES


def map_of(partition: Partition, width: float, most_height: float) -> "NodeMap | CommunityMap":
    return (CommunityMap if is_large(partition.network) else NodeMap)(partition, width, most_height)


def _leaders_first(labels: Array, importance: Array) -> Array:
    """The nodes by falling importance, but with the most important of each community ahead of the rest."""
    order = np.argsort(-importance, kind="stable")
    is_leader = np.zeros(len(order), bool)
    is_leader[np.unique(labels[order], return_index=True)[1]] = True
    return order[np.argsort(~(is_leader & (np.bincount(labels)[labels[order]] > 4)), kind="stable")]


class NodeMap:
    """Every node and edge. `spacing` is the least distance between two nodes."""

    def __init__(self, partition: Partition, width: float, most_height: float) -> None:
        self.network = network = partition.network
        self.points, self.spacing, self.height = fitted(
            node_layout(partition), 2 * NODE_RADIUS, width, most_height, _MOST_SCALE
        )
        self.radii = np.maximum(
            self.spacing * (0.28 + 0.14 * np.sqrt(network.degrees / network.degrees.max(initial=1))), 0.45
        )
        self.line_width = float(np.clip(self.spacing / 24, 0.3, 0.9))
        self.note = f"{counted(network.node_count, 'node')} and {counted(network.edge_count, 'edge')}"

    def paint(self, sheet: Sheet, partition: Partition, colours: Array) -> None:
        network, inside, fills = self.network, partition.inside_edges, RGBA[colours[partition.labels]]
        starts, ends = self.points[network.sources], self.points[network.targets]
        self.paint_faint(sheet, ~inside)
        tints = fills[network.sources[inside]] * [0.85, 0.85, 0.85, _opacity(inside.sum() / len(fills) * 30, 0.7)]
        sheet.lines(starts[inside], ends[inside], tints, self.line_width)
        sheet.discs(self.points, self.radii, fills)

    def paint_faint(self, sheet: Sheet, edges: Array) -> None:
        starts, ends = self.points[self.network.sources[edges]], self.points[self.network.targets[edges]]
        sheet.lines(starts, ends, to_rgba("#777777", _opacity(len(starts), 0.5)), 0.7 * self.line_width)

    def name(self, sheet: Sheet, partition: Partition, colours: Array) -> None:
        if np.count_nonzero(partition.sizes > 1) > GREY:
            self._number_communities(sheet, partition, colours)
        order = _leaders_first(partition.labels, self.network.degrees)
        self.name_in_order(sheet, self.radii, RGBA[colours[partition.labels]], order)

    def name_if_few(self, sheet: Sheet, partition: Partition, colours: Array) -> None:
        """For a small panel, where many names would hide the colours."""
        if self.network.node_count <= _FEW_NODES:
            self.name_in_order(
                sheet, self.radii, RGBA[colours[partition.labels]], np.argsort(-self.radii, kind="stable")
            )

    def name_in_order(self, sheet: Sheet, radii: Array, fills: Array, order: Array) -> None:
        names = self.network.nodes
        if sheet.write_inside(self.points, radii, fills, names.tolist()):
            return
        size = float(np.clip(self.spacing / 3.2, SMALLEST_TEXT, 8))
        # Among tiny dots only a few names help, and only if a ring shows whose they are.
        is_crowded = self.spacing < 1.5 * SMALLEST_TEXT
        if is_crowded:
            order, radii = order[:_LEADING_NODES], np.maximum(radii, 1.7)
        insist = len(names) if len(names) <= _FEW_NODES else _LEADING_NODES
        named = sheet.write_names(self.points, radii, names, order, size, insist)
        if is_crowded:
            sheet.discs(self.points[named], radii[named], fills[named], rim=INK)

    def _number_communities(self, sheet: Sheet, partition: Partition, colours: Array) -> None:
        """Colours repeat, so they no longer tell which community is which."""
        for community in np.flatnonzero(partition.sizes[:_LEADING_NODES] > 3):
            members, text = self.points[partition.labels == community], f"#{community}"
            outermost = members[(members[:, None] * _ABOVE_FIRST.conj()).real.argmax(axis=0)]
            places = outermost + _ABOVE_FIRST * (self.spacing / 2 + 5 + 3 * np.abs(_ABOVE_FIRST.real))
            sheet.write_clear(places, text, 6.5, color=RGBA[colours[community], :3] * 0.7, weight="bold")


def _opacity(line_count: float, most: float) -> float:
    """Many lines must each be fainter, or they merge into a blot."""
    return float(np.clip(most * (100 / max(line_count, 1)) ** 0.35, 0.03, most))


class CommunityMap:
    """The largest communities as discs, by area, each with its strongest links. A node's point is its disc's centre."""

    def __init__(self, partition: Partition, width: float, most_height: float) -> None:
        self.partition = partition
        sizes, links = partition.sizes[:_MOST_COMMUNITIES], community_links(partition)
        links = links.where(links.targets < len(sizes))
        self.links = links.where(_among_strongest(links.sources, links.targets, links.weights))
        radii = np.maximum(10 * np.sqrt(sizes / sizes[0]), 0.4)
        room = 1.25 * radii + 0.8
        self.centres, scale, self.height = fitted(disc_layout(room, self.links), room, width, most_height, width / 80)
        self.radii = radii * scale
        self.points = np.append(self.centres, 0)[np.minimum(partition.labels, len(sizes))]
        nodes = partition.network.node_count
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
        slices = []
        for centre, radius, shares in zip(self.centres, self.radii, counts, strict=True):
            angles = 90 + 360 * offsets_of(shares) / shares.sum()
            slices += [
                Wedge((centre.real, centre.imag), radius, *angles[colour : colour + 2], fc=HEX[colour], lw=0)
                for colour in np.flatnonzero(shares)
                if colour != shares.argmax()
            ]
        sheet.axes.add_collection(PatchCollection(slices, match_original=bool(slices), zorder=2), autolim=False)

    def name(self, sheet: Sheet, partition: Partition, colours: Array) -> None:
        """Each disc gets as much as fits of its number, its size and its best-connected node."""
        network, count = partition.network, len(self.centres)
        order = np.argsort(-network.degrees, kind="stable")
        hubs = network.nodes[order[np.unique(partition.labels[order], return_index=True)[1][:count]]]
        inks = ink_on(RGBA[colours[:count]])
        for community, (centre, radius) in enumerate(zip(self.centres, self.radii, strict=True)):
            lines = [str(community), counted(partition.sizes[community], "node"), f"hub {label(hubs[community])}"]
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
