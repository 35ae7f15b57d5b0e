"""The directions and the sides of a listing's rows: what the input declares, and what the options ask for."""

from dataclasses import replace

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.reporting import counted
from commdetect.formats.read.listing import Listing
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.values import Selection
from commdetect.graph.edge_keys import edge_keys
from commdetect.kernels.graph.components import component_labels


def directed_rows(
    listing: Listing, kept: Selection, source: Source, settings: Settings
) -> tuple[Selection, Array, Array]:
    """The rows that make the graph, and their tails and heads. With directions, a mutual row comes once each way."""
    tails, heads, directed = listing.tails[kept], listing.heads[kept], settings.shaping.directed
    if listing.is_mutual is None or settings.says_undirected or settings.bipartite or listing.is_bipartite:
        return kept, tails, heads
    is_mutual = np.broadcast_to(listing.is_mutual, listing.tails.shape)[kept]
    if not len(odd := np.flatnonzero(is_mutual == directed)):  # the rows that are not of the kind asked for
        return kept, tails, heads
    listed = np.sort(edge_keys(tails[odd], heads[odd], True) if directed else edge_keys(tails, heads, True))
    reverses = edge_keys(heads[odd], tails[odd], True)
    if not len(odd := odd[listed.take(listed.searchsorted(reverses), mode="clip") != reverses]):
        return kept, tails, heads
    if directed:
        source.notes.append(f"{counted(len(odd), 'undirected edge')} became an arc each way")
        rows = np.arange(len(listing.tails))[kept]
        return np.append(rows, rows[odd]), np.append(tails, heads[odd]), np.append(heads, tails[odd])
    # A matrix that fills only one triangle is a way of writing an undirected graph.
    if not listing.is_matrix or 0 < np.count_nonzero(tails < heads) < np.count_nonzero(tails != heads):
        source.warn(
            f"has {counted(len(odd), 'one-way arc')}, but is read as undirected; "
            "--directed keeps the directions, and --undirected says that they mean nothing"
        )
    return kept, tails, heads


def with_sides(listing: Listing, source: Source, settings: Settings) -> tuple[Listing, Array | None]:
    """The listing with its two sides' names apart, and under `--bipartite` which names are on the second."""
    if not (listing.is_bipartite if settings.bipartite is None else settings.bipartite):
        return listing, None
    if listing.lists_nodes and not listing.is_bipartite:
        return listing, _two_colouring(listing, source)
    listing = _with_names_apart(listing, source)
    if not settings.bipartite:
        source.notes.append("has two sides, which only --bipartite takes into account")
        return listing, None
    return listing, np.bincount(np.append(listing.heads, listing.declared_heads), minlength=len(listing.names)) > 0


def _with_names_apart(listing: Listing, source: Source) -> Listing:
    """A name on both sides is two nodes, and then every name gets the letter of its side."""
    count, sides = len(listing.names), []
    for ends in (listing.tails, listing.declared), (listing.heads, listing.declared_heads):
        sides.append({listing.names[end] for end in np.flatnonzero(np.bincount(np.concatenate(ends))).tolist()})
    if sides[0].isdisjoint(sides[1]):
        return listing
    source.notes.append("the two sides share names, so put L before the first side's and R before the second's")
    names = [f"{side}{name}" for side in "LR" for name in listing.names]
    return replace(listing, names=names, heads=listing.heads + count, declared_heads=listing.declared_heads + count)


def _two_colouring(listing: Listing, source: Source) -> Array:
    """In each component, the first side is the one on which most rows start.

    Each node is doubled, and each edge crosses between the copies. Only a cycle of odd length joins a node to its copy.
    """
    count, is_edge = len(listing.names), listing.tails != listing.heads
    tails, heads = listing.tails[is_edge], listing.heads[is_edge]
    labels = component_labels(2 * count, np.append(tails, tails + count), np.append(heads + count, heads))
    own, copies = labels[:count], labels[count:]
    if (is_odd := own == copies).any():
        raise source.error(
            f"has no two sides: the component of {listing.names[is_odd.argmax()]!r} has a cycle of odd length; "
            "drop --bipartite"
        )
    votes = 2 * np.bincount(own[tails], minlength=2 * count)
    return votes[own] + (own < copies) <= votes[copies]
