"""Build the simple graph that a listing describes, and account for every row that did not become an edge."""

from dataclasses import replace
from itertools import compress

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import InputError
from commdetect.core.reporting import counted
from commdetect.formats.names import doubt_names
from commdetect.formats.read.listing import Listing
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.values import Selection, edge_values, note_unused_numbers, rows_reaching_minimums
from commdetect.graph.merging import merged
from commdetect.graph.network import Network, edge_keys, in_node_order, key_ends


def assemble(listing: Listing, source: Source, settings: Settings) -> Network:
    doubt_names(listing.names, source)
    rows = rows_reaching_minimums(listing, source, settings)
    nodes, tails, heads = _collect_nodes(listing, rows)
    if not len(nodes):
        remedy = "--min leaves no rows, so lower it" if len(listing.tails) else "it needs rows of two names each"
        raise source.error("; ".join(["has no nodes", *source.notes, remedy]))
    if loops := int(np.count_nonzero(tails == heads)):
        source.notes.append(f"dropped {counted(loops, 'self-loop')}")
        edges = np.flatnonzero(tails != heads)
        rows, tails, heads = edges if isinstance(rows, slice) else rows[edges], tails[edges], heads[edges]

    keys = edge_keys(tails, heads)
    if settings.value is None:
        keys.sort()
        network = Network(nodes, *key_ends(keys[_run_starts(keys)]))
        _note_repeats(len(keys) - network.edge_count, source)
    else:
        network = _with_values(nodes, keys, listing, rows, source, settings)
    if settings.largest_component:
        network = _largest_component(network, source)
    note_unused_numbers(listing, rows, source, settings)
    return network


def _collect_nodes(listing: Listing, rows: Selection) -> tuple[Array, Array, Array]:
    """The nodes in node order, and the rows' ends as positions among them."""
    tails, heads = listing.tails[rows], listing.heads[rows]
    used = np.zeros(len(listing.names), bool)
    used[listing.declared] = used[tails] = used[heads] = True
    names = listing.names if used.all() else list(compress(listing.names, used.tolist()))
    positions = np.empty(len(used), np.int32)
    nodes, positions[used] = in_node_order(names)
    return nodes, positions.take(tails), positions.take(heads)


def _run_starts(keys: Array) -> Array:
    """Marks the first of each run of equal keys."""
    starts = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=starts[1:])
    return starts


def _note_repeats(count: int, source: Source) -> None:
    if count:
        source.notes.append(f"merged {counted(count, 'repeated or reversed row')}")


def _with_values(
    nodes: Array, keys: Array, listing: Listing, rows: Selection, source: Source, settings: Settings
) -> Network:
    order = np.argsort(keys)
    keys, values = keys.take(order), edge_values(listing, rows, source, settings).take(order)
    starts = _run_starts(keys)
    if not starts.all():
        _note_repeats(len(keys) - int(np.count_nonzero(starts)), source)
        if settings.merge:
            values = merged(values, np.flatnonzero(starts), settings.merge)
        else:
            ordered_rows = order if isinstance(rows, slice) else rows[order]
            _require_mirrored(listing, ordered_rows, keys, values, source)
            values = values[starts]
        keys = keys[starts]
    if np.isinf(values).any():
        raise source.error("the merged values are too large for a float; divide them all by the same number")
    role = {"lengths" if settings.is_length else "weights": values}
    network = Network(nodes, *key_ends(keys), column=settings.value, **role)
    if zeros := int(np.count_nonzero(values == 0)):
        source.notes.append(f"dropped {counted(zeros, 'edge')} of weight 0")
        return network.keep_edges(values > 0)
    return network


def _require_mirrored(listing: Listing, rows: Array, keys: Array, values: Array, source: Source) -> None:
    """The only repeat with an obvious meaning is an edge listed once in each direction with one value."""
    tails = listing.tails.take(rows)
    clashes = (keys[1:] == keys[:-1]) & ((tails[1:] == tails[:-1]) | (values[1:] != values[:-1]))
    clashes[1:] |= keys[2:] == keys[:-2]
    if clashes.any():
        raise _repeat_error(listing, np.sort(rows[keys == keys[clashes.argmax()]]), source)


def _repeat_error(listing: Listing, rows: Array, source: Source) -> InputError:
    edge = " - ".join(repr(listing.names[ends[rows[0]]]) for ends in (listing.tails, listing.heads))
    first = listing.position(rows[0])
    where = "" if first is None else f", first on line {source.line_at(first)}"
    return source.error(
        f"the edge {edge} is listed {len(rows):,} times{where}; --merge sum, max, min or mean combines the values",
        listing.position(rows[-1]),
    )


def _largest_component(network: Network, source: Source) -> Network:
    """Among components of equal size, the one with the first node."""
    kept = network.components == np.bincount(network.components).argmax()
    if kept.all():
        return network
    inside = network.keep_edges(kept[network.sources])
    dropped = counted(int(np.count_nonzero(~kept)), "node"), counted(network.edge_count - inside.edge_count, "edge")
    source.notes.append(f"dropped {' and '.join(dropped)} outside the largest component")
    # The order can change: the names that are left may all be integers.
    positions = np.empty(network.node_count, np.int32)
    nodes, positions[kept] = in_node_order(network.nodes[kept].tolist())
    keys = edge_keys(positions[inside.sources], positions[inside.targets])
    order = np.argsort(keys, kind="stable")
    sources, targets = key_ends(keys)
    return replace(inside, nodes=nodes, sources=sources, targets=targets).keep_edges(order)
