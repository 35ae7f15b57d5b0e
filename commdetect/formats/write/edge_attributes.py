"""Bring the attributes of an input's rows to the edges that those rows became."""

from itertools import pairwise

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import some_of
from commdetect.core.reporting import log
from commdetect.graph.attributes import Attribute, Attributes
from commdetect.graph.edge_keys import edge_keys
from commdetect.graph.network import Network


def edges_with_attributes(network: Network) -> tuple[Array, Array, Attributes]:
    """Each edge's source and target, its weight or length, and its other attributes.

    An attribute may be about one end, so an edge keeps the direction of its row. Where it is listed both ways, the rows
    that start at the earlier node speak for it; and where those differ, their values are joined as text.
    """
    values = {"weight": network.weights, "length": network.lengths}
    own = {title: Attribute("double", each) for title, each in values.items() if each is not None}
    table = network.annotations.edges
    if table is None or not network.edge_count or table.attributes.keys() <= own.keys():
        return network.sources, network.targets, own
    tails, heads = table.positions(network.positions)
    keys = edge_keys(network.sources, network.targets, network.directed)
    row_keys = edge_keys(tails, heads, network.directed)
    edges = keys.searchsorted(row_keys).clip(max=len(keys) - 1)
    rows = np.flatnonzero(keys[edges] == row_keys)
    is_forward = np.bincount(edges[rows], tails[rows] < heads[rows], len(keys)) > 0
    rows = rows[(tails[rows] < heads[rows]) == is_forward[edges[rows]]]
    rows = rows[edges[rows].argsort(kind="stable")]
    bounds = edges[rows].searchsorted(np.arange(len(keys) + 1))

    found, joined = dict(own), []
    for title, attribute in table.attributes.items():
        if title not in own:
            found[title], is_joined = _for_each_edge(attribute.at(rows), bounds)
            joined += [title] * is_joined
    if joined:
        log.info(f"the rows of a repeated edge differ in {some_of(joined)}, so their values are joined as text")
    stays = is_forward | network.directed
    return np.where(stays, network.sources, network.targets), np.where(stays, network.targets, network.sources), found


def _for_each_edge(attribute: Attribute, bounds: Array) -> tuple[Attribute, bool]:
    kind, values = attribute
    firsts = values[bounds[:-1]]
    if (values == firsts.repeat(np.diff(bounds))).all():
        return Attribute(kind, firsts), False
    distinct = [sorted(set(values[start:stop]) - {""}) for start, stop in pairwise(bounds.tolist())]
    is_joined = max(map(len, distinct)) > 1
    return Attribute("string" if is_joined else kind, np.array(list(map("; ".join, distinct)), object)), is_joined
