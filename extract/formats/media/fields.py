"""Text in the fixed-size fields of headers."""

from extract.formats.strings import decode_undeclared


def fixed_text(field: bytes, legacy: str = "cp1252") -> str:
    """Decode a field that ends at its first NUL and names no encoding."""
    return decode_undeclared(field.partition(b"\0")[0], legacy).strip()
