"""The formats that we know and do not read. Each would pass for an edge list, and so is refused by name."""

import re

from commdetect.core.errors import InputError
from commdetect.formats.read.source import Source

COMMENTS = rb"(?:\s*+[%#][^\r\n]*+)*+\s*+"
INFOMAP_TREE = COMMENTS + rb'(?:path,flow,name\S*\s+)?[0-9]+(?::[0-9]+)+[ ,][-+.0-9e]+[ ,]"'

_BY_FIRST_BYTES = {
    "an old or encrypted Excel workbook": rb"\xd0\xcf\x11\xe0",  # many a file named .xls is plain text
    "graph-tool's .gt": rb"\xe2\x9b\xbe gt",
    "NumPy's .npy": rb"\x93NUMPY",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "R's .rds or .RData": rb"(RD[XA][23]\n)?X\n\0\0",
    "a MATLAB file": rb"MATLAB [57]\.",
    "HDF5": rb"\x89HDF",
    "Arrow or Feather": rb"ARROW1\0|FEA1\0",
    "an SQLite database": rb"SQLite format 3\0",
    "a PDF or a picture": rb"%PDF-|\x89PNG|\xff\xd8\xff",
    "an archive other than .zip": rb"(?s:.{257})ustar[\0 ]|7z\xbc\xaf|Rar!\x1a",
}
_C_COMMENTS = rb"(?:\s*+(?:(?://|#).*|(?s:/\*.*?\*/)))*+\s*+"
_BY_CONTENT = {
    "XML other than GraphML and GEXF, or a web page": rb"\s*<(?i:\?xml|!doctype|html|graph\s)",
    "Graphviz DOT": _C_COMMENTS + rb'(?i:(?:strict\s+)?(?:di)?graph)\s*+(?:\w+|"[^"]*")?\s*+\{[^}\x27]',
    "DIMACS": rb"\s*(?:c\b[^\n]*+\n\s*)*+p +(?:edges?|col|sp|tw|td|max|min|asn|mat|cnf|cep|ds) +[0-9]+ +[0-9]+\s",
    "NetDraw's VNA": rb"\s*\*(?i:(?:node|tie) +(?:data|properties))",
    "Network Workbench's NWB": COMMENTS + rb"\*(?i:nodes\b.*\s+id\*int)",
    "TNTP": rb"\s*(?:~.*\s+)*<(?:NUMBER OF|FIRST THRU|TOTAL OD)",
    "MCL's matrix format": COMMENTS + rb"\(mclheader",
    "Tulip's TLP": rb"\s*\(tlp\s",
    "GDF": rb"\s*nodedef>",
    "LEDA": COMMENTS + rb"LEDA\.GRAPH",
    "RDF": COMMENTS + rb"(?:@prefix |<https?://\S+> <https?://\S+> .* \.\s)",
    "networkx's multiline adjacency list": COMMENTS + rb"(?:\S++ [0-9]++\r?\n)++\S++ \{['}]",
    "a Git LFS pointer": rb"version https://git-lfs",
    "a Markdown table": rb"\s*\|.*\|\s*\|[-:| ]+\|\s",
}
# An edge list with comments could look like these too.
_BY_LIKENESS = {
    "LGL": rb"(?:(?:# (?!(?i:nodes|edges)\s)\S++\s*\n)++(?:[^\s#,;|]++(?: [-+.0-9e]++)?[ \r]*+\n)++){2,}+"
    rb"(?:# \S+\s*)*.*\s*\Z",
    "TGF": rb"(?:[01](?: [^\s0-9].*|\r?)\n)(?:[0-9]++(?: .*|\r?)\n)++#\s*\n[0-9]+ [0-9]+\s",
}
_BY_EXTENSION = {name.lower(): name for name in ("LGL", "TGF", "VNA", "NNF", "TNTP", "DIMACS", "NWB", "GDF")} | {
    "dot": "Graphviz DOT",
    "gv": "Graphviz DOT",
    "gt": "graph-tool's .gt",
    "mci": "MCL's matrix format",
    "g6": "graph6",
    "s6": "sparse6",
    "rb": "Rutherford-Boeing",
    "ods": "OpenDocument",
    "gephi": "a Gephi project",
    "cys": "a Cytoscape session",
}


def refuse_by_bytes(source: Source, goes_by_extension: bool) -> None:
    if goes_by_extension and (name := _BY_EXTENSION.get(source.extension)):
        raise _unread(source, name)
    _refuse(source, _BY_FIRST_BYTES, source.data)


def refuse_by_text(source: Source, head: bytes) -> None:
    _refuse(source, _BY_CONTENT, head)
    _refuse(source, _BY_LIKENESS, head, " (if each line is an edge after all, give --input-format edgelist)")


def refuse_groupings(source: Source) -> None:
    if source.extension in ("gmt", "clu") or re.match(INFOMAP_TREE, source.data):
        raise source.error("holds groups of nodes and not a graph; give the network's own file here")


def _refuse(source: Source, starts: dict[str, bytes], head: bytes, otherwise: str = "") -> None:
    for name, start in starts.items():
        if re.match(start, head):
            raise _unread(source, name, otherwise)


def _unread(source: Source, name: str, otherwise: str = "") -> InputError:
    remedy = "unpack it" if "archive" in name else "save the graph as CSV, .xlsx or GraphML"
    return source.error(f"looks like {name}, which is not read; {remedy}{otherwise}")
