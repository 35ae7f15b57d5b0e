"""Write each type of result in the formats that fit it."""

import json
import math
from functools import partial, singledispatch
from itertools import pairwise
from json.encoder import encode_basestring
from typing import Any, BinaryIO

import numpy as np

from commdetect.core.arrays import offsets_of
from commdetect.core.table import Table, values_of
from commdetect.formats.names import all_escaped
from commdetect.formats.write.printing import Style, printed_rows
from commdetect.formats.write.trees import write_dendrogram
from commdetect.results.dendrogram import Dendrogram
from commdetect.results.partition import Partition

FORMAT_VERSION = 1

_JSON = Style(lambda texts: list(map(encode_basestring, texts)), "null", ("null", "null"))


@singledispatch
def write_result(result: object, stream: BinaryIO, kind: str) -> None:
    """Write any result in the format that has the extension `kind`."""
    raise TypeError(f"a {type(result).__name__} cannot be written")


write_result.register(Dendrogram, write_dendrogram)


@write_result.register(dict)
def write_table(table: Table, stream: BinaryIO, kind: str) -> None:
    if kind == "xlsx":
        from commdetect.formats.write.workbook import write_workbook

        write_workbook(table, stream)
    elif kind == "json":
        _write_records(table, stream)
    else:
        _write_delimited(table, stream, {"csv": ",", "tsv": "\t"}[kind])


@write_result.register(Partition)
def write_partition(partition: Partition, stream: BinaryIO, kind: str) -> None:
    if kind in ("graphml", "gexf"):
        from commdetect.formats.write.graphs import write_gexf, write_graphml

        (write_graphml if kind == "graphml" else write_gexf)(partition, stream)
    elif kind == "json":
        _write_communities(partition, stream)
    else:
        write_table(partition.table(), stream, kind)


def _write_delimited(table: Table, stream: BinaryIO, separator: str) -> None:
    style = Style(partial(all_escaped, separator=separator))
    stream.write(f"{separator.join(style.escape(list(table)))}\n".encode())
    stream.writelines(printed_rows(list(table.values()), ["", *[separator] * (len(table) - 1), "\n"], style))


def _write_records(table: Table, stream: BinaryIO) -> None:
    """A list with one object a row, each on its own line."""
    first_key, *other_keys = _JSON.escape(list(table))
    glue = [f",\n  {{{first_key}: ", *(f", {key}: " for key in other_keys), "}"]
    stream.write(b"[")
    for number, block in enumerate(printed_rows(list(table.values()), glue, _JSON)):
        stream.write(block[1:] if number == 0 else block)  # no comma before the first row
    stream.write(b"\n]\n")


def _write_communities(partition: Partition, stream: BinaryIO) -> None:
    network, modularity = partition.network, partition.modularity
    facts = {
        "format_version": FORMAT_VERSION,
        "method": partition.method,
        "parameters": dict(partition.parameters),
        "graph": {"nodes": network.node_count, "edges": network.edge_count},
        "modularity": None if math.isnan(modularity) else modularity,
    }
    lines = [f'  "{key}": {json.dumps(value, default=_plain)},\n' for key, value in facts.items()]
    names = _JSON.spell(values_of(partition.table()["node"]).tolist())
    groups = (", ".join(names[start:stop]) for start, stop in pairwise(offsets_of(partition.sizes).tolist()))
    communities = ",".join(f"\n    [{group}]" for group in groups)
    stream.write(f'{{\n{"".join(lines)}  "communities": [{communities}\n  ]\n}}\n'.encode(errors="backslashreplace"))


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else str(value)
