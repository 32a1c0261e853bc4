"""PostScript's strings, and the DOCINFO pdfmark by which it hands properties on to a PDF."""

import re

from extract.formats.pdfinfo import info_keywords
from extract.formats.strings import decode_undeclared
from extract.limits import PDFMARK_BYTES
from extract.model.keyword import Keyword

# A string may hold balanced parentheses, which real ones do not nest any deeper than this.
STRING = rb"\(((?:[^()\\]|\\.|\((?:[^()\\]|\\.|\([^()]*\))*+\))*+)\)"
_ENTRY = rb"/([^\s/()<>\[\]]++)\s*+(?:" + STRING + rb"|<([0-9A-Fa-f\s]*+)>)"
_ESCAPES = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f"}
_ESCAPES |= {b"\n": b"", b"\r": b"", b"\r\n": b""}


def unescape(body: bytes) -> bytes:
    """Undo the backslash escapes of a string, given without its parentheses."""
    if b"\\" not in body:
        return body
    return re.sub(
        rb"(?s)\\(?:([0-7]{1,3})|(\r\n|.))",
        lambda m: bytes([int(m[1], 8) & 0xFF]) if m[1] else _ESCAPES.get(m[2], m[2]),
        body,
    )


def decode_string(raw: bytes) -> str:
    return raw.decode("utf-16", "replace") if raw[:2] == b"\xfe\xff" else decode_undeclared(raw)


def string_entries(source: bytes) -> dict[str, str]:
    """Return the `/Key (string)` pairs in a piece of PostScript."""
    entries = {}
    for key, literal, hexadecimal in re.findall(_ENTRY, source, re.DOTALL):
        digits = b"".join(hexadecimal.split()).decode()
        raw = bytes.fromhex(digits + "0" * (len(digits) % 2)) if digits else unescape(literal)
        entries[key.decode("latin-1")] = decode_string(raw)
    return entries


def docinfo_keywords(source: bytes) -> list[Keyword]:
    """Return the properties that the DOCINFO marks in a piece of PostScript set."""
    entries: dict[str, str] = {}
    for before in source.split(b"/DOCINFO")[:-1]:
        before = before[-PDFMARK_BYTES:]
        # The mark begins at the last bracket that is not inside a string.
        tokens = re.finditer(rb"\[(?=\s*/)|\bmark\b|" + STRING, before, re.DOTALL)
        starts = [token.end() for token in tokens if token[1] is None]
        entries |= string_entries(before[starts[-1] :]) if starts else {}
    return info_keywords(entries)
