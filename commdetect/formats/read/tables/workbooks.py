"""Turn the sheet of an .xlsx workbook into tab-separated text, so that the same rules read it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from itertools import accumulate, islice
from typing import Any

from commdetect.core.errors import InputError, some_of
from commdetect.formats.names import COMMENT_MARKS, escaped
from commdetect.formats.read.source import Source, require_within_limit

CREATOR = "commdetect"
SHEET_ROWS = 1_048_576

_ROWS_TO_JUDGE = 50
_SHEET_NAMES = re.compile(r"edge|link|interaction|relation|communit|partition", re.IGNORECASE)
_UNCALCULATED = re.compile(rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f\b[^>]*>[^<]*</f>(<v ?/>|<v></v>)?</c>')
_CHARACTER_CODE = re.compile(r"_x(?!0000)([0-9A-Fa-f]{4})_")


def sheet_as_text(source: Source) -> Source:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            require_within_limit(sum(member.file_size for member in archive.infolist()), source.name)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no cells
            book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True, keep_links=False)
            # Stray spaces around typed names mean nothing, but in our own files they belong to the name.
            blanks = "" if book.properties.creator == CREATOR else " \t\u00a0"
            sheet = _chosen_sheet(book, source)
            _refuse_uncalculated(sheet, source)
            rows = [[_text(cell).strip(blanks) for cell in row] for row in islice(sheet.values, SHEET_ROWS)]
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes its parsers raise
        raise source.error(f"is not a sound .xlsx workbook ({error}); unpack it, or save it as .xlsx or CSV") from error
    lines = [f"{line}\n".encode(errors="backslashreplace") for line in _lines(rows)]
    return Source(source.name, b"".join(lines), source.notes, [0, *accumulate(map(len, lines))])


def _chosen_sheet(book: Any, source: Source) -> Any:
    """Among the sheets that hold a table, the first that is named for edges, or else the first."""
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs declare them wrongly
    tables = [sheet for sheet in book.worksheets if any(map(_has_two_cells, islice(sheet.values, _ROWS_TO_JUDGE)))]
    chosen = next(filter(lambda sheet: _SHEET_NAMES.search(sheet.title), tables), (tables or book.worksheets)[0])
    if others := [sheet.title for sheet in tables if sheet is not chosen]:
        source.warn(f"read the sheet {chosen.title!r} and not {some_of(others)}; to read another, save it by itself")
    return chosen


def _refuse_uncalculated(sheet: Any, source: Source) -> None:
    """Programs write formulas without their results, and such a cell would pass for an empty one."""
    with sheet._get_source() as xml:
        if found := _UNCALCULATED.search(xml.read()):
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


def _lines(rows: list[list[str]]) -> Iterable[str]:
    """A marked first cell can start a comment or header only above the table, or when it is alone in its row."""
    in_table = False
    for row in rows:
        cells = [escaped(cell, "\t") for cell in row]
        is_lone = not any(row[1:])
        if row and row[0].startswith(COMMENT_MARKS) and (is_lone or not in_table):
            cells[0] = re.sub(r"[\t\r\n]", " ", row[0])
        elif not is_lone:
            in_table = True
        yield "\t".join(cells)
