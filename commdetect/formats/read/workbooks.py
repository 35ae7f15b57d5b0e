"""Turn the sheet of an .xlsx workbook into tab-separated text, so that the same rules read it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from itertools import accumulate, islice
from typing import Any

from commdetect.core.errors import InputError, some_of
from commdetect.formats.cells import SPREADSHEET_ERRORS
from commdetect.formats.names import COMMENT_MARKS, escaped
from commdetect.formats.read.settings import Contents
from commdetect.formats.read.source import Source
from commdetect.formats.read.tables.titles import find_endpoint_titles

CREATOR = "commdetect"
SHEET_ROWS = 1_048_576

_ROWS_TO_JUDGE, _HEADER_ROWS = 50, 5
_SHEET_NAMES = {
    "edges": re.compile(r"edge|link|interaction|relation|\bties\b", re.IGNORECASE),
    "communities": re.compile(r"communit|partition|cluster", re.IGNORECASE),
    "nodes": re.compile(r"node|vert|attribute", re.IGNORECASE),
}
_UNCALCULATED = rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f\b[^>]*>[^<]*</f>(<v ?/>|<v>%s</v>)?</c>'
_CHARACTER_CODE = re.compile(r"_x(?!0000)([0-9A-Fa-f]{4})_")


def sheet_as_text(source: Source, asked: str | None, holds: Contents) -> Source:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no cells
            book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True, keep_links=False)
            # Stray spaces around typed names mean nothing, but in our own files they belong to the name.
            is_ours = book.properties.creator == CREATOR
            blanks = "" if is_ours else " \t\u00a0"
            sheet = _chosen_sheet(book, source, asked, holds)
            _refuse_uncalculated(sheet, source)
            rows = [[_text(cell).strip(blanks) for cell in row] for row in islice(sheet.values, SHEET_ROWS)]
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes its parsers raise
        raise source.error(f"is not a sound .xlsx workbook ({error}); unpack it, or save it as .xlsx or CSV") from error
    lines = [f"{line}\n".encode(errors="backslashreplace") for line in _lines(rows, is_ours)]
    return Source(source.name, b"".join(lines), source.notes, [0, *accumulate(map(len, lines))])


def _chosen_sheet(book: Any, source: Source, asked: str | None, holds: Contents) -> Any:
    """Among the sheets that hold a table, the only one that its name or its titles mark out."""
    tables = {}
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs declare them wrongly
        rows = [list(map(_text, row)) for row in islice(sheet.values, _ROWS_TO_JUDGE) if _has_two_cells(row)]
        if rows or sheet.title == asked:
            tables[sheet.title] = rows[:_HEADER_ROWS]
    if not tables and asked is None:
        return book.worksheets[0]
    fits = {
        "edges": find_endpoint_titles,
        "communities": lambda cells: {"node", "community"} <= set(cells),
        "nodes": lambda cells: not find_endpoint_titles(cells),
    }[holds]
    titled = [title for title, rows in tables.items() if any(map(fits, rows[: 1 if holds == "nodes" else None]))]
    named = list(filter(_SHEET_NAMES[holds].search, titled or tables))
    if holds != "edges" and len(tables) > 1 and len(named or titled) != 1:
        raise source.error(f"has the sheets {some_of(list(tables), 20)}; save the one with the {holds} by itself")
    return book[list(tables)[source.chosen_part("sheet", list(tables), asked, named or titled)]]


def _refuse_uncalculated(sheet: Any, source: Source) -> None:
    """Programs write formulas without their results, or with 0 and a request to calculate them on opening."""
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive, sheet._get_source() as xml:
        is_pending = "xl/workbook.xml" in archive.namelist() and b'fullCalcOnLoad="1"' in archive.read(
            "xl/workbook.xml"
        )
        if found := re.search(_UNCALCULATED % (b"0?" * is_pending), xml.read()):
            raise InputError(
                f"cell {found[1].decode()}{found[2].decode()} holds a formula that was never calculated; "
                "open the workbook in a spreadsheet and save it, or store the cell as text",
                source.name,
                int(found[2]),
            )


def _has_two_cells(row: Iterable[object]) -> bool:
    return sum(cell is not None for cell in row) > 1


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return _CHARACTER_CODE.sub(lambda code: chr(int(code[1], 16)), cell)
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell).removesuffix(" 00:00:00")


def _lines(rows: list[list[str]], is_ours: bool) -> Iterable[str]:
    """A marked first cell can start a comment or header only above the table, or when it is alone in its row."""
    in_table = False
    for row in rows:
        cells = [cell if cell in SPREADSHEET_ERRORS and not is_ours else escaped(cell, "\t") for cell in row]
        is_lone = not any(row[1:])
        if row and row[0].startswith(COMMENT_MARKS) and (is_lone or not in_table):
            cells[0] = re.sub(r"[\t\r\n]", " ", row[0])
        elif not is_lone:
            in_table = True
        yield "\t".join(cells)
