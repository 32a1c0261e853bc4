"""QOI pictures: size and colour model, from the 14-byte header."""

import struct

from extract import Data, Keyword, ParseError

CLAIMS = {"version": 1, "signatures": [(0, b"qoif")], "extensions": [".qoi"]}
_HEADER = struct.Struct(">4xIIBx")  # width, height, channels


def extract(filename: str, data: Data, prev: list[Keyword]) -> list[Keyword]:
    if data[:4] != b"qoif":
        return prev
    found = [Keyword("mimetype", "image/qoi")]
    if len(data) < _HEADER.size:
        raise ParseError("the file ends inside its header", keywords=found)
    width, height, channels = _HEADER.unpack_from(data)
    found.append(Keyword("image dimensions", f"{width}x{height}"))
    found.append(Keyword("color space", {3: "RGB", 4: "RGBA"}.get(channels)))
    return prev + found
