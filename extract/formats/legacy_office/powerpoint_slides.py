"""The slides, notes and masters of a presentation, and the text of their shapes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from extract import limits
from extract.formats.legacy_office.powerpoint import Presentation
from extract.formats.legacy_office.powerpoint_text import TEXT_HEADER, is_title, shape_paragraphs
from extract.formats.legacy_office.records import Record
from extract.formats.table_rows import join_paragraphs
from extract.model.errors import ParseError

SLIDES, MASTERS, NOTES = range(3)
_SLIDE_LIST, _SLIDE_ENTRY, _STRING = 0x0FF0, 0x03F3, 0x0FBA
_DRAWING, _GROUP, _SHAPE, _TEXT_BOX, _ANCHOR = (0x040C, 0xF002), 0xF003, 0xF004, 0xF00D, 0xF00F
_PLACEHOLDER, _MORE_OPTIONS, _TABLE_OPTION = (0xF011, 0x0BC3), 0xF122, 0x039F
_OUTLINE_REFERENCE = 0x0F9E


def string(container: Record, instance: int = 0) -> str:
    """Return the container's string of that number."""
    for part in container.all(_STRING):
        if part.instance == instance:
            return part.content().decode("utf-16-le", "replace")
    return ""


class Page:
    """A slide, a notes page or a master, with the texts that the outline holds for it."""

    def __init__(self, presentation: Presentation, entry: Record) -> None:
        self._presentation = presentation
        self._identity, self.number = entry.unpack("<I8xI")
        self.outline: list[list[Record]] = []

    def load(self) -> Record:
        return self._presentation.record(self._identity).loaded()

    def paragraphs(self, record: Record, placeholders: bool = True) -> Iterator[str]:
        """Yield the text of the loaded page, titles first."""
        unused = dict(enumerate(self.outline))
        texts = [
            text
            for drawing in record.all(*_DRAWING)
            for text in _group_texts(drawing, unused, placeholders)
        ]
        texts += map(_text_of, unused.values()) if placeholders else ()
        for _, paragraphs in sorted(texts, key=lambda text: not text[0]):
            yield from paragraphs


def pages(presentation: Presentation, document: Record, kind: int) -> dict[int, Page]:
    """Return the pages of one kind in order, by the numbers that other pages know them by."""
    found: dict[int, Page] = {}
    page = None
    for listing in document.all(_SLIDE_LIST):
        for part in listing.loaded().parts() if listing.instance == kind else ():
            if part.kind == _SLIDE_ENTRY:
                page = Page(presentation, part)
                # A slide whose number is taken already is a slide all the same.
                found[-len(found) if page.number in found else page.number] = page
            elif page and part.kind == TEXT_HEADER:
                page.outline.append([part])
            elif page and page.outline:
                page.outline[-1].append(part)
    return found


def _group_texts(
    group: Record, outline: dict[int, list[Record]], placeholders: bool, depth: int = 0
) -> Iterator[tuple[bool, list[str]]]:
    if depth > limits.NESTING:
        raise ParseError(f"shapes are grouped more than {limits.NESTING} levels deep")
    if depth > 1 and _is_table(group):
        yield False, list(_table_rows(group))
        return
    for part in group.parts():
        if part.kind == _GROUP:
            yield from _group_texts(part, outline, placeholders, depth + 1)
        elif part.kind == _SHAPE and (box := part.first(_TEXT_BOX)):
            if not placeholders and part.first(*_PLACEHOLDER):
                continue
            reference = box.first(_OUTLINE_REFERENCE)
            parts = outline.pop(reference.unpack("<I")[0], []) if reference else list(box.parts())
            yield _text_of(parts)


def _is_table(group: Record) -> bool:
    own_shape = group.first(_SHAPE)
    options = own_shape.first(_MORE_OPTIONS) if own_shape else None
    return bool(options and _TABLE_OPTION in options.unpack("<" + "H4x" * options.instance))


def _table_rows(table: Record) -> Iterator[str]:
    cells = []
    for shape in table.all(_SHAPE):
        if (box := shape.first(_TEXT_BOX)) and (anchor := shape.first(_ANCHOR)):
            left, top = anchor.unpack("<ii")
            cells.append((top, left, shape_paragraphs(list(box.parts()))))
    for _, row in groupby(sorted(cells), key=lambda cell: cell[0]):
        yield join_paragraphs([paragraphs for _, _, paragraphs in row])


def _text_of(parts: list[Record]) -> tuple[bool, list[str]]:
    return is_title(parts), shape_paragraphs(parts)
