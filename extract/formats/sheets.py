"""The text and the preview of an Excel workbook from before 2007."""

from __future__ import annotations

from extract.formats.spreadsheet.layout import as_paragraphs, as_tables
from extract.formats.spreadsheet.xls import xls_sheets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from extract.model.content import Part
    from extract.model.mapped import Data


def sheet_text(data: Data) -> Iterator[str]:
    """Yield each sheet's name as hot text, then its rows."""
    return as_paragraphs(xls_sheets(data))


def sheet_preview(data: Data) -> Iterator[Part]:
    """Yield one HTML page, with the top left of each sheet as a table."""
    yield as_tables(xls_sheets(data))
