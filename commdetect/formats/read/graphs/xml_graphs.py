"""GraphML and GEXF, read as a stream of elements. Entities are refused, so nothing is expanded or fetched."""

from collections.abc import Callable
from functools import cache
from typing import NoReturn
from xml.parsers import expat

from commdetect.formats.read.graphs.labelled import Attributes, LabelledGraph
from commdetect.formats.read.source import Source


class _Reader:
    """Calls `start_NAME(attributes)` and `end_NAME()` for the elements that have them, whatever their prefix."""

    root: str

    def __init__(self, source: Source) -> None:
        self.source, self.graph = source, LabelledGraph(source)
        self.titles: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        """The title of each declared attribute, by its id."""
        self.owners: list[tuple[Attributes, dict[str, str]]] = []
        """The attributes of the open nodes and edges, with the titles for their kind; graphs can nest inside nodes."""
        self.text: list[str] = []
        self.declared: list[tuple[Attributes, str]] = []
        """Where a default value would go for the attribute being declared."""
        self.graph_count = 0
        self.parser = expat.ParserCreate("utf-8")

    def read(self) -> LabelledGraph:
        starts, ends = self._handlers("start_"), self._handlers("end_")

        def start(name: str, attributes: Attributes) -> None:
            if handler := starts(name):
                handler(attributes)

        def end(name: str) -> None:
            if handler := ends(name):
                handler()

        def start_root(name: str, attributes: Attributes) -> None:
            if name.rpartition(":")[2] != self.root:
                self.refuse(f"starts with <{name}> and not <{self.root}>; check --input-format")
            parser.StartElementHandler = start

        parser = self.parser
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start_root, end
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entities
        try:
            parser.Parse(self.source.data, True)
        except expat.ExpatError as error:
            message = f"is not sound XML ({expat.ErrorString(error.code)}); export it again, or check --input-format"
            raise self.source.error(message, max(parser.ErrorByteIndex, 0)) from None
        return self.graph

    def _handlers(self, side: str) -> Callable[[str], Callable[..., None] | None]:
        return cache(lambda name: getattr(self, side + name.rpartition(":")[2], None))

    def refuse(self, message: str) -> NoReturn:
        raise self.source.error(message, self.parser.CurrentByteIndex)

    def _refuse_entities(self, *details: object) -> NoReturn:
        self.refuse("uses XML entities of its own, which are not read; write their text out in place")

    def collect_text(self) -> None:
        self.text = []
        self.parser.CharacterDataHandler = self.text.append

    def collected_text(self) -> str:
        self.parser.CharacterDataHandler = None
        return "".join(self.text)

    def declare(self, kind: str, key: str, title: str) -> None:
        self.titles[kind][key] = title
        self.declared.append((self.graph.node_defaults if kind == "node" else self.graph.edge_defaults, title))

    def set_attribute(self, key: str, value: str) -> None:
        if self.owners:
            attributes, titles = self.owners[-1]
            attributes[titles.get(key, key)] = value

    def start_graph(self, attributes: Attributes) -> None:
        self.graph_count += not self.owners
        if self.graph_count > 1:
            self.refuse("holds a second graph; put each in its own file")

    def start_node(self, attributes: Attributes) -> None:
        self.graph.add_node(attributes, self.parser.CurrentByteIndex)
        self.owners.append((attributes, self.titles["node"]))

    def start_edge(self, attributes: Attributes) -> None:
        self.graph.add_edge(attributes, self.parser.CurrentByteIndex)
        self.owners.append((attributes, self.titles["edge"]))

    def end_node(self) -> None:
        self.owners.pop()

    end_edge = end_node

    def start_default(self, attributes: Attributes) -> None:
        self.collect_text()

    def end_default(self) -> None:
        for defaults, title in self.declared:
            defaults[title] = self.collected_text()


class _GraphML(_Reader):
    root = "graphml"
    key = ""

    def start_key(self, attributes: Attributes) -> None:
        key, owner = attributes.get("id", ""), attributes.get("for", "all")
        self.declared.clear()
        for kind in self.titles:
            if owner in (kind, "all"):
                self.declare(kind, key, attributes.get("attr.name", key))

    def start_data(self, attributes: Attributes) -> None:
        self.key = attributes.get("key", "")
        self.collect_text()

    def end_data(self) -> None:
        self.set_attribute(self.key, self.collected_text())

    def start_NodeLabel(self, attributes: Attributes) -> None:
        """yEd keeps a node's label among its graphics."""
        self.collect_text()

    def end_NodeLabel(self) -> None:
        if (label := self.collected_text().strip()) and self.owners:
            self.owners[-1][0].setdefault("label", label)

    def start_hyperedge(self, attributes: Attributes) -> None:
        self.refuse("has a hyperedge; replace it with edges of two ends each")


class _Gexf(_Reader):
    root = "gexf"
    declaring = "node"

    def start_attributes(self, attributes: Attributes) -> None:
        self.declaring = attributes.get("class", "node")

    def start_attribute(self, attributes: Attributes) -> None:
        self.declared.clear()
        if self.declaring in self.titles:
            self.declare(self.declaring, attributes.get("id", ""), attributes.get("title", attributes.get("id", "")))

    def start_attvalue(self, attributes: Attributes) -> None:
        self.set_attribute(attributes.get("for", attributes.get("id", "")), attributes.get("value", ""))


def parse_graphml(source: Source) -> LabelledGraph:
    return _GraphML(source).read()


def parse_gexf(source: Source) -> LabelledGraph:
    graph = _Gexf(source).read()
    if any("weight" in edge for edge in graph.edges):
        graph.edge_defaults.setdefault("weight", "1")  # the format's default, which Gephi leaves out
    return graph
