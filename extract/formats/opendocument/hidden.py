"""What an OpenDocument file holds that its reader is not shown."""

from __future__ import annotations

from extract.formats.damage import parsing
from extract.formats.links import local_path, paths_in
from extract.formats.office_properties import hidden_slide
from extract.formats.opendocument.body import CONTAINERS, Body, repeats
from extract.formats.opendocument.document import CONTENT
from extract.formats.opendocument.text import walk
from extract.formats.spreadsheet.concealed import Concealed
from extract.formats.xml import LOCAL, attribute
from extract.model.keyword import Keyword

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from xml.etree.ElementTree import Element

    from extract.formats.opendocument.document import Document

# Sections and slides are read whole here, so that their text can be quoted.
_CONTAINERS = CONTAINERS - {"page", "section"}
_VERSIONS = "VersionList.xml"
_SIGNED = ("annotation", "change-info")
_DESCRIPTIONS = ("desc", "title", "file-name", "config-item")


def hidden_readers(document: Document) -> list[Iterator[Keyword]]:
    """Return one reader for each source, so that damage to one part spares the others."""
    return [_Content(document).keywords(), _template(document), _other_parts(document)]


def _template(document: Document) -> Iterator[Keyword]:
    for node in document.meta():
        yield Keyword("local path", local_path(attribute(node, "href")))


def _other_parts(document: Document) -> Iterator[Keyword]:
    if not document.parts:
        return
    versions = [name for name in document.parts.names() if name.startswith("Versions/")]
    yield Keyword("earlier revisions", len({name.split("/")[1] for name in versions}) or None)
    for part in (_VERSIONS, "settings.xml"):
        elements = document.elements(part, ())
        next(elements, None)
        for element in elements:
            for each in element.iter():
                yield from _paths(each)
                if LOCAL[each.tag] == "version-entry":
                    yield from _authors(each)
                    yield Keyword("reviewer comment", attribute(each, "comment"))


def _paths(element: Element) -> Iterator[Keyword]:
    if target := attribute(element, "href"):
        yield Keyword("local path", local_path(target))
    text = element.text if LOCAL[element.tag] in _DESCRIPTIONS else None
    for source in (text, attribute(element, "name"), attribute(element, "formula")):
        yield from (Keyword("local path", path) for path in paths_in(source or ""))


def _authors(element: Element) -> Iterator[Keyword]:
    names = [child.text for child in element if LOCAL[child.tag] == "creator"]
    # OpenOffice.org 1 has attributes instead.
    names += [attribute(element, name) for name in ("author", "chg-author", "creator")]
    return (Keyword("reviewer", name) for name in names)


class _Content:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._body = Body()
        self._sheet = Concealed("", False)
        self._columns = self._slides = 0

    def keywords(self) -> Iterator[Keyword]:
        with parsing(CONTENT):
            for name, element in walk(self._document, self._body, _CONTAINERS):
                if self._document.is_spreadsheet:
                    yield from self._of_sheet(name, element)
                if name in _CONTAINERS:
                    continue
                for each in element.iter():
                    yield from _paths(each)
                    yield from self._of_element(LOCAL[each.tag], each)
        yield from self._sheet.keywords()

    def _of_sheet(self, name: str, element: Element) -> Iterator[Keyword]:
        hidden = attribute(element, "visibility") in ("collapse", "filter")
        if name == "table":
            yield from self._sheet.keywords()
            hidden = self._body.styles.traits(element).get("hidden", False)
            self._sheet, self._columns = Concealed(attribute(element, "name"), hidden), 0
            yield from (Keyword("local path", p) for p in paths_in(attribute(element, "name")))
        elif name == "table-column":
            count = repeats(element, "number-columns-repeated")
            if hidden:
                self._sheet.hide_columns(self._columns, count)
            self._columns += count
        elif name == "table-row":
            for column, count, paragraphs in self._body.cells(element):
                self._sheet.note(" ".join(paragraphs), column, hidden, count)

    def _of_element(self, name: str, element: Element) -> Iterator[Keyword]:
        if name in _SIGNED:
            yield from _authors(element)
            yield Keyword("reviewer comment", self._text(element))
        elif name in ("deletion", "change-track-table-cell"):
            rest = (child for child in element if LOCAL[child.tag] != "change-info")
            text = "\n".join(map(self._text, rest)).strip()
            yield Keyword("deleted text", text or attribute(element, "value"))
        elif name == "hidden-text":
            yield Keyword("hidden content", attribute(element, "string-value"))
        elif name == "page":
            self._slides += 1
            if self._body.styles.traits(element).get("hidden"):
                yield hidden_slide(self._slides, self._body.paragraphs(element))
        elif name in ("p", "h", "span") and self._is_hidden_text(element):
            yield Keyword("hidden content", self._body.line(element))
        elif name == "section" and attribute(element, "display") in ("none", "condition"):
            yield Keyword("hidden content", self._text(element))

    def _is_hidden_text(self, element: Element) -> bool:
        return self._body.styles.traits(element).get("hidden", False) or any(
            LOCAL[child.tag] == "hidden-paragraph" and attribute(child, "is-hidden") == "true"
            for child in element
        )

    def _text(self, element: Element) -> str:
        return "\n".join(self._body.paragraphs(element))
