"""A comparison as one self-contained HTML page."""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, StrictUndefined

from commdetect import __version__
from commdetect.analysis.comparison import Comparison
from commdetect.core.arrays import Array, offsets_of, stable_order
from commdetect.core.reporting import counted
from commdetect.core.table import Table, values_of
from commdetect.pictures.maps import CommunityMap, NodeMap, map_of
from commdetect.pictures.palette import GREY, HEX, community_colours, matching_colours
from commdetect.pictures.points import pairs
from commdetect.pictures.shapes import drawing
from commdetect.pictures.sheet import Sheet
from commdetect.pictures.style import Picture, house_style
from commdetect.pictures.text import legible
from commdetect.results.partition import Partition

_PANEL_SIZE, _PANEL_DOTS_AN_INCH = 400.0, 200
_MOST_LISTED_APART = 1000


class _Group(NamedTuple):
    """An entry in a list of members. `members` has a line for each node, and an empty line between two communities."""

    first: int
    title: str
    colour: str
    preview: str
    members: str


@house_style()
def report_page(comparison: Comparison, title: str, command: str) -> str:
    """The pictures share the layout of the partition of highest modularity, and take their colours from it."""
    network, partitions = comparison.network, comparison.partitions
    best = max(partitions, key=lambda name: round(partitions[name].modularity, 12))
    layout = map_of(partitions[best], _PANEL_SIZE, _PANEL_SIZE)
    best_colours = community_colours(partitions[best], layout.points)
    names = np.array(list(map(_full_name, network.nodes.tolist(), network.display_names.tolist())), object)
    methods = []
    for name, partition in partitions.items():
        colours = matching_colours(partition, layout.points, partitions[best], best_colours)
        methods.append(
            {
                "name": name,
                "summary": partition.summary(),
                "parameters": partition.parameters,
                "picture": _panel(layout, partition, colours),
                "groups": list(_groups(partition, names, colours)),
            }
        )
    script = _source("search.js")
    return _template().render(
        title=title,
        command=command,
        version=__version__,
        network=network,
        best=best,
        methods=methods,
        summary=_rows(comparison.summary_table()),
        agreement={(row["method_a"], row["method_b"]): row for row in _rows(comparison.agreement_table())},
        shapes=_shapes(comparison.shapes_table()),
        panel={"width": _PANEL_SIZE, "height": round(layout.height, 1), "note": layout.note},
        places=_places(layout, names),
        style=_source("report.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _full_name(node: object, shown: object) -> str:
    """With both, a search finds a node by its label or by its own name."""
    return legible(node if shown == node else f"{shown} ({node})") or "''"


def _source(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text("utf-8")


def _template() -> Any:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters.update(cell=_cell, legible=legible, counted=counted)
    return environment.from_string(_source("report.html"))


def _cell(value: float) -> str:
    if value != value:
        return "\N{EN DASH}"
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.1e}" if 1e-12 < abs(value) < 1e-4 else f"{round(value, 4) + 0.0:.4f}"


def _rows(table: Table) -> list[dict[str, Any]]:
    columns = [values_of(column).tolist() for column in table.values()]
    return [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]


def _panel(layout: NodeMap | CommunityMap, partition: Partition, colours: Array) -> str:
    picture = Picture.sized(_PANEL_SIZE, layout.height)
    sheet = Sheet(picture.sheet(0, 0, _PANEL_SIZE, layout.height))
    layout.paint(sheet, partition, colours)
    if isinstance(layout, NodeMap):
        layout.name_if_few(sheet, partition, colours)
    # As PNG, the pictures would make the page too large to mail.
    return b64encode(picture.pixels("webp", _PANEL_DOTS_AN_INCH)).decode()


def _places(layout: NodeMap | CommunityMap, names: Array) -> list[Any]:
    """Each node's name, x, y and radius in a picture, for marking what a search finds."""
    if not isinstance(layout, NodeMap):
        return []
    circles = np.column_stack([pairs(layout.points.conj() + 1j * layout.height), layout.radii])
    return list(zip(names.tolist(), circles.round(1).tolist(), strict=True))


def _groups(partition: Partition, names: Array, colours: Array) -> Iterator[_Group]:
    """An entry for each community. The singletons share one, and so do the smallest of very many communities."""
    sizes, members = partition.sizes, names[stable_order(partition.labels)].tolist()
    bounds, shared = offsets_of(sizes).tolist(), int(np.count_nonzero(sizes > 1))
    by_degree = names[np.lexsort((-partition.network.degrees, partition.labels))]

    def group(first: int, stop: int, title: str, colour: int) -> _Group:
        listed = "\n\n".join("\n".join(members[bounds[each] : bounds[each + 1]]) for each in range(first, stop))
        preview = ", ".join(islice(by_degree[bounds[first] : bounds[stop]], 20))
        return _Group(first, title, HEX[colour], preview, listed)

    apart = min(shared, _MOST_LISTED_APART)
    for community in range(apart):
        title = f"Community {community} · {counted(sizes[community], 'node')}"
        yield group(community, community + 1, title, colours[community])
    if shared > apart:
        yield group(apart, shared, counted(shared - apart, "smaller community", "smaller communities"), GREY)
    if len(sizes) > shared:
        yield group(shared, len(sizes), counted(len(sizes) - shared, "singleton"), GREY)


def _shapes(table: Table) -> list[dict[str, Any]]:
    """The shapes that some method found, each with its drawing and its count for every method."""
    counts: dict[tuple[str, str], list[int]] = {}
    for row in _rows(table):
        counts.setdefault((row["graphlet"], row["name"]), []).append(row["count"])
    shapes = []
    for (label, name), by_method in counts.items():
        if any(by_method):
            points, edges = (pairs(part.conj()).tolist() for part in drawing(name))
            shapes.append({"label": label, "name": name, "points": points, "edges": edges, "counts": by_method})
    return shapes
