"""Spellings of values that all picture formats share."""

from __future__ import annotations

from extract import limits
from extract.formats.strings import decode_undeclared, dimensions
from extract.model.errors import ParseError
from extract.model.keyword import Keyword

INCHES_PER_CENTIMETER = 1 / 2.54
INCHES_PER_METER = 100 / 2.54
TIFF_HEADERS = (b"II*\0", b"MM\0*")
_BINARY = bytes(set(range(32)) - set(b"\t\n\r\f\x1b"))


def tag_text(raw: bytes, legacy: str = "cp1252") -> str:
    """Decode a field that its format defines as text, up to its NUL and without padding."""
    raw = raw.partition(b"\0")[0].strip(b"\xff" if raw[:2] == b"\xff\xff" else b" ")
    return decode_undeclared(raw, legacy).strip()


def text_unless_binary(raw: bytes) -> str:
    """Decode a field that may hold any bytes. The binary data that cameras keep there gives ""."""
    raw = raw.partition(b"\0")[0]
    # Prose may have a stray control character; binary data has one in every eight bytes.
    is_binary = (len(raw) - len(raw.translate(None, _BINARY))) * 20 > len(raw)
    return "" if is_binary else tag_text(raw)


def size_keyword(width: int | None, height: int | None) -> Keyword:
    return Keyword("image dimensions", dimensions(width, height))


def resolution_keyword(across: float | None, down: float | None, inches: float = 1) -> Keyword:
    """Report dots per inch, from dots per a unit that is so many inches long."""
    dots = [round(side / inches) if side and 0 < side < 1e12 else 0 for side in (across, down)]
    return Keyword("image resolution", dimensions(*dots))


def identifier(text: str) -> str | None:
    """A camera that does not know a serial number or an owner fills the tag with a dummy."""
    is_dummy = text.strip("0-.* ").lower() in ("", "unknown", "none", "n/a")
    return text if text.isprintable() and not is_dummy else None


def inflated(packed: bytes, room: int = limits.BLOCK_BYTES) -> bytes:
    """Unpack zlib data, which may be at most `room` bytes long."""
    import zlib

    content = zlib.decompressobj().decompress(packed, room + 1)
    if len(content) > room:
        raise too_large()
    return content


def too_large() -> ParseError:
    return ParseError(f"the metadata is larger than {limits.BLOCK_BYTES // limits.MB} MB")
