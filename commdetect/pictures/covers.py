"""A cover: each community in a colour, and a node that several share as a ringed pie of theirs."""

import numpy as np

from commdetect.core.arrays import Array, offsets_of, stable_order
from commdetect.core.reporting import counted
from commdetect.pictures.communities import community_key
from commdetect.pictures.maps import MOST_EDGES, MOST_NODES, NodeMap
from commdetect.pictures.palette import GREY, INK, RGBA, community_colours
from commdetect.pictures.sheet import Sheet, dot
from commdetect.pictures.style import KEY_HEIGHT, MAP_HEIGHT, PAGE_WIDTH, Picture, house_style
from commdetect.results.cover import Cover
from commdetect.results.partition import Partition

_MOST_WITH_OUTSIDERS = 300
_PIE_SCALE = 1.2


@house_style()
def cover_picture(whole: Cover) -> Picture:
    cover = _excerpt(whole)
    network, counts = cover.network, cover.community_counts
    # A node is laid out with its largest community, so that a part of a complex stays inside it.
    homes = np.arange(network.node_count) + len(cover)
    np.minimum.at(homes, cover.positions, cover.labels)
    partition = Partition(network, homes)
    layout = NodeMap(partition, PAGE_WIDTH, MAP_HEIGHT)
    colours = community_colours(cover, layout.points)
    node_colours = np.append(colours, np.full(len(homes), GREY))[homes]
    home_colours = node_colours[partition.rows.positions[partition.offsets[:-1]]]

    note = layout.note
    if len(cover) < len(whole):
        note = f"The {len(cover):,} largest communities, with {note}"
    elif cover is not whole:
        note += f"; {counted(whole.network.node_count - network.node_count, 'node')} in no community left out"
    title = whole.summary() if whole.method == "given" else f"{whole.method}: {whole.summary()}"
    picture = Picture.headed(PAGE_WIDTH, layout.height + KEY_HEIGHT, title, note)
    sheet = Sheet(picture.sheet(0, KEY_HEIGHT, PAGE_WIDTH, layout.height))
    layout.paint(sheet, partition, home_colours)
    radii = layout.radii * np.where(counts > 1, _PIE_SCALE, 1)
    _pies(sheet, cover, layout.points, radii, colours)
    if not layout.is_crowded:  # a ring would pass for the mark of a shared node
        layout.name_by(sheet, radii, RGBA[node_colours], network.degrees + network.node_count * (counts > 1))
    else:
        layout.number_communities(sheet, cover, colours)

    key = community_key(cover, "Colours repeat" + "; #N marks community N" * layout.is_crowded)
    if (counts > 1).any():
        key["in several"] = dot("white", 3) | {"markeredgecolor": INK, "markeredgewidth": 0.7, "fillstyle": "left"}
        key["in several"] |= {"markerfacecolor": RGBA[0], "markerfacecoloralt": RGBA[1]}
    if not counts.all():
        key["in none"] = dot(RGBA[GREY])
    Sheet(picture.sheet(0, 0, PAGE_WIDTH, KEY_HEIGHT)).key(key, handlelength=0.8)
    return picture


def _excerpt(cover: Cover) -> Cover:
    """Of a large network only the communities are drawn, and only as many as can be drawn node by node."""
    network, count = cover.network, len(cover)
    if network.node_count <= _MOST_WITH_OUTSIDERS:
        return cover
    firsts = np.full(network.node_count, count)
    np.minimum.at(firsts, cover.positions, cover.labels)
    for joining, most in (
        (firsts, MOST_NODES),
        (np.maximum(firsts[network.sources], firsts[network.targets]), MOST_EDGES),
    ):
        count = min(count, int(np.bincount(joining, minlength=count).cumsum().searchsorted(most, "right")) or 1)
    part, rows = network.keep_nodes(firsts < count), cover.labels < count
    positions = np.array([part.positions[node] for node in network.nodes[cover.positions[rows]].tolist()], np.int64)
    return Cover(part, positions, cover.labels[rows], names=list(map(cover.name_of, range(count))))


def _pies(sheet: Sheet, cover: Cover, points: Array, radii: Array, colours: Array) -> None:
    counts, order = cover.community_counts, stable_order(cover.positions)
    nodes, turns = cover.positions[order], np.arange(len(order)) - offsets_of(counts)[cover.positions[order]]
    nodes, turns, fills = (each[counts[nodes] > 1] for each in (nodes, turns, RGBA[colours[cover.labels[order]]]))
    sheet.wedges(points[nodes], radii[nodes], turns / counts[nodes], (turns + 1) / counts[nodes], fills)
    sheet.discs(points[counts > 1], radii[counts > 1], "none", rim=INK)
