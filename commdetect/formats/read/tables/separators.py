"""Which character separates the cells of a table."""

import re

from commdetect.formats.cells import is_number
from commdetect.formats.names import COMMENT_MARKS
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.rows import Dialect
from commdetect.formats.read.tables.titles import find_endpoint_titles

SEPARATORS = "\t;, |"

_HEAD_BYTES, _HEAD_LINES, _SPREAD_LINES = 2**14, 60, 40
_HEADER_LINES = 5
_EXCEL_HINT = re.compile(rb'"?sep=([\t -~])"?[\t;,]*[\r\n]', re.IGNORECASE)
_QUOTED_CELL = re.compile(r'"(?<![^\s,;|]")(?:[^"]|"")*+"(?![^\s,;|])')
_ANY_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_FIRST_LINES = re.compile(rb"(?:[^\r\n]++[\r\n]++){100}")
_NEXT_LINE = re.compile(rb"[\r\n]([^\r\n]+)")


def dialect_of(source: Source, settings: Settings) -> Dialect:
    marks = _comment_marks(settings.comment)
    if hint := _EXCEL_HINT.match(source.data):
        return Dialect(settings.separator or hint[1].decode(), (*marks, hint[0].decode().rstrip("\r\n")))
    return Dialect(settings.separator or _likeliest_separator(source, marks, settings), marks)


def _comment_marks(typed: str | None) -> tuple[str, ...]:
    """Each character typed is a mark, but one character repeated, like `//`, is a single mark."""
    if typed is None:
        return COMMENT_MARKS
    return (typed,) if len(set(typed)) == 1 else tuple(typed)


def _likeliest_separator(source: Source, marks: tuple[str, ...], settings: Settings) -> str:
    lines = _sample(source.data, marks)
    sample = "\n".join(lines)
    if not sample:  # nearly all rows are lone names, but lines outside the sample may have a separator
        return next((separator for separator in SEPARATORS if separator.encode() in source.data), "\t")
    separator = min((each for each in SEPARATORS if each in sample), key=lambda each: _rank(each, lines), default=" ")
    if separator == "," and _has_only_decimal_commas(lines):
        source.notes.append("split at spaces, as every comma is inside a number (--delimiter , splits at those)")
        return " "
    return " " if separator == "\t" and not settings.ends and _is_lined_up(lines) else separator


def _sample(data: bytes, marks: tuple[str, ...]) -> list[str]:
    """The first lines and some from all over the file, with quoted cells blanked, that hold any separator."""
    start = _preamble_end(data, marks)
    head_end = found.end() if (found := _NEXT_LINE.search(data, start + _HEAD_BYTES)) else len(data)
    if found := _FIRST_LINES.match(data, start, head_end):
        head_end = found.end()
    spread = range(head_end, len(data), len(data) // _SPREAD_LINES + 1)
    later = [found[1] for position in spread if (found := _NEXT_LINE.search(data, position))]
    lines: list[str] = []
    marked: list[str] = []
    for text, most in ((data[start:head_end], _HEAD_LINES), (b"\n".join(later), _HEAD_LINES + _SPREAD_LINES)):
        for line in re.split("[\r\n]+", _QUOTED_CELL.sub(_blanked, text.decode())):
            if len(lines) == most:
                break
            if _ANY_SEPARATOR.search(line.strip()) and line.strip(SEPARATORS):
                (marked if line.lstrip(" ").startswith(marks) else lines).append(_without_attributes(line))
    return lines or marked[-_HEAD_LINES:]


def _preamble_end(data: bytes, marks: tuple[str, ...]) -> int:
    """Where the first line starts that is neither empty nor marked as a comment, or 0 without one."""
    comment = "|".join(map(re.escape, marks)) or "(?!)"
    found = re.match(rf"(?:[ ]*+(?:(?:{comment})[^\r\n]*+)?[\r\n]++)*+(?=.)".encode(), data)
    return found.end() if found else 0


def _without_attributes(line: str) -> str:
    """The separators inside networkx's `{'weight': 1, 'colour': 'red'}` are not the table's."""
    return line.partition("{'")[0] + "{}" if line.rstrip().endswith("}") else line


def _blanked(quoted: re.Match[str]) -> str:
    return re.sub(r"\W", "_", quoted[0][:80])


def _rank(separator: str, lines: list[str]) -> tuple[int, bool, int]:
    """Lowest is likeliest: under a known header, then at a steady width, then in most lines, then in any."""
    split = [line.split() if separator == " " else line.rstrip().split(separator) for line in lines]
    rows = [cells for cells in split if len(cells) > 1]
    own = [cells for cells in rows if separator not in "\t " or not _is_padding(cells)]
    widths = set(map(len, own[1:] if len(own) > 3 else own))  # the first may be a title
    if header := next(filter(find_endpoint_titles, own[:_HEADER_LINES]), None):
        below = split[split.index(header) + 1 :] or split
        if 2 * sum(len(cells) > 1 for cells in below) >= len(below):
            return 0, separator in " |", -len(rows)
    is_steady = len(widths) == 1 or separator == "\t"
    tier = 3 if 2 * len(own) <= len(lines) else 1 if is_steady else 2
    return tier, separator in " |", -len(own)


def _is_padding(cells: list[str]) -> bool:
    """Whether the blanks that gave these cells only pad another separator, as in `a, b` and `a | b`."""
    return cells[0].endswith((",", ";")) or cells[1] in (",", ";", "|")


def _is_lined_up(lines: list[str]) -> bool:
    """Whether runs of tabs only line up the columns, and stand for no empty cells."""
    has_gaps = any(line.split("\t")[1:2] == [""] for line in map(str.rstrip, lines))
    has_spaces = any(" " in cell.strip() for line in lines for cell in line.split("\t"))
    is_full = len({len(line.split()) for line in lines}) == 1 and not any(line[0] == "\t" for line in lines)
    return has_gaps and is_full and not has_spaces


def _has_only_decimal_commas(lines: list[str]) -> bool:
    """Whether the lines are like `a b 0,5`."""
    rows = [line.split() for line in lines]
    return all(len(cells) > 2 and all(map(is_number, cells[2:])) and "," not in cells[0] + cells[1] for cells in rows)
