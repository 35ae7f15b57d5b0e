"""Read a network from a file."""

import csv
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from commdetect.errors import InputError
from commdetect.network import Column, Network, chosen_column, edge_keys, in_node_order, key_ends
from commdetect.reporting import counted, log

if TYPE_CHECKING:
    import networkx as nx

Source = str | os.PathLike[str]


def read_text(source: Source) -> str:
    return (sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()).decode("utf-8-sig")


def split_rows(text: str) -> list[list[str]]:
    lines = [line for line in text.splitlines() if line.strip() and line[0] not in "#%"]
    separator = next((each for each in "\t;," if lines and each in lines[0]), None)
    return list(csv.reader(lines, delimiter=separator) if separator else map(str.split, lines))


def read_network(path: Source, *, weight: Column | None = None, length: Column | None = None, **others: Any) -> Network:
    """Load a delimited edge list into arrays."""
    rows, column = split_rows(read_text(path)), chosen_column(weight, length)
    if not rows:
        raise InputError("has no nodes", str(path))
    header = rows.pop(0) if rows[0][0].lower() in ("source", "from", "node1", "protein1") else []
    numbers: dict[str, int] = {}
    pairs = [[numbers.setdefault(name, len(numbers)) for name in (row * 2)[:2]] for row in rows]
    nodes, ranks = in_node_order(list(numbers))
    tails, heads = ranks[np.array(pairs).T]
    edges = np.flatnonzero(tails != heads)
    keys, firsts = np.unique(edge_keys(tails, heads)[edges], return_index=True)
    network = Network(nodes, *key_ends(keys))
    if column is not None:
        index = header.index(str(column)) if column in header else int(column) - 1
        values = np.array([float(rows[row][index]) for row in edges[firsts]])
        role = {"lengths" if weight is None else "weights": values}
        network = Network(nodes, *key_ends(keys), column=column, **role).keep_edges(values > 0)
    log.info(f"{path}: {counted(network.node_count, 'node')}, {counted(network.edge_count, 'edge')}")
    return network


def read_graph(path: Source, **options: Any) -> "nx.Graph":
    """Load a file into a `networkx.Graph`."""
    return read_network(path, **options).to_networkx()
