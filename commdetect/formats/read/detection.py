"""Which format a source is in."""

import re
from dataclasses import replace

from commdetect.core.choices import InputFormat
from commdetect.formats.read.settings import Contents, Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.unread import COMMENTS, refuse_by_bytes, refuse_by_text

_BY_EXTENSION = {format.value: format for format in InputFormat} | {
    "adj": InputFormat.ADJACENCY_LIST,
    "graph": InputFormat.METIS,
    "paj": InputFormat.PAJEK,
    "cx2": InputFormat.JSON,
    "cyjs": InputFormat.JSON,
    **dict.fromkeys(("xlsx", "parquet", "npz"), InputFormat.EDGE_LIST),  # real ones are known by their first bytes
}
_XML_PROLOGUE = rb"(?:\s*+<[?!](?s:--.*?--|[^>\[]*+(?:\[.*?\])?)\s*>)*+\s*+<(?:\w+:)?"
_BY_CONTENT = {
    InputFormat.GRAPHML: _XML_PROLOGUE + rb"graphml[\s>]",
    InputFormat.GEXF: _XML_PROLOGUE + rb"gexf[\s>]",
    InputFormat.JSON: rb'\s*+(?:\[?\s*+\{\s*+"(?:[^"\\]|\\.)*+"\s*:|\[\s*+\[\s*+(?:"|[0-9]+\s*,))',
    InputFormat.MATRIX_MARKET: rb"\s*%%?(?i:MatrixMarket)",
    InputFormat.PAJEK: rb"(?s:.*[\r\n])?[ \t]*+\*(?i:vertices)(?:[ \t]+[0-9]|\s*[\r\n])|"
    + COMMENTS
    + rb"\*(?i:links|edges|arcs|network|multilayer|intra)\b(?![ \t]*[,;])",
    InputFormat.GML: COMMENTS + rb'(?:(?:Creator|Version)\s+(?:"[^"]*"|\S+)\s+)*graph\s*\[',
    InputFormat.DL: rb"\s*(?i:dl[\s,]+(?:n[rcm]?\s*=?\s*[0-9]|format\b)(?s:.*)(?:data\s*:|labels))",
}
_BINARY = (InputFormat.XLSX, InputFormat.PARQUET, InputFormat.NPZ)
_HEAD_BYTES = 2**14


def recognised(source: Source, settings: Settings, holds: Contents = "edges") -> tuple[Source, InputFormat, Settings]:
    """The source as UTF-8 text, with its format. A workbook or Parquet becomes a table, with tabs in the settings."""
    format, found = settings.input_format, None
    for may_nest in True, False:
        refuse_by_bytes(source, goes_by_extension=format is None)
        if found is None and source.data.startswith((b"PK\3\4", b"PK\5\6")):
            from commdetect.formats.read.archives import opened

            source, found = opened(source, settings, may_nest)
            settings = settings if found else replace(settings, part=None)
    if re.match(rb"PAR1[\0-\x08\x15-\x19]", source.data):
        found = InputFormat.PARQUET
    if format in _BINARY and format != found:
        raise source.error(f"does not start as {format} does; drop --input-format")
    if found:
        return _converted(source, found, settings, holds)
    source = source.decoded(settings.encoding)
    if not source.data or source.data.isspace():
        raise source.error("is empty, so it has no nodes")
    return source, format or _format_of(source), settings


def _converted(
    source: Source, found: InputFormat, settings: Settings, holds: Contents
) -> tuple[Source, InputFormat, Settings]:
    if option := settings.first_given("--delimiter", "--encoding", *["--header"] * (found == InputFormat.PARQUET)):
        raise source.error(f"is {found} and not text, so it has no use for {option}; drop the option")
    if found == InputFormat.NPZ:
        return source, found, settings
    format = InputFormat.EDGE_LIST if settings.input_format in (None, found) else settings.input_format
    assert format
    if found == InputFormat.PARQUET:
        from commdetect.formats.read.parquet import parquet_as_text

        return parquet_as_text(source), format, replace(settings, separator="\t", header=True)
    from commdetect.formats.read.workbooks import sheet_as_text

    return sheet_as_text(source, settings.part, holds), format, replace(settings, separator="\t", part=None)


def _format_of(source: Source) -> InputFormat:
    head = source.data[:_HEAD_BYTES]
    for format, start in _BY_CONTENT.items():
        if re.match(start, head):
            return format
    refuse_by_text(source, head)
    return _BY_EXTENSION.get(source.extension, InputFormat.EDGE_LIST)
