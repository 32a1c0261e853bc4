"""Rules for tag values that several formats share."""

from extract.limits import VALUE_CHARACTERS
from extract.model.keyword import Keyword

# So many bytes hold the longest value in any encoding.
VALUE_BYTES = 4 * VALUE_CHARACTERS
# UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
WIDE_BYTE_ORDER_MARKS = (
    (b"\xff\xfe\0\0", "utf-32"),
    (b"\0\0\xfe\xff", "utf-32"),
    (b"\xff\xfe", "utf-16"),
    (b"\xfe\xff", "utf-16"),
)


def decode_undeclared(raw: bytes, legacy: str = "cp1252") -> str:
    """Decode text whose format names no encoding: UTF-8 if valid, else its old code page."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode(legacy, "replace")


def fixed_text(field: bytes, legacy: str = "cp1252") -> str:
    """Decode a field that ends at its first NUL and names no encoding."""
    return decode_undeclared(field.partition(b"\0")[0], legacy).strip()


def wide_text(field: bytes) -> str:
    """Decode a field of Windows' UTF-16 that ends at its first NUL."""
    return field.decode("utf-16-le", "replace").partition("\0")[0]


def split_keywords(text: str | None) -> list[Keyword]:
    """Split a single field that lists keywords, by semicolons if it has any, else by commas."""
    if not text:
        return []
    return [Keyword("keywords", word) for word in text.split(";" if ";" in text else ",")]


def custom_property(name: str, value: object) -> Keyword:
    """Report a property that the file's author named, as `NAME: VALUE`."""
    text = "" if value is None else str(value).strip()
    return Keyword("custom property", f"{name}: {text}" if text else None)


def dimensions(width: int | None, height: int | None) -> str | None:
    """Spell a picture's size. One with a missing side is not a size."""
    return f"{width}x{height}" if width and height else None
