"""Opens a PDF with PDFium, which lays out and draws its pages."""

from __future__ import annotations

import io
import os
import threading

import pypdfium2  # type: ignore[import-untyped]
from pypdfium2 import raw

from extract.formats.pdf.header import NEEDS_PASSWORD, find_header
from extract.formats.streams import once_per_file
from extract.model.errors import ParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from extract.model.mapped import Data

# No two threads may be inside PDFium at once, even with different documents.
LOCK = threading.RLock()


class _FromHeader(io.RawIOBase):
    """The file without the junk before its header, of which PDFium passes over only 1 kB."""

    def __init__(self, data: Data, start: int) -> None:
        self._data = data
        self._start = self._position = start

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (self._start, self._position, len(self._data))[whence]
        return self._position - self._start

    def readinto(self, buffer: Any) -> int:
        piece = self._data[self._position : self._position + len(buffer)]
        memoryview(buffer).cast("B")[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)


class Pages:
    """An open document. Hold LOCK while using `document`."""

    def __init__(self, data: Data) -> None:
        start = (find_header(data) or (0, ""))[0]
        with LOCK:
            try:
                self.document = pypdfium2.PdfDocument(_FromHeader(data, start))
            except pypdfium2.PdfiumError as error:
                if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                    raise ParseError(NEEDS_PASSWORD) from None
                raise ParseError("the document is too damaged for its pages to be read") from error
            self.count = len(self.document)

    def close(self) -> None:
        with LOCK:
            self.document.close()


@once_per_file
def open_pages(data: Data) -> Pages:
    return Pages(data)
