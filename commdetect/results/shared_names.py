"""Line up the names in two lists, and say so when they seem to be spelled in different ways."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.errors import InputError, some_of
from commdetect.core.reporting import log

_PREFIX, _VERSION = re.compile(r"[^.:|]+[.:|](?=.)"), re.compile(r"(?<=.)\.[0-9]+\Z")
_FEW = 0.2


class Side(NamedTuple):
    """Names, which may repeat, and what messages call their source."""

    names: Sequence[Hashable]
    source: str


def number_names(first: Side, second: Side, strip_ids: bool) -> tuple[Array, Array]:
    """A number for each name of both sides, the same where they match. Those of the first count up as they appear."""
    distinct = [list(dict.fromkeys(side.names)) for side in (first, second)]
    keys = [_stripped(names)[0] for names in distinct] if strip_ids else distinct
    _doubt(keys, [first.source, second.source], strip_ids)
    numbers = {key: number for number, key in enumerate(dict.fromkeys([*keys[0], *keys[1]]))}
    found = []
    for side, names, its_keys in zip((first, second), distinct, keys, strict=True):
        number_of = dict(zip(names, map(numbers.get, its_keys), strict=True)) if strip_ids else numbers
        found.append(np.fromiter(map(number_of.get, side.names, repeat(-1)), np.int64, len(side.names)))
    return found[0], found[1]


def positions_among(nodes: Side, others: Side, strip_ids: bool) -> Array:
    """The position of each of the `others` among the distinct `nodes`, or -1."""
    own, theirs = number_names(nodes, others, strip_ids)
    if len(own) and own.max() + 1 < len(own):
        alike = [nodes.names[position] for position in np.flatnonzero(own == np.bincount(own).argmax()).tolist()]
        raise InputError(f"--strip-ids would make one node of {some_of(alike)}; rename them", nodes.source)
    return np.where(theirs < len(own), theirs, -1)


def _stripped(names: list[Hashable]) -> tuple[list[Hashable], list[str]]:
    """The names without a prefix that most share, and without versions if most have one; and what was taken off."""
    texts, removed = list(map(str, names)), []
    for prefix, count in Counter(found[0] for found in map(_PREFIX.match, texts) if found).most_common(1):
        if count > max(len(texts) / 2, 1):
            texts, removed = [text.removeprefix(prefix) for text in texts], [f"the prefix {prefix!r}"]
    if len(versions := [found[0] for found in map(_VERSION.search, texts) if found]) > len(texts) / 2:
        texts, removed = [_VERSION.sub("", text) for text in texts], [*removed, f"versions like {versions[0]!r}"]
    return list(texts), removed


def _doubt(sides: list[list[Hashable]], sources: list[str], are_stripped: bool) -> None:
    matches, most = len(set(sides[0]).intersection(sides[1])), min(map(len, sides))
    if 2 * matches >= most:
        return
    remedy = "both must use the same kind of identifier"
    (first, first_removed), (second, second_removed) = map(_stripped, sides)
    if not are_stripped and (gained := len(set(first).intersection(second))) > 2 * matches:
        removed = " and ".join(dict.fromkeys(first_removed + second_removed)) or "the difference of text from numbers"
        remedy = f"--strip-ids would match {gained:,}, by ignoring {removed}"
    elif matches >= _FEW * most:
        return
    others = [
        [name for name in side if name not in known] for side, known in zip(sides, map(set, sides[::-1]), strict=True)
    ]
    examples = " but ".join(f"{source} has {some_of(names, 3)}" for source, names in zip(sources, others, strict=True))
    if not matches:
        raise InputError(f"no names match: {examples}; {remedy}")
    log.warning(f"warning: only {matches:,} of {most:,} names match: {examples}; {remedy}")
