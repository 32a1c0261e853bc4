"""Turns body text into the HTML of a preview."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby

from extract import limits
from extract.model.content import Hot, Paragraph

_LONGEST_HEADING = 200


def text_fragment(paragraphs: Iterable[str]) -> str:
    """Return headings, paragraphs and, for runs of rows with tabs between their cells, tables."""
    pieces = []
    for is_table, run in groupby(_beginning(paragraphs), _is_row):
        if is_table:
            rows = ("<tr><td>" + escape(row).replace("\t", "<td>") for row in run)
            pieces += ["<table>", *rows, "</table>"]
        else:
            pieces += map(_block, run)
    return "\n".join(pieces)


def _beginning(paragraphs: Iterable[str]) -> Iterator[str]:
    room = limits.PREVIEW_CHARACTERS
    for paragraph in paragraphs:
        if len(paragraph) > room:
            yield paragraph[:room] + "…"
            yield "(The preview ends here; extract --text prints the rest.)"
            return
        if paragraph.strip():
            room -= len(paragraph)
            yield paragraph


def _is_row(paragraph: str) -> bool:
    return "\t" in paragraph.strip() and "\n" not in paragraph


def _block(paragraph: str) -> str:
    if isinstance(paragraph, Hot) and len(paragraph) <= _LONGEST_HEADING:
        return f"<h2>{escape(paragraph)}</h2>"
    pieces = []
    done = 0
    for run in paragraph.hot if isinstance(paragraph, Paragraph) else ():
        if (at := paragraph.find(run, done)) >= 0:
            pieces.append(f"{escape(paragraph[done:at])}<strong>{escape(run)}</strong>")
            done = at + len(run)
    return "<p>" + "".join(pieces) + escape(paragraph[done:]).replace("\n", "<br>") + "</p>"
