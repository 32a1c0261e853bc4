"""The core, application and custom properties of a package, and what its structure tells."""

from __future__ import annotations

from extract.formats.office_properties import revision_keywords, security_keywords
from extract.formats.ooxml.package import SHEET, VISIO, XPS, targets, unescape
from extract.formats.strings import custom_property, split_keywords
from extract.model.keyword import Keyword

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from extract.formats.ooxml.package import Package
    from extract.formats.xml import Node

_CORE = {
    "title": "title",
    "subject": "subject",
    "creator": "author name",
    "description": "description",
    "lastmodifiedby": "last saved by",
    "created": "creation date",
    "modified": "modification date",
    "lastprinted": "last printed",
    "version": "revision number",
    "category": "section",
    "contentstatus": "content status",
    "contenttype": "resource type",
    "language": "language",
    "identifier": "identifier",
}
_APPLICATION = {
    "Application": "created by software",
    "AppVersion": "software version",
    "Company": "company",
    "Manager": "manager",
    "Template": "template",
    "HyperlinkBase": "URL",
    "Pages": "page count",
    "Words": "word count",
    "Characters": "character count",
    "Lines": "line count",
    "Paragraphs": "paragraph count",
    "Slides": "slide count",
    "PresentationFormat": "format",
}
_COUNTS_IF_ANY = {"Notes": "note count", "HiddenSlides": "hidden slide count"}


def property_readers(package: Package) -> list[Iterator[Keyword]]:
    """Return one reader for each source, so that damage to one part spares the others."""
    return [
        _read(package, _core, "docProps/core.xml", "core-properties"),
        _structure(package),
        _read(package, _application, "docProps/app.xml", "extended-properties"),
        _read(package, _custom, "docProps/custom.xml", "custom-properties"),
        _thumbnail(package),
    ]


def _read(
    package: Package, keywords_of: Callable[[Node], Iterator[Keyword]], usual: str, kind: str
) -> Iterator[Keyword]:
    # Strict files spell the kinds without the hyphen.
    linked = targets(package.root_links, kind, kind.replace("-", ""))
    for part in (*linked, usual):
        if part in package.parts:
            for node in package.nodes(part).children:
                yield from keywords_of(node)
            return


def _core(node: Node) -> Iterator[Keyword]:
    name = node.name.lower()
    if name == "keywords":
        for listing in (node, *node.children):
            yield from split_keywords(unescape(listing.text))
    elif name == "revision":
        yield from revision_keywords(unescape(node.text))
    elif name in _CORE:
        yield Keyword(_CORE[name], unescape(node.text))


def _application(node: Node) -> Iterator[Keyword]:
    digits = node.text.strip()
    number = int(digits) if digits.isdecimal() and len(digits) < 10 else 0
    if node.name in _APPLICATION:
        yield Keyword(_APPLICATION[node.name], unescape(node.text))
    elif node.name in _COUNTS_IF_ANY:
        yield Keyword(_COUNTS_IF_ANY[node.name], number or None)
    elif node.name == "TotalTime":
        yield Keyword("total editing time", number * 60 or None)
    elif node.name == "DocSecurity":
        yield from security_keywords(number)


def _custom(node: Node) -> Iterator[Keyword]:
    for value in node.children:
        if not value.name.endswith("blob"):
            yield custom_property(unescape(node.attrib.get("name", "")), unescape(value.text))


def _thumbnail(package: Package) -> Iterator[Keyword]:
    for part in targets(package.root_links, "thumbnail")[:1]:
        yield Keyword("thumbnail", package.parts.read(part))


def _structure(package: Package) -> Iterator[Keyword]:
    for name in package.parts.names():
        folded = name.lower()
        if folded.endswith("vbaproject.bin") or "/macrosheets/" in folded:
            yield Keyword("has macros", True)
        elif is_embedded_object(folded):
            yield Keyword("embedded filename", name.rpartition("/")[2])
    if any(part in package.parts for part in package.parts_of_type(".vbaproject")):
        yield Keyword("has macros", True)
    if targets(package.root_links, "origin"):
        yield Keyword("security", "digitally signed")
    # Unlike the application's own count, this one is kept up to date by every writer.
    yield Keyword("slide count", len(package.parts_of_type("presentationml.slide+xml")) or None)
    if package.family == SHEET:
        from extract.formats.ooxml.workbook import Workbook

        yield from (Keyword("sheet name", sheet.name) for sheet in Workbook(package).sheets)
    elif package.family in (XPS, VISIO):
        from extract.formats.ooxml.pages import page_parts

        yield Keyword("page count", len(page_parts(package)) or None)


def is_embedded_object(folded_name: str) -> bool:
    return "/embeddings/" in folded_name and not folded_name.endswith(".rels")
