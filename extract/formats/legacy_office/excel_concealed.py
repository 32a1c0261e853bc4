"""The cells in a workbook's hidden sheets, rows and columns."""

from __future__ import annotations

import struct
from collections.abc import Iterator

from extract.formats.legacy_office.excel import BOF, Workbook
from extract.formats.spreadsheet.cells import spell
from extract.formats.spreadsheet.concealed import Concealed
from extract.formats.spreadsheet.xls import xls_grids
from extract.model.keyword import Keyword
from extract.model.progress import report_progress

_COLUMNS, _ROW = 0x7D, 0x208
_HIDDEN_COLUMNS, _HIDDEN_ROW = 0x01, 0x20


def concealed_cells(book: Workbook) -> Iterator[Keyword]:
    sheets = _sheets_that_hide(book)
    for name, grid, first_column in xls_grids(book.data) if sheets else ():
        if name in sheets:
            sheet, hidden_rows = sheets[name]
            for row, values in enumerate(grid):
                for column, value in enumerate(values, first_column):
                    if value != "":
                        sheet.note(spell(value), column, row in hidden_rows)
        report_progress()
    for sheet, _ in sheets.values():
        yield from sheet.keywords()


def _sheets_that_hide(book: Workbook) -> dict[str, tuple[Concealed, set[int]]]:
    """Return, by name, each sheet that is hidden in whole or in part, and its hidden rows."""
    found: dict[str, tuple[Concealed, set[int]]]
    found = {s.name: (Concealed(s.name, True), set()) for s in book.sheets if s.hidden}
    names = {sheet.start: sheet.name for sheet in book.sheets}
    name = None

    def entry(name: str) -> tuple[Concealed, set[int]]:
        return found.get(name) or found.setdefault(name, (Concealed(name, False), set()))

    for offset, kind, content in book.records({BOF, _ROW, _COLUMNS}):
        if kind == BOF:
            name = names.get(offset)
            report_progress()
        elif name and kind == _ROW and len(content) > 12 and content[12] & _HIDDEN_ROW:
            entry(name)[1].add(int.from_bytes(content[:2], "little"))
        elif name and kind == _COLUMNS and len(content) > 8 and content[8] & _HIDDEN_COLUMNS:
            first, last = struct.unpack_from("<HH", content)
            entry(name)[0].hide_columns(first, last - first + 1)
    return found
