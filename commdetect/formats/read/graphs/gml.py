"""GML: nested lists of keys and values (Himsolt 1997)."""

from commdetect.formats.cells import Cells
from commdetect.formats.read.graphs.elements import Tree
from commdetect.formats.read.graphs.labelled import Items, LabelledGraph, without_entities
from commdetect.formats.read.listing import declared_mutual
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.kernels.text.markup import scan_gml
from commdetect.kernels.text.spans import padded


def parse_gml(source: Source, settings: Settings) -> LabelledGraph:
    text = padded(source.data)
    markup = scan_gml(text)
    if markup.fault >= 0:
        raise source.error("expected a GML key and its value; check the quotes, or fetch the whole file", markup.fault)
    tree = Tree(text, markup, _decoded)
    if markup.unclosed >= 0:
        position = int(tree.positions(markup.unclosed))
        raise source.error("this list is never closed, so the file is cut short; fetch all of it", position)
    if not len(graphs := tree.outermost("graph")):
        raise source.error("has no `graph [ ... ]`, so it is not GML; check --input-format")
    chosen = source.chosen_part("graph", [str(number + 1) for number in range(len(graphs))], settings.part)
    nodes, edges = (tree.children(kind, graphs[chosen : chosen + 1]) for kind in ("node", "edge"))
    node_items, edge_items = (Items(tree.other_fields(each), positions=tree.positions(each)) for each in (nodes, edges))
    is_mutual = declared_mutual(tree.field("directed", graphs[chosen : chosen + 1]), None)
    return LabelledGraph(source, tree.references(nodes, edges), len(nodes), node_items, edge_items, is_mutual)


def _decoded(cells: Cells) -> Cells:
    joined = cells.joined()
    return Cells.of(without_entities(joined).split("\0")) if "&" in joined else cells
