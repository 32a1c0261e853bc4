"""What the tables in an RTF header say about how to read the text."""

from __future__ import annotations

import re

from extract.formats.codepages import codec_of

# The values of \fcharset. 1 means the document's own code page, and 2 a font of symbols.
_CODE_PAGES = {0: 1252, 77: 10000, 78: 932, 79: 949, 80: 936, 81: 950, 84: 10004, 85: 10006}
_CODE_PAGES |= {86: 10081, 88: 10029, 89: 10007, 128: 932, 129: 949, 130: 1361, 134: 936}
_CODE_PAGES |= {136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256, 179: 1256}
_CODE_PAGES |= {180: 1256, 181: 1255, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437}
_CODE_PAGES |= {255: 850}
_PLATFORM_PAGES = {b"mac": 10000, b"pc": 437, b"pca": 850}
_DECLARATION_BYTES = 1024

# Two kinds of font whose bytes belong to no code page.
SYMBOL_FONT = "symbol"
PICTURE_FONT = "pictures"
SYMBOLIC = (SYMBOL_FONT, PICTURE_FONT)
_SYMBOLS = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz\xa3\xa5\xac\xae\xb3\xb4\xb7\xb8\xb9\xbb",
    "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ≤∞←→≥×•÷≠≈",
)


def decode(raw: bytes, codec: str) -> str:
    """Decode text in a font's codec."""
    if codec == SYMBOL_FONT:
        return raw.decode("latin-1").translate(_SYMBOLS)
    return " " if codec == PICTURE_FONT else raw.decode(codec, "replace")


def document_codec(head: bytes) -> str:
    """Return the codec that the first control words of a document declare."""
    head = head[:_DECLARATION_BYTES]
    platform = re.search(rb"\\(mac|pca?)\b", head)
    number = re.search(rb"\\ansicpg(\d{1,5})", head)
    if number and int(number[1]) not in (0, 1200):
        return codec_of(int(number[1]))
    return codec_of(_PLATFORM_PAGES[platform[1]] if platform else 1252)


def font_codecs(table: bytes) -> dict[int, str]:
    """Return the codec of each font that has one of its own. Entries need not be groups."""
    codecs = {}
    pieces = re.split(rb"\\f(\d{1,9})", table)
    for number, entry in zip(pieces[1::2], pieces[2::2], strict=True):
        declared = re.search(rb"\\fcharset(\d{1,3})", entry)
        charset = int(declared[1]) if declared else 1
        if charset == 2 and b"Symbol" in entry:
            codecs[int(number)] = SYMBOL_FONT
        elif charset == 2 and b"dings" in entry:
            codecs[int(number)] = PICTURE_FONT
        elif code_page := re.search(rb"\\cpg([1-9]\d{2,4})", entry):
            codecs[int(number)] = codec_of(int(code_page[1]))
        elif charset in _CODE_PAGES:
            codecs[int(number)] = codec_of(_CODE_PAGES[charset])
    return codecs


def heading_styles(stylesheet: bytes) -> set[int]:
    """Return the numbers of the built-in title and heading styles, which have English names."""
    styles = set()
    for entry in stylesheet.lower().split(b";"):
        is_heading = entry.rstrip(b" 123456789").endswith((b" heading", b"\nheading", b" title"))
        if is_heading and (number := re.search(rb"\\s(\d{1,9})", entry)):
            styles.add(int(number[1]))
    return styles
