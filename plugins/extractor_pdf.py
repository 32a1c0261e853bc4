"""PDF documents: properties, text, attachments, comments and pictures of the pages."""

from __future__ import annotations

from extract import Child, Data, Keyword, ParseError, Part, UnsupportedInput, mimetype_of
from extract.formats.pdf.header import find_header
from extract.formats.streams import once_per_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import TypeVar

    Item = TypeVar("Item")

CLAIMS = {
    "version": 1,
    "signatures": [(0, b"%PDF-")],
    "markers": [b"%PDF-"],
    "previews": ["text/html"],
}


@once_per_file
def _earlier(data: Data) -> set[str]:
    """Return what has been read of this file so far, and so may have reported its damage."""
    return set()


def _version(data: Data, prev: list[Keyword]) -> str:
    header = find_header(data)
    if header is None or (header[0] and mimetype_of(prev)):
        raise UnsupportedInput
    return header[1]


def identify(filename: str, data: Data, prev: list[Keyword]) -> list[Keyword]:
    if b"%%EOF" not in data[-1024:]:  # PDFium would give part of the text, and not say so
        return extract(filename, data, prev)
    _version(data, prev)
    return prev + [Keyword("mimetype", "application/pdf")]


def extract(filename: str, data: Data, prev: list[Keyword]) -> list[Keyword]:
    version = _version(data, prev)
    _earlier(data).add("properties")
    from extract.formats.pdf.properties import read_properties

    return prev + read_properties(data, version)


def text(filename: str, data: Data) -> Iterator[str]:
    from extract.formats.pdf.text import pdf_paragraphs

    return _results(pdf_paragraphs, data)


def children(filename: str, data: Data) -> Iterator[Child]:
    from extract.formats.pdf.attachments import attached_files

    return _results(attached_files, data)


def hidden(filename: str, data: Data) -> Iterator[Keyword]:
    from extract.formats.pdf.hidden import hidden_keywords

    return _results(hidden_keywords, data)


def preview(filename: str, data: Data, mimetype: str) -> Iterator[Part]:
    from extract.formats.pdf.preview import page_pictures

    return _results(page_pictures, data)


def _results(read: Callable[[Data], Iterable[Item]], data: Data) -> Iterator[Item]:
    """Put a failure down to its cause, so that one fault is one error whatever was asked for."""
    try:
        yield from read(data)
    except ParseError as error:
        if not _earlier(data):
            raise
        from extract.formats.pdf.properties import structural_damage

        raise ParseError(structural_damage(data) or str(error), error.keywords) from error
