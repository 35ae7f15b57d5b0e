"""UCINET's DL files: phrases like `n=5` and `format=edgelist1`, lists of labels, and then `data:`."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from commdetect.core.arrays import Array
from commdetect.formats.cells import Cells
from commdetect.formats.read.graphs.labelled import chosen_names
from commdetect.formats.read.listing import Listing, counting_from_1, entries_listing
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.matrix import nonzero_entries
from commdetect.formats.read.tables.rows import Rows

_DATA = re.compile(rb"(?i)(?<!\S)data\s*:")
_PHRASE = re.compile(
    r"(?i)(?<![^\s,])((?:(?:row|col|column|level|matrix)\s+)?labels?(?:\s+embedded\s*:?|\s*:)|format\b|diagonal\b)"
)
_SIZE = re.compile(r"\b(n[rcm]?)\s*[=\s]\s*([0-9]{1,18})")
_FORMAT = re.compile(r"format[\s=]*(\w+)")
_FORMATS = {
    "fm": "fullmatrix",
    "uh": "upperhalf",
    "lh": "lowerhalf",
    "el1": "edgelist1",
    "el2": "edgelist2",
    "nl1": "nodelist1",
    "nl2": "nodelist2",
    "edgelist": "edgelist1",
    "nodelist": "nodelist1",
}


@dataclass(frozen=True)
class _Header:
    format: str
    sizes: tuple[int, int]
    """Its rows and its columns."""
    levels: list[str]
    labels: tuple[list[str], list[str]]
    embedded: tuple[bool, bool]
    has_diagonal: bool
    has_two_modes: bool


def read_dl(source: Source, settings: Settings) -> Listing:
    if not (data := _DATA.search(source.data)):
        raise source.error("has no `data:`, so it is not UCINET DL; check --input-format")
    header = _header(source.data[: data.start()].decode(), source)
    body = source.cut(data.end(), len(source.data))
    if b"," in body.data:
        body = replace(body, data=re.sub(rb'("[^"\r\n]*")|,', lambda found: found[1] or b" ", body.data))
    rows, level = Rows.at_blanks(body), source.chosen_part("matrix", header.levels, settings.part)
    rows.require_sound_quotes()
    read = _lists if "list" in header.format else _matrix
    (firsts, seconds), tails, heads, positions, values = read(rows, header, level)
    names = [
        chosen_names(counting_from_1(len(labels)), [labels], source)
        for labels in (firsts, seconds)[: 1 + header.has_two_modes]
    ]
    listing = entries_listing(
        names[0], names[1] if header.has_two_modes else None, tails, heads, positions + data.end(), values
    )
    is_list = "list" in header.format
    return replace(listing, is_matrix=not is_list, is_mutual=None if is_list else "half" in header.format)


def _header(text: str, source: Source) -> _Header:
    phrases, *rest = _PHRASE.split(text)
    lists: dict[str, str] = {}
    for phrase, words in zip(map(str.lower, rest[::2]), rest[1::2], strict=True):
        if "label" in phrase and "embedded" not in phrase:
            lists[phrase[:3]] = words
        else:
            phrases += f" {' '.join(phrase.split())}{words}"
    phrases = phrases.lower()
    sizes = {key: int(number) for key, number in _SIZE.findall(phrases)}
    height, width, levels = sizes.get("nr", sizes.get("n")), sizes.get("nc", sizes.get("n")), sizes.get("nm", 1)
    if not height or not width or not 0 < levels <= len(source.data):
        raise source.error("does not give its size, as DL's `n=5` does, or `nr=5 nc=3`; add it")
    source.require_declarable(max(height, width))
    format = found[1] if (found := _FORMAT.search(phrases)) else "fullmatrix"
    if (format := _FORMATS.get(format, format)) not in _FORMATS.values():
        raise source.error(f"is DL in the format {format!r}, which is not read; export it as fullmatrix or edgelist1")

    def labels(count: int, *kinds: str) -> list[str]:
        words = next((lists[kind] for kind in kinds if kind in lists), "")
        found = [word.strip('"') for word in re.findall(r'"[^"]*"|[^\s,]+', words)]
        found = found if len(found) in (0, count) else re.split(r"\s*[,\r\n]\s*", words.strip())
        if found and len(found) != count:
            raise source.error(f"declares {count:,} labels but lists {len(found):,}; quote those that hold spaces")
        return found

    firsts, seconds = labels(height, "row", "lab"), labels(width, "col", *["lab"] * (height == width))
    has_two_modes = (
        format.endswith("2") or height != width or ("nr" in sizes and bool(firsts and seconds) and firsts != seconds)
    )
    sides = re.findall(r"(row|col|column)? ?labels? embedded", phrases)
    embedded = "" in sides or "row" in sides, any(side != "row" for side in sides)
    has_diagonal = not re.search(r"diagonal[\s=]*absent", phrases)
    names = labels(levels, "lev", "mat") or counting_from_1(levels)
    return _Header(
        format,
        (height, width),
        names,
        (firsts if has_two_modes else firsts or seconds, seconds),
        embedded,
        has_diagonal,
        has_two_modes,
    )


Entries = tuple[list[list[str]], Array, Array, Array, Cells | None]
"""The labels of the rows and of the columns; then the row, the column, the position and the value of each entry."""


def _labels(header: _Header) -> list[list[str]]:
    return [labels or [""] * size for labels, size in zip(header.labels, header.sizes, strict=True)]


def _matrix(rows: Rows, header: _Header, level: int) -> Entries:
    """Entries follow one another whatever the lines. Embedded labels stand before them all, and before each row's."""
    (cells, counts), (height, width), (in_rows, in_columns) = rows.flattened(), header.sizes, header.embedded
    gap = int(not header.has_diagonal)
    full = height * (width - gap) if header.format == "fullmatrix" else height * (height + 1) // 2 - gap * height
    size = full + in_rows * height + in_columns * width
    if len(cells) != size * len(header.levels) or (height != width and (gap or header.format != "fullmatrix")):
        raise rows.source.error(
            f"should have {size * len(header.levels):,} values after `data:`, and has {len(cells):,}"
        )
    offsets = np.arange(width) - np.arange(height)[:, None]
    is_given = {"upperhalf": offsets >= gap, "lowerhalf": offsets <= -gap}.get(header.format, np.abs(offsets) >= gap)
    tails, heads = np.nonzero(is_given)
    start = level * size + in_columns * width
    places, labels = start + np.arange(full) + in_rows * (tails + 1), _labels(header)
    if in_columns:
        labels[1] = cells[start - width : start].texts()
    if in_rows:
        labels[0] = cells[start + np.searchsorted(tails, np.arange(height)) + np.arange(height)].texts()
    elif in_columns and not header.has_two_modes:
        labels[0] = labels[1]
    owners = np.repeat(np.arange(len(rows)), counts)[places]
    edges = nonzero_entries(cells[places], rows, np.bincount(owners, minlength=len(rows)))
    return labels, tails[edges], heads[edges], rows.positions[owners[edges]], cells[places[edges]]


def _lists(rows: Rows, header: _Header, level: int) -> Entries:
    """A line has two ends and perhaps a value, or a node and its neighbours. A `!` ends each matrix."""
    marks = np.flatnonzero(rows.column(0).starting_with(["!"]) & (rows.filled == 1)).tolist()
    parts = [rows[start + 1 : stop] for start, stop in pairwise([-1, *marks, len(rows)])]
    if len(parts) < len(header.levels) or any(map(len, parts[len(header.levels) :])):
        raise rows.source.error(f"should have {len(header.levels):,} lists after `data:`, with a `!` after each")
    rows, is_pairs = parts[level], header.format.startswith("edge")
    seconds, counts = (rows.column(1), np.minimum(rows.filled - 1, 1)) if is_pairs else rows.flattened(1)
    ends, labels = [rows.column(0), seconds[seconds.lengths > 0] if is_pairs else seconds], _labels(header)
    numbers: list[Array] = []
    known: list[dict[str, int]] = [{label: place for place, label in enumerate(each)} for each in header.labels]
    for side, cells in enumerate(ends):
        if header.embedded[side]:
            (texts, places), seen = cells.interned(), known[side * header.has_two_modes]
            numbers.append(np.array([seen.setdefault(text, len(seen)) for text in texts], np.int64)[places])
            labels[side * header.has_two_modes] = list(seen)
        else:
            numbers.append(rows.integers(cells, 1, header.sizes[side], "a node's number", counts if side else None) - 1)
    if (
        max(numbers[0].max(initial=0), numbers[1].max(initial=0) * (not header.has_two_modes)) >= len(labels[0])
        or (numbers[0] < 0).any()
    ):
        raise rows.source.error("has labels in place of only some of its numbers; use one kind")
    tails, heads, positions = np.repeat(numbers[0], counts), numbers[1], np.repeat(rows.positions, counts)
    if not is_pairs:
        return labels, tails, heads, positions, None
    texts, places = rows.column(2)[counts > 0].interned()
    values = Cells.of([*texts, "1"])[places]
    edges = nonzero_entries(values, rows, counts)
    return labels, tails[edges], heads[edges], positions[edges], values[edges]
