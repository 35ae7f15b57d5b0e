"""Colours for communities: Okabe and Ito's seven and three of Paul Tol's, all distinct to colour-blind readers."""

import numpy as np
from matplotlib.colors import to_rgba_array

from commdetect.core.arrays import Array
from commdetect.pictures.points import sums
from commdetect.results.communities import Communities
from commdetect.results.partition import Partition

HEX = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#F0E442", "#882255", "#661100"),
    "#CCCCCC",
)
RGBA = to_rgba_array(HEX)
GREY = len(HEX) - 1
"""The colour of singletons. A colour is an index into `HEX` and `RGBA`."""
BLUE, ORANGE, VERMILION = HEX[0], HEX[1], HEX[5]
INK, MUTED = "#1A1A1A", "#666666"
_UNSET = -1
_MOST_CHOSEN_BY_PLACE = 3000


def ink_on(colours: Array) -> list[str]:
    """The colour for text on each of some RGBA backgrounds."""
    return ["white" if light < 0.5 else INK for light in colours[:, :3] @ [0.3, 0.59, 0.11]]


def community_colours(grouping: Communities, points: Array, inherited: Array | None = None) -> Array:
    """A colour for each community. Once all are in use, it takes the one whose nearest user is farthest away."""
    sizes = grouping.sizes
    centres = sums(grouping.rows.communities, points[grouping.rows.positions]) / sizes
    colours = np.where(sizes == 1, GREY, _UNSET if inherited is None else inherited)
    unset = np.flatnonzero(colours == _UNSET)
    colours[unset[unset >= _MOST_CHOSEN_BY_PLACE]] = unset[unset >= _MOST_CHOSEN_BY_PLACE] % GREY
    centres, sizes, leading = (values[:_MOST_CHOSEN_BY_PLACE] for values in (centres, sizes, colours))
    for community in unset[unset < _MOST_CHOSEN_BY_PLACE]:
        # A large community reaches farther from its centre.
        gaps = np.abs(centres - centres[community]) / (np.sqrt(sizes) + np.sqrt(sizes[community]))
        nearest = np.full(len(HEX), np.inf)
        np.minimum.at(nearest, leading[leading != _UNSET], gaps[leading != _UNSET])
        colours[community] = nearest[:GREY].argmax()
    return colours


def matching_colours(partition: Partition, points: Array, reference: Partition, its_colours: Array) -> Array:
    """Pair communities with the reference's, largest overlap first; each pair shares a colour."""
    pairs, overlaps = np.unique(partition.labels.astype(np.int64) << 32 | reference.labels, return_counts=True)
    order = np.argsort(-overlaps, kind="stable")
    inherited, taken = np.full(len(partition.sizes), _UNSET), set()
    for pair in pairs[order[overlaps[order] > 1]].tolist():
        ours, theirs = divmod(pair, 1 << 32)
        if inherited[ours] == _UNSET and theirs not in taken:
            inherited[ours] = its_colours[theirs]
            taken.add(theirs)
    return community_colours(partition, points, inherited)
