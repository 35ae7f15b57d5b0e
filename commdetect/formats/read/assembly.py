"""Hand the rows of a listing to the graph builder, with errors that point into the file."""

from functools import partial

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import InputError
from commdetect.formats.names import doubt_names
from commdetect.formats.read.listing import Listing
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.values import Selection, edge_values, note_unused_numbers, rows_reaching_minimums
from commdetect.graph.builder import EdgeRows
from commdetect.graph.network import Network


def assemble(listing: Listing, source: Source, settings: Settings) -> Network:
    doubt_names(listing.names, source)
    kept = rows_reaching_minimums(listing, source, settings)
    tails, heads = listing.tails[kept], listing.heads[kept]
    if not len(tails) and not len(listing.declared):
        remedy = "--min leaves no rows, so lower it" if len(listing.tails) else "it needs rows of two names each"
        raise source.error("; ".join(["has no nodes", *source.notes, remedy]))
    values, error = edge_values(listing, kept, source, settings), partial(_error_at, listing, kept, source)
    rows = EdgeRows(listing.names, tails, heads, listing.declared, values, error, source.notes, listing.vertex_labels)
    network = Network.build(rows, settings.merge, settings.largest_component)
    note_unused_numbers(listing, kept, source, settings)
    return network


def _error_at(listing: Listing, kept: Selection, source: Source, message: str, rows: Array) -> InputError:
    """The error stands at the last of the rows, and names the line of the first."""
    if listing.positions is None or not len(rows):
        return source.error(message)
    first, last = np.asarray(listing.positions[kept])[rows[[0, -1]]].tolist()
    cause, _, remedy = message.rpartition("; ")
    return source.error(f"{cause}, first on line {source.line_at(first)}; {remedy}", last)
