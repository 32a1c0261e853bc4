"""Text and times in the fixed-size fields of headers."""

from time import gmtime, strftime

from extract.formats.strings import decode_undeclared

UNIX_TIME_OF_1904 = -2_082_844_800
_DAY_SECONDS = 86_400


def fixed_text(field: bytes, legacy: str = "cp1252") -> str:
    """Decode a field that ends at its first NUL and names no encoding."""
    return decode_undeclared(field.partition(b"\0")[0], legacy).strip()


def utc_date(unix_time: float) -> str | None:
    """Spell a time. One in the first day of 1970, or far from it, is from a clock never set."""
    is_set = _DAY_SECONDS < unix_time < 2**32
    return strftime("%Y-%m-%dT%H:%M:%SZ", gmtime(unix_time)) if is_set else None
