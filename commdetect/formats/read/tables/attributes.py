"""The `{'weight': 2.5}` cells that networkx writes after an edge's ends."""

import re
from functools import partial

from commdetect.formats.cells import Cells, holds_numbers
from commdetect.formats.read.listing import Columns, column_number
from commdetect.formats.read.settings import Settings
from commdetect.formats.read.tables.layout import Layout

_KEY = re.compile(r"(?:\{|, )'([^']+)': ")


def has_attributes(layout: Layout) -> bool:
    cells = layout.body.names(2)
    return bool(cells) and all(cell == "{}" or (cell.startswith("{'") and cell.endswith("}")) for cell in cells)


def attribute_columns(dictionaries: Cells, layout: Layout, settings: Settings) -> Columns:
    sampled = [row[2] for row in layout.body.rows if len(row) > 2]
    asked = [str(column) for column in settings.value_columns if not column_number(column)]
    keys = _KEY.findall(dictionaries.joined() if settings.keeps_edge_columns else "\0".join(sampled))
    keys += [key for key in asked if key not in keys and f"'{key}': " in dictionaries.joined()]
    numeric = [key for key in dict.fromkeys(keys) if holds_numbers(_values(sampled, key))]
    return Columns.of({key: partial(_column, dictionaries, key) for key in keys}, numeric)


def _column(dictionaries: Cells, key: str) -> Cells:
    distinct, places = dictionaries.interned()
    return Cells.of([*_values(distinct, key), ""])[places]


def _values(dictionaries: list[str], key: str) -> list[str]:
    """The value at `key` of each, as text. Whole strings and inner dictionaries are stepped over on the way."""
    other = r"""[^'"{}]++|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|\{[^{}]*+\}"""
    value = r"""(?:'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)"|([\[(][^\])]*+.|[^,)}]*+))"""
    value_of = re.compile(rf"\{{(?:{other})*?'{re.escape(key)}': (?:np\.\w+\()?{value}").match
    return [found[found.lastindex or 0] if found else "" for found in map(value_of, dictionaries)]
