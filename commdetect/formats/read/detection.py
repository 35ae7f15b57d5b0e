"""Which format a source is in."""

import re
from dataclasses import replace

from commdetect.core.choices import InputFormat
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source

_BY_EXTENSION = {format.value: format for format in InputFormat} | {
    "adj": InputFormat.ADJACENCY_LIST,
    "graph": InputFormat.METIS,
    "paj": InputFormat.PAJEK,
    "xlsx": InputFormat.EDGE_LIST,  # a real workbook is known by its first bytes
}
_COMMENTS = rb"(?:\s*+[%#][^\r\n]*+)*+\s*+"
_C_COMMENTS = rb"(?:\s*+(?://.*|(?s:/\*.*?\*/)))*+\s*+"
_XML_PROLOGUE = rb"(?:\s*+<[?!](?s:--.*?--|[^>\[]*+(?:\[.*?\])?)\s*>)*+\s*+<(?:\w+:)?"
_BY_CONTENT = {
    InputFormat.GRAPHML: _XML_PROLOGUE + rb"graphml[\s>]",
    InputFormat.GEXF: _XML_PROLOGUE + rb"gexf[\s>]",
    InputFormat.JSON: rb'\s*+(?:\[?\s*+\{\s*+"(?:[^"\\]|\\.)*+"\s*:|\[\s*+\[\s*+(?:"|[0-9]+\s*,))',
    InputFormat.MATRIX_MARKET: rb"\s*%%?(?i:MatrixMarket)",
    InputFormat.PAJEK: rb"(?s:.*[\r\n])?[ \t]*+\*(?i:vertices)[ \t]+[0-9]",
    InputFormat.GML: _COMMENTS + rb'(?:(?:Creator|Version)\s+(?:"[^"]*"|\S+)\s+)*graph\s*\[',
}
_UNREAD_BY_CONTENT = {
    "XML other than GraphML and GEXF, or a web page": rb"\s*<(?i:\?xml|!doctype|html|graph\s)",
    "Graphviz DOT": _C_COMMENTS + rb'(?:strict\s+)?(?:di)?graph\s*+(?:\w+|"[^"]*")?\s*+\{[^}\x27]',
    "UCINET DL": rb"\s*(?i:dl[\s,]+n[rc]?\s*=)",
    "DIMACS": rb"(?:c\b[^\n]*\n\s*)*p +(?:edge|col|sp|tw) +[0-9]+ +[0-9]+\s",
    "GDF": rb"\s*nodedef>",
    "LEDA": _COMMENTS + rb"LEDA\.GRAPH",
    "networkx's multiline adjacency list": _COMMENTS + rb"(?:\S++ [0-9]++\r?\n)++\S++ \{['}]",
    "a Git LFS pointer": rb"version https://git-lfs",
    "a Markdown table": rb"\s*\|.*\|\s*\|[-:| ]+\|\s",
}
_UNREAD_BY_EXTENSION = {"lgl": "LGL", "tgf": "TGF", "ods": "OpenDocument"}
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"  # many a file named .xls is plain text
_HEAD_BYTES = 2**14


def recognised(source: Source, settings: Settings) -> tuple[Source, InputFormat, Settings]:
    """The source as UTF-8 text, with its format. A workbook becomes a table, with tabs in the settings."""
    format = settings.input_format
    if format is None and (unread := _UNREAD_BY_EXTENSION.get(source.extension)):
        raise _unread(source, unread)
    if source.data.startswith(_OLD_WORKBOOK):
        raise _unread(source, "an old or encrypted Excel workbook")
    if source.data.startswith(b"PAR1") and source.data.endswith(b"PAR1"):
        from commdetect.formats.read.tables.parquet import parquet_as_text

        return parquet_as_text(source), InputFormat.EDGE_LIST, replace(settings, separator="\t", header=True)
    if format == InputFormat.XLSX or source.data.startswith(b"PK\3\4"):
        from commdetect.formats.read.tables.workbooks import sheet_as_text

        if settings.separator or settings.encoding:
            raise source.error("is a workbook, which has no use for --delimiter or --encoding; drop the option")
        if format is None or format == InputFormat.XLSX:
            format = InputFormat.EDGE_LIST
        return sheet_as_text(source), format, replace(settings, separator="\t")
    source = source.decoded(settings.encoding)
    if not source.data or source.data.isspace():
        raise source.error("is empty, so it has no nodes")
    return source, format or _format_of(source), settings


def _format_of(source: Source) -> InputFormat:
    head = source.data[:_HEAD_BYTES]
    for format, start in _BY_CONTENT.items():
        if re.match(start, head):
            return format
    for name, start in _UNREAD_BY_CONTENT.items():
        if re.match(start, head):
            raise _unread(source, name)
    return _BY_EXTENSION.get(source.extension, InputFormat.EDGE_LIST)


def _unread(source: Source, name: str) -> Exception:
    return source.error(
        f"looks like {name}, which is not read; save it as CSV, .xlsx or GraphML, or give --input-format"
    )
