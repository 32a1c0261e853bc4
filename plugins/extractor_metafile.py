"""Windows metafiles (EMF, WMF), which Office keeps as drawings and as pictures of objects."""

import struct

from extract import Data, Keyword, mimetype_of
from extract.formats.damage import parsing
from extract.formats.strings import dimensions
from extract.limits import VALUE_CHARACTERS

CLAIMS = {
    "version": 1,
    "signatures": [(40, b" EMF"), (0, b"\xd7\xcd\xc6\x9a"), (0, b"\1\0\t\0\0"), (0, b"\2\0\t\0\0")],
}
# [MS-EMF] 2.2.9: the bounds in pixels, then the description's length and offset.
_EMF_HEADER = struct.Struct("<8x4i36xII")
# [MS-WMF] 2.3.2.3: the bounds, and their units to an inch.
_PLACEABLE_HEADER = struct.Struct("<6x4hH")
_WMF_STARTS = (b"\1\0\t\0\0\1", b"\1\0\t\0\0\3", b"\2\0\t\0\0\1", b"\2\0\t\0\0\3")
_PIXELS_PER_INCH = 96


def _enhanced(data: Data) -> list[Keyword]:
    left, top, right, bottom, length, at = _EMF_HEADER.unpack_from(data)
    description = data[at : at + 2 * min(length, VALUE_CHARACTERS)] if at else b""
    program, _, title = description.decode("utf-16-le", "replace").partition("\0")
    size = dimensions(max(right - left + 1, 0), max(bottom - top + 1, 0))
    return [
        Keyword("image dimensions", size),
        Keyword("created by software", program),
        Keyword("title", title),
    ]


def _placeable(data: Data) -> list[Keyword]:
    left, top, right, bottom, units = _PLACEABLE_HEADER.unpack_from(data)
    scale = _PIXELS_PER_INCH / units if units else 0
    width, height = (round(abs(side) * scale) for side in (right - left, bottom - top))
    return [Keyword("image dimensions", dimensions(width, height))]


def extract(filename: str, data: Data, prev: list[Keyword]) -> list[Keyword]:
    is_enhanced = data[:4] == b"\1\0\0\0" and data[40:44] == b" EMF"
    is_placeable = data[:4] == b"\xd7\xcd\xc6\x9a"
    if mimetype_of(prev) or not (is_enhanced or is_placeable or data[:6] in _WMF_STARTS):
        return prev
    found = [Keyword("mimetype", "image/emf" if is_enhanced else "image/wmf")]
    with parsing("the header", found):
        found += _enhanced(data) if is_enhanced else _placeable(data) if is_placeable else []
    return prev + found
