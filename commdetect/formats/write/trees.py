"""Write dendrograms and hierarchies. Nothing recurses, since a star's tree is a long comb."""

import json
import re
from typing import Any, BinaryIO

import numpy as np

from commdetect.core.choices import NEWICK_FILES
from commdetect.formats.write.printing import Style, printed_rows
from commdetect.formats.write.tables import write_table
from commdetect.results.dendrogram import Dendrogram
from commdetect.results.hierarchy import Hierarchy, Tree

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
        stream.write(_newick(tree.tree()).encode())


def write_hierarchy(hierarchy: Hierarchy, stream: BinaryIO, kind: str) -> None:
    if kind in NEWICK_FILES:
        stream.write(_newick(hierarchy.tree()).encode())
    else:
        write_table(hierarchy.table(), stream, kind)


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


def _newick(tree: Tree) -> str:
    parents, heights = tree.parents.tolist(), tree.heights.tolist()
    children: dict[int, list[int]] = {}
    for child in tree.children.tolist():
        children.setdefault(parents[child], []).append(child)
    parts: list[str] = []
    pending: list[int | str] = [";\n", len(parents) - 1]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            parts.append(item)
        elif item < len(tree.leaves):
            name = str(tree.leaves[item])
            parts.append(name if _BARE_NEWICK_NAME.fullmatch(name) else "'" + name.replace("'", "''") + "'")
        else:
            for rank, child in enumerate(reversed(children.get(item, []))):
                pending += [f":{heights[item] - heights[child]}{',' if rank else ')'}", child]
            pending.append("(")
    return "".join(parts)
