"""Hand the rows of a listing to the graph builder, with errors that point into the input, and give an account."""

from functools import partial

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import InputError
from commdetect.core.reporting import counted
from commdetect.formats.read.kinds import directed_rows, with_sides
from commdetect.formats.read.listing import Listing
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.typed_columns import attributes_in
from commdetect.formats.read.unused import account_for_unused
from commdetect.formats.read.values import Selection, edge_values, rows_within_bounds
from commdetect.graph.attributes import Attributes, Owned
from commdetect.graph.builder import EdgeRows
from commdetect.graph.network import Network


def assemble(listing: Listing, source: Source, settings: Settings) -> Network:
    if listing.is_matrix and settings.shaping.count:
        raise source.error("is a matrix, which has no rows of edges for --count; its entries are --weight weight")
    listing, sides = with_sides(listing, source, settings)
    kept, tails, heads = directed_rows(listing, rows_within_bounds(listing, source, settings), source, settings)
    declared = np.concatenate([listing.declared, listing.declared_heads])
    if not len(tails) and not len(declared) and len(listing.tails):
        raise source.error("; ".join(["has no nodes", *source.notes, f"{settings.bounds[-1].option} leaves no rows"]))
    values, error = edge_values(listing, kept, source, settings), partial(_error_at, listing, kept, source)
    rows = EdgeRows(listing.names, tails, heads, declared, values, error, source.notes, listing.vertex_labels, sides)
    network = Network.build(rows, settings.shaping)
    account_for_unused(listing, kept, network, source, settings)
    if listing.node_columns.cells:
        on_nodes = Owned(listing.names, [listing.declared], partial(attributes_in, listing.node_columns, settings))
        network = network.annotated(nodes=(on_nodes,))
    if settings.keeps_edge_columns:
        network = network.annotated(
            edges=Owned(listing.names, [tails, heads], partial(_on_edges, listing, kept, source, settings))
        )
    return network


def _on_edges(listing: Listing, kept: Selection, source: Source, settings: Settings) -> Attributes:
    """Values that were merged, and a matrix's entries of 1, say nothing that the network itself does not."""
    columns, rows = listing.columns, np.arange(len(listing.tails))[kept]
    skipped = None if settings.value is None else columns.find(settings.value, source)
    if skipped is not None and not settings.shaping.merge and columns.titles[skipped]:
        skipped = None
    found = {} if listing.is_matrix and not columns.numeric else attributes_in(columns, settings, skipped)
    return {title: attribute.at(rows) for title, attribute in found.items()}


def account(network: Network, source: Source, settings: Settings) -> str:
    size = f"{counted(network.node_count, 'node')}, {counted(network.edge_count, network.edge_word)}"
    if settings.value is not None:
        size += f" with {'lengths' if settings.is_length else 'weights'} from column {settings.value}"
    elif settings.shaping.count:
        size += " weighted by their numbers of rows"
    if network.is_signed:
        size += f", {network.negative_edges.sum():,} of them negative"
    if network.sides is not None:
        size += f", between sides of {np.count_nonzero(~network.sides):,} and {network.sides.sum():,}"
    return f"{source.name}: {'; '.join([size, *source.notes])}"


def _error_at(listing: Listing, kept: Selection, source: Source, message: str, rows: Array) -> InputError:
    """The error stands at the last of the rows, and names the line of the first."""
    if listing.positions is None or not len(rows):
        return source.error(message)
    first, last = np.asarray(listing.positions[kept])[rows[[0, -1]]].tolist()
    cause, _, remedy = message.rpartition("; ")
    return source.error(f"{cause}, first on line {source.line_at(first)}; {remedy}", last)
