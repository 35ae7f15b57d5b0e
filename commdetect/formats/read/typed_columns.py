"""A file's columns of text as attributes, with the type that it declares or else the one that all their cells fit."""

import re

import numpy as np

from commdetect.formats.cells import Cells, is_missing
from commdetect.formats.names import unguarded
from commdetect.formats.read.listing import Columns, column_label
from commdetect.formats.read.numerals import Undecided, numbers_in
from commdetect.formats.read.settings import Settings
from commdetect.graph.attributes import Attribute, Attributes, whole_kind

_TRUTH = {"true": "true", "false": "false"}
_DECLARED_TRUTH = _TRUTH | {"1": "true", "0": "false"}
_PLAIN_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_CODE = re.compile(
    r"-?0[0-9]|.*:|[0-9]{20}"
)  # a postcode, a score with its name or a long id, which a number would spoil


def attributes_in(columns: Columns, settings: Settings, skipped: int | None = None) -> Attributes:
    """A column without a title goes by its number, and one without any value is left out."""
    found: Attributes = {}
    for column, read in columns.cells.items():
        title = column_label(columns.titles, column)
        if column != skipped and isinstance(cells := read(), Cells) and cells.lengths.any():
            texts, places = cells.interned()
            kind, spelled = _typed(texts, columns.types.get(title), settings, columns.points_may_group)
            found[f"{title}_{column + 1}" if title in found else title] = Attribute(
                kind, np.array([*spelled, ""], object)[places]
            )
    return found


def _typed(texts: list[str], declared: str | None, settings: Settings, points_may_group: bool) -> tuple[str, list[str]]:
    """The type of some distinct texts, and each one's spelling in it."""
    if declared == "string":
        return declared, texts
    bare = ["" if is_missing(text) and "inf" not in text.lower() else text for text in map(str.strip, texts)]
    truth = _DECLARED_TRUTH if declared == "boolean" else _TRUTH
    if any(bare) and all(not text or text.lower() in truth for text in bare):
        return "boolean", [truth.get(text.lower(), "") for text in bare]
    if any(bare) and (declared or not any(map(_CODE.match, bare))):
        if declared not in ("float", "double") and (whole := whole_kind(bare)):
            return "long" if declared == "long" else whole, bare
        if (spelled := _as_decimals(bare, settings, points_may_group)) is not None:
            return "float" if declared == "float" else "double", spelled
    return "string", texts if declared else list(map(unguarded, texts))


def _as_decimals(texts: list[str], settings: Settings, points_may_group: bool) -> list[str] | None:
    """Each text with a decimal point and no other mark; None unless all are numbers for certain."""
    try:
        numbers = numbers_in(Cells.of(texts), settings.decimal, points_may_group, may_have_commas=True).tolist()
    except Undecided:
        return None
    spelled = []
    for text, number in zip(texts, numbers, strict=True):
        if text.lower().lstrip("+-") in ("inf", "infinity"):
            text = "-Infinity" if text[0] == "-" else "Infinity"
        elif text and number != number:
            return None
        elif text and not (_PLAIN_NUMBER.fullmatch(text) and float(text) == number):
            text = repr(number)
        spelled.append(text)
    return spelled
