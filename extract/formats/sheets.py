"""The text and the preview of an Excel workbook of any age."""

from __future__ import annotations

from extract.formats.spreadsheet.layout import as_paragraphs, as_tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from extract.formats.spreadsheet.cells import Sheets
    from extract.model.content import Part
    from extract.model.mapped import Data


def sheet_text(data: Data) -> Iterator[str]:
    """Yield each sheet's name as hot text, then its rows."""
    return as_paragraphs(_sheets(data))


def sheet_preview(data: Data) -> Iterator[Part]:
    """Yield one HTML page, with the top left of each sheet as a table."""
    yield as_tables(_sheets(data))


def _sheets(data: Data) -> Sheets:
    from extract.formats.spreadsheet.xls import xls_sheets

    return xls_sheets(data)
