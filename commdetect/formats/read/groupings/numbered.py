"""The partitions of Pajek and Infomap, which go by the numbers of a Pajek file's vertices and not by their labels."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import replace
from itertools import pairwise

from commdetect.formats.cells import Cells
from commdetect.formats.read.graphs.pajek import sections_of
from commdetect.formats.read.groupings.columns import Request
from commdetect.formats.read.listing import counting_from_1
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.rows import Rows
from commdetect.formats.read.unread import COMMENTS, INFOMAP_TREE
from commdetect.results.grouping import Memberships

_PAJEK = re.compile(COMMENTS + rb"\*(?i:vertices|partition|network)\b")
_LEAF = re.compile(r'^([0-9]+)(?::[0-9]+)+[ ,]\S+?[ ,]"(.*)"([ ,0-9]*)\r?$', re.MULTILINE)
_INFOMAP_TITLES = re.compile(rb"^# ?(?:node_id|state_id|node) (?:module|cluster) flow", re.MULTILINE)


def goes_by_number(source: Source) -> bool:
    """Whether a table names its nodes by their vertex numbers."""
    return source.extension == "clu" or _INFOMAP_TITLES.search(source.data, 0, 2**14) is not None


def read_numbered(source: Source, request: Request, vertices: Mapping[str, Hashable]) -> Memberships | None:
    """Pajek's list of each vertex's class, or the top modules of Infomap's tree; None for any other text."""
    if re.match(INFOMAP_TREE, source.data):
        return _tree(source, request, vertices)
    if _PAJEK.match(source.data) or (source.extension == "clu" and Rows.at_blanks(source).filled.max(initial=0) == 1):
        return _classes(Rows.at_blanks(source), request, vertices)
    return None


def relabelled(found: Memberships, vertices: Mapping[str, Hashable]) -> Memberships:
    return replace(found, nodes=[vertices.get(str(node), node) for node in found.nodes])


def _tree(source: Source, request: Request, vertices: Mapping[str, Hashable]) -> Memberships:
    leaves = _LEAF.findall(source.data.decode())
    modules, labels = [leaf[0] for leaf in leaves], [leaf[1] for leaf in leaves]
    # A state's own id comes before its node's.
    place = int(b"state_id" in source.data[: 2**14])
    numbers = ["".join(leaf[2].replace(",", " ").split()[place : place + 1]) for leaf in leaves]
    names, groups = Cells.of(modules).interned()
    by_number = all(map(vertices.__contains__, numbers)) or request.count_known(numbers) > request.count_known(labels)
    found = Memberships(list(numbers if by_number else labels), groups, names)
    return relabelled(found, vertices) if by_number else found


def _classes(rows: Rows, request: Request, vertices: Mapping[str, Hashable]) -> Memberships:
    source, sections = rows.source, sections_of(rows)
    # A project has a *Partition line above each partition's *Vertices.
    found = [below.rows for above, below in pairwise(sections) if above.keyword == "*partition"]
    if len(found) > 1:
        raise source.error(f"holds {len(found)} partitions; save the one that you want as a .clu file")
    body = found[0] if found else sections[0].rows if sections else rows
    if (not found and len(sections) > 1) or (body.filled > 1).any():
        raise source.error("is a Pajek file without a partition, which has one class on each line; give its .clu file")
    numbers = counting_from_1(len(body))
    if request.known and not vertices and request.count_known(numbers) < len(request.known):
        if request.count_known(["0", *numbers[:-1]]) < len(request.known):
            raise source.error(
                f"lists the classes of {len(body):,} vertices by number, but the graph's nodes are not numbered so; "
                "give the Pajek file that it was made for as the graph, or a table of nodes and communities"
            )
        numbers = ["0", *numbers[:-1]]
    names, groups = body.column(0).interned()
    return relabelled(Memberships(list(numbers), groups, names), vertices)
