"""XML documents that are small enough to hold as a tree."""

from __future__ import annotations

from xml.etree import ElementTree

from extract.formats.damage import parsing


def parse_xml(source: bytes, what: str) -> ElementTree.Element:
    """Parse `what`. Expat fetches no external entity, and refuses entities that explode."""
    with parsing(what, (), ElementTree.ParseError, LookupError):
        return ElementTree.fromstring(source)


def local_name(tag: str) -> str:
    """Return a tag or attribute name without its namespace."""
    return tag.rpartition("}")[2]
