"""Numbers as people write them: with either decimal mark, with thousands marks, or as MITAB's scores."""

import math
import re
from unicodedata import normalize

import numpy as np

from commdetect.core.arrays import Array
from commdetect.core.choices import DecimalMark
from commdetect.formats.cells import Cells

_GROUP_MARKS = "' \u2019\u00a0\u202f\u2009"
_MARKS = {DecimalMark.POINT: (".", ","), DecimalMark.COMMA: (",", ".")}
_FORMS = {
    mark: rf"[-+]?(?:[1-9][0-9]{{0,2}}(?:[{group}{_GROUP_MARKS}][0-9]{{3}})+|[0-9]*)(?:[{decimal}][0-9]*)?"
    r"(?:[eE][-+]?[0-9]+)?"
    for mark, (decimal, group) in _MARKS.items()
}
_EITHER_WAY = "[-+]?[1-9][0-9]{0,2}[%s][0-9]{3}"
_SCORE = re.compile(r"(?:.*\|)?intact-miscore:([^|(]+).*|[\w -]*score:([^|(]+)(?:\([^|]*\))?")


class Undecided(Exception):
    """The cell in `row` has two readings, and the others do not tell which is meant."""

    def __init__(self, row: int) -> None:
        self.row = row


def numbers_in(cells: Cells, mark: DecimalMark | None, points_may_group: bool, may_have_commas: bool) -> Array:
    """Each cell's number, or NaN. Without a `mark`, the cells that have only one reading settle the others."""
    values = cells.numbers()
    if len(unusual := np.flatnonzero(np.isnan(values) & (cells.lengths > 0))):
        texts, places = cells[unusual].interned()
        values[unusual] = np.array([_spelled_out(text, mark) for text in texts])[places]
    joined = f"\0{cells.joined()}\0" if mark or points_may_group or may_have_commas else ""
    if mark is None and ("," in joined or points_may_group):
        mark = _evident_mark(joined, points_may_group)
    if mark is not None and (group := _MARKS[mark][1]) in joined:
        texts, places = cells.interned()
        respelled = np.array([*(group in text for text in texts), False])[places]
        numbers = [_spelled_out(text, mark) if group in text else math.nan for text in texts]
        values[respelled] = np.array(numbers)[places[respelled]]
    return values


def _evident_mark(joined: str, points_may_group: bool) -> DecimalMark | None:
    """The decimal mark, if some cell needs it to be known."""
    if not (doubtful := re.search(rf"\0{_EITHER_WAY % '.,'}\0", joined)):
        return None
    shown = [mark for mark in DecimalMark if _shows(mark, joined)]
    if len(shown) == 1:
        return shown[0]
    has_commas = re.search(rf"\0{_EITHER_WAY % ','}\0", joined)
    if shown or has_commas or (points_may_group and re.search(r"\0[-+]?[0-9]+\0", joined)):
        raise Undecided(joined.count("\0", 0, (has_commas or doubtful).start()))
    return None


def _shows(mark: DecimalMark, joined: str) -> bool:
    """Whether some cell can be read only with this decimal mark."""
    (other,) = set(DecimalMark) - {mark}
    return re.search(rf"\0(?={_FORMS[mark]}\0)(?!{_FORMS[other]}\0)[^\0]*[0-9]", joined) is not None


def _spelled_out(text: str, mark: DecimalMark | None) -> float:
    text = normalize("NFKC", text).strip().replace("\N{MINUS SIGN}", "-")
    if score := _SCORE.fullmatch(text):
        text = score[1] or score[2]
    for each in [mark] if mark else DecimalMark:
        if re.fullmatch(_FORMS[each], text) and re.match("[^eE]*[0-9]", text):
            decimal, group = _MARKS[each]
            return float(re.sub(f"[{group}{_GROUP_MARKS}]", "", text).replace(decimal, "."))
    return math.nan
