"""The search from one root as a lecture draws it: nodes by level with their paths and flows, edges with credits."""

from collections.abc import Hashable
from typing import NamedTuple, cast

import numpy as np
from matplotlib.colors import to_rgba

from commdetect.arrays import Array, offsets_of, ranked
from commdetect.network import Network
from commdetect.pictures.palette import BLUE, HEX, INK, MUTED
from commdetect.pictures.sheet import SMALLEST_TEXT, Sheet, size_inside
from commdetect.pictures.style import KEY_HEIGHT, MARGIN, PAGE_WIDTH, Picture, house_style
from commdetect.pictures.text import label, number
from commdetect.table import NodeColumn, Table, values_of

_PATHS, _FLOW, _CREDIT = BLUE, "#007A59", "#B84E00"
_FILL = "#E4EEF6"
_MOST_NODES, _MOST_LEVELS, _MOST_EDGES = 3000, 40, 30_000
_MOST_NOTES = 150
_GUTTER = 40.0
_ALONG_AN_EDGE = np.array([0.5, 0.4, 0.6, 0.3, 0.7, 0.22, 0.78])


class _Search(NamedTuple):
    """The nodes that are drawn, with the root first, and the edges among them by the nodes' places in that list."""

    nodes: Array
    rows: Array
    paths: list[int]
    flows: Array
    levels: Array
    parents: Array
    children: Array
    credits: Array


@house_style()
def levels_picture(network: Network, table: Table, root: Hashable) -> Picture:
    """`table` comes from `edge_betweenness` with that `root`."""
    search, reached = _search(network.positions[root], table)
    widest, depth = np.bincount(search.rows).max(), len(search.levels)
    width = float(np.clip(_GUTTER + 85 * widest, 380, PAGE_WIDTH if widest <= 12 else 1.55 * PAGE_WIDTH))
    step = float(np.clip(620 / depth, 24, 66 if widest <= 8 else 100))
    note = "Paths add up from the root downwards; flows and credits from the leaves upwards"
    if len(search.nodes) < reached:
        note = f"{len(search.nodes):,} of the {reached:,} nodes reached: those of most flow in the first {depth} levels"
    height = step * (depth - 1) + 50
    picture = Picture.headed(width, height + KEY_HEIGHT, f"Shortest paths from {label(root)}", note)
    sheet = Sheet(picture.sheet(0, KEY_HEIGHT, width, height))

    heights = height - 25 - step * np.arange(depth)
    (places, rooms), names = _places(search), network.nodes[search.nodes]
    points = _GUTTER + (width - _GUTTER - MARGIN) * places + 1j * heights[search.rows]
    radii = np.clip(0.48 * (width - _GUTTER) * rooms, 0.5, min(9, step / 4))
    if size_inside(radii, names.tolist()) < SMALLEST_TEXT:
        radii = np.minimum(radii, 3.5)
    for level, y in zip(search.levels, heights, strict=True):
        sheet.axes.axhline(y, _GUTTER / width, 1 - MARGIN / width, color="#EEEEEE", linewidth=0.6, zorder=0)
        sheet.write_clear(np.array([_GUTTER / 2 + 2 + 1j * y]), f"level {number(level)}", 6, color=MUTED)
    has_unused = _draw_unused(sheet, network, search, points)
    shares = search.credits / search.credits.max(initial=1e-300)
    greys = np.tile(to_rgba("#555555"), (len(shares), 1))
    greys[:, 3] = np.clip(np.sqrt(shares) / 2 + 25 / max(len(shares), 50) + 0.05, 0, 0.8)
    sheet.lines(points[search.parents], points[search.children], greys, 0.3 + 1.9 * shares)
    sheet.discs(points, radii, _FILL, rim=BLUE)
    _annotate(sheet, search, names, points, radii)

    key = {"paths from the root": _PATHS, "flow into a node": _FLOW, "credit of an edge": _CREDIT}
    entries = {text: {"marker": "s", "linestyle": "", "markersize": 4, "color": colour} for text, colour in key.items()}
    if has_unused:
        entries["on no shortest path"] = {"linestyle": (0, (2, 2)), "color": HEX[-1]}
    Sheet(picture.sheet(0, 0, width, KEY_HEIGHT)).key(entries, handlelength=1.3)
    return picture


def _search(root: int, table: Table) -> tuple[_Search, int]:
    """As much of the search as can be drawn, and how many nodes the whole has."""
    parents, children = (cast(NodeColumn, table[name]).positions for name in ("parent", "child"))
    level, paths, flows, credits = (values_of(table[name]) for name in ("level", "child_paths", "child_flow", "credit"))
    firsts = np.unique(children, return_index=True)[1]
    shown = np.flatnonzero(np.unique(level[firsts], return_inverse=True)[1] < _MOST_LEVELS - 1)
    shown = shown[ranked(flows[firsts[shown]])[0][:_MOST_NODES]]
    levels, rows = np.unique(level[firsts[shown]], return_inverse=True)
    nodes = np.append(root, children[firsts[shown]])
    places = np.full(max(root, parents.max(initial=0), children.max(initial=0)) + 1, -1)
    places[nodes] = np.arange(len(nodes))
    edges = np.flatnonzero((places[parents] >= 0) & (places[children] >= 0))
    edges = edges[ranked(credits[edges])[0][:_MOST_EDGES]]
    by_node = np.append(0, rows + 1), [1, *paths[firsts[shown]].tolist()], np.append(np.nan, flows[firsts[shown]])
    by_edge = places[parents[edges]], places[children[edges]], credits[edges]
    return _Search(nodes, *by_node, np.append(0, levels), *by_edge), len(firsts) + 1


def _places(search: _Search) -> tuple[Array, Array]:
    """Each node's place across the page and its room, as shares of the width.

    Rows are sorted by their neighbours' mean places, downwards and upwards in turn (Sugiyama, Tagawa and Toda 1981).
    """
    rows, count = search.rows, len(search.rows)
    sizes = np.bincount(rows)
    rooms = 1 / np.maximum(sizes, min(sizes.max(), 6))
    members = np.split(np.lexsort((search.nodes, rows)), offsets_of(sizes)[1:-1])
    places = np.full(count, 0.5)
    down, up = (search.children, search.parents), (search.parents, search.children)
    for ends, others in (down, up, down, up, down):
        links = np.bincount(ends, minlength=count)
        for row in range(len(sizes))[:: 1 if ends is search.children else -1]:
            means = np.where(links, np.bincount(ends, places[others], count) / np.maximum(links, 1), places)
            members[row] = members[row][np.argsort(means[members[row]], kind="stable")]
            places[members[row]] = 0.5 + (np.arange(sizes[row]) - (sizes[row] - 1) / 2) * rooms[row]
    return places, rooms[rows]


def _draw_unused(sheet: Sheet, network: Network, search: _Search, points: Array) -> bool:
    """Dash the edges inside a level, if they are few. They sag, so as to miss the nodes between their ends."""
    places = np.full(network.node_count, -1)
    places[search.nodes] = np.arange(len(points))
    ends = places[np.array([network.sources, network.targets])]
    ends = ends[:, (ends >= 0).all(axis=0) & (search.rows[ends[0]] == search.rows[ends[1]])]
    if ends.shape[1] > 40:
        return False
    along = np.linspace(0, 1, 25)
    for start, end in points[ends].T:
        arc = start + (end - start) * along - 4j * along * (1 - along) * min(abs(end - start) / 4, 24)
        sheet.axes.plot(arc.real, arc.imag, color=HEX[-1], linestyle=(0, (2, 2)), linewidth=0.8, zorder=0.5)
    return bool(ends.size)


def _annotate(sheet: Sheet, search: _Search, names: Array, points: Array, radii: Array) -> None:
    """The numbers that there is room for, largest first. A node has its name, paths and flow together or not at all."""
    size = 7.0 if len(points) <= 40 else SMALLEST_TEXT
    are_inside = sheet.write_inside(points, radii, _FILL, names.tolist(), 8)
    for node in range(min(len(points), _MOST_NOTES)):
        lines = {} if are_inside else {INK: label(names[node])}
        lines |= {_PATHS: number(search.paths[node])} | ({_FLOW: number(search.flows[node])} if node else {})
        sheet.write_stack(points[node], radii[node] + 0.5, lines, size)
    for parent, child, credit in zip(search.parents, search.children, search.credits[:_MOST_NOTES], strict=False):
        places = points[parent] + (points[child] - points[parent]) * _ALONG_AN_EDGE
        if len(search.credits) <= _MOST_NOTES or credit >= search.credits[0] / 6:
            sheet.write_clear(places, number(credit), size, spare_discs=True, color=_CREDIT)
