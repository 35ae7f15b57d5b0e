"""Write tables as an .xlsx workbook in which names stay text and integers stay exact."""

import io
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, BinaryIO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from commdetect.core.errors import InputError
from commdetect.core.table import Table, row_count, select_rows, values_of
from commdetect.formats.read.workbooks import CREATOR, SHEET_ROWS
from commdetect.formats.write.files import scratch_folder

_LONGEST_TEXT = 32_767
_EXACT_INTEGERS = 10**15
_WIDEST_COLUMN = 60
_DECIMALS = "[>=0.001]0.000;[>0]0.00E+00;General"  # only for show: a cell keeps all its digits
_ROWS_A_BLOCK = 10_000


def write_workbook(sheets: Mapping[str, Table], stream: BinaryIO) -> None:
    if (rows := max(map(row_count, sheets.values()))) >= SHEET_ROWS:
        raise InputError(f"a sheet holds {SHEET_ROWS - 1:,} rows and the result has {rows:,}; write it as .csv")
    with _workbook(stream) as book:
        book.set_properties({"author": CREATOR})
        for name, table in sheets.items():
            _write_sheet(book, name, table)


def _write_sheet(book: Any, name: str, table: Table) -> None:
    sheet, rows = book.add_worksheet(name), row_count(table)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, rows, len(table) - 1)
    # The text format keeps a name text even after someone edits its cell.
    as_text, heading = book.add_format({"num_format": "@"}), book.add_format({"bold": True, "bottom": 1})
    decimals = book.add_format({"num_format": _DECIMALS})
    for column, (title, cells) in enumerate(select_rows(table, slice(_ROWS_A_BLOCK)).items()):
        values = values_of(cells)
        longest = max((len(cell) for cell in values.tolist() if isinstance(cell, str)), default=0)
        width = min(max(len(title) + 4, longest + 2, 12), _WIDEST_COLUMN)
        sheet.set_column(column, column, width, decimals if values.dtype.kind == "f" else None)
        _write_cell(sheet, 0, column, title, heading)
    for top in range(0, rows, _ROWS_A_BLOCK):
        block = select_rows(table, slice(top, top + _ROWS_A_BLOCK)).values()
        for row, line in enumerate(zip(*(values_of(column).tolist() for column in block), strict=True), top + 1):
            for column, cell in enumerate(line):
                _write_cell(sheet, row, column, cell, as_text)


@contextmanager
def _workbook(stream: BinaryIO) -> Iterator[Any]:
    """Rows pass through temporary files, so that memory holds only the packed archive."""
    archive = _Archive()
    with scratch_folder() as scratch:
        book = xlsxwriter.Workbook(archive, {"constant_memory": True, "tmpdir": str(scratch)})
        try:
            yield book
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
    stream.write(archive.getbuffer())


class _Archive(io.BytesIO):
    def close(self) -> None:
        """A failed workbook leaves its zip file open, which still writes here whenever it is collected."""


def _write_cell(sheet: Any, row: int, column: int, cell: object, text_format: Any) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif (isinstance(cell, int) and abs(cell) < _EXACT_INTEGERS) or (isinstance(cell, float) and math.isfinite(cell)):
        sheet.write_number(row, column, cell)
    elif cell is not None and cell == cell:
        text = str(cell)
        if len(text) > _LONGEST_TEXT:
            raise InputError(
                f"the text {text[:20]!r}... is too long for a spreadsheet's cell; write the result as .csv"
            )
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], text_format)
        else:
            sheet.write_string(row, column, text, text_format)
