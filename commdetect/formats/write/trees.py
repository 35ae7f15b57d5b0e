"""Write a dendrogram as JSON, Newick or a SciPy linkage. Nothing recurses, since a star's tree is a long comb."""

import json
import re
from typing import Any, BinaryIO

import numpy as np

from commdetect.formats.write.printing import Style, printed_rows
from commdetect.results.dendrogram import Dendrogram

# Newick reads an underscore in a bare name as a space.
_BARE_NEWICK_NAME = re.compile(r"[A-Za-z0-9.-]+")


def write_dendrogram(tree: Dendrogram, stream: BinaryIO, kind: str) -> None:
    if kind == "csv":
        stream.write(b"# left,right,height,size\n")  # a comment to numpy.loadtxt
        stream.writelines(printed_rows(list(tree.linkage().T.astype(np.int64)), ["", *",,,", "\n"], Style(list)))
    elif kind == "json":
        lines = (json.dumps(split, ensure_ascii=False) for split in _splits(tree))
        stream.write(("[\n" + ",\n".join(lines) + "\n]\n").encode())
    else:
        stream.write(_newick(tree).encode())


def _splits(tree: Dendrogram) -> list[dict[str, Any]]:
    """From the root down. A child is a node, or the id of a later split."""
    network, count = tree.network, tree.network.node_count
    names = list(map(str, network.nodes))
    sources, targets = network.sources[tree.removed].tolist(), network.targets[tree.removed].tolist()
    splits = []
    for (*clusters, height, size), step in zip(
        tree.linkage().astype(int).tolist(), tree.merge_steps().tolist(), strict=True
    ):
        split = {"id": count - 1 - height, "height": height, "size": size, "communities": count + 1 - height}
        cause = dict.fromkeys(["step", "source", "target", "modularity"])
        if step:
            ends = names[sources[step - 1]], names[targets[step - 1]]
            cause = dict(zip(cause, (step, *ends, float(tree.modularities[step])), strict=True))
        children = [{"node": names[each]} if each < count else {"split": 2 * count - 2 - each} for each in clusters]
        splits.append(split | cause | {"children": children})
    return splits[::-1]


def _newick(tree: Dendrogram) -> str:
    count, pairs = tree.network.node_count, tree.linkage()[:, :2].astype(int).tolist()
    parts: list[str] = []
    pending: list[int | str] = [";\n", 2 * count - 2]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            parts.append(item)
        elif item < count:
            name = str(tree.network.nodes[item])
            parts.append(name if _BARE_NEWICK_NAME.fullmatch(name) else "'" + name.replace("'", "''") + "'")
        else:
            first, second = pairs[item - count]
            first_drop, second_drop = (item - max(child, count - 1) for child in (first, second))
            pending += [f":{second_drop})", second, f":{first_drop},", first, "("]
    return "".join(parts)
