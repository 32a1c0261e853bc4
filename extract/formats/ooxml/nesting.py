"""Refuses markup so deep that a search inside each of its elements would take quadratic time."""

from xml.etree.ElementTree import Element

from extract.limits import NESTING
from extract.model.errors import ParseError


def check_nesting(element: Element, what: str) -> None:
    level = [element]
    for _ in range(NESTING):
        if not (level := [child for parent in level for child in parent]):
            return
    raise ParseError(f"{what} is nested more than {NESTING} levels deep")
