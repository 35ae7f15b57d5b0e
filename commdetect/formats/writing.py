"""Write results to files."""

import csv
import io
import json
from typing import Any, BinaryIO

from commdetect.partition import Partition
from commdetect.table import Table, values_of


def _plain(value: Any) -> Any:
    return None if value != value else value


def write_table(table: Table, stream: BinaryIO, kind: str) -> None:
    rows = list(zip(*(map(_plain, values_of(column).tolist()) for column in table.values()), strict=True))
    text = io.StringIO()
    if kind == "json":
        print(json.dumps([dict(zip(table, row, strict=True)) for row in rows]), file=text)
    else:
        cells = ([str(cell).lower() if isinstance(cell, bool) else cell for cell in row] for row in rows)
        csv.writer(text, delimiter="\t" if kind == "tsv" else ",", lineterminator="\n").writerows([table, *cells])
    stream.write(text.getvalue().encode())


def write_partition(partition: Partition, stream: BinaryIO, kind: str) -> None:
    if kind != "json":
        return write_table(partition.table(), stream, kind)
    document = {
        "format_version": 1,
        "method": partition.method,
        "parameters": dict(partition.parameters),
        "graph": {"nodes": partition.network.node_count, "edges": partition.network.edge_count},
        "modularity": _plain(partition.modularity),
        "communities": partition.members(),
    }
    stream.write(f"{json.dumps(document)}\n".encode())
