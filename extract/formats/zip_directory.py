"""Lists a zip's members from its directory or, if that is lost, from their own headers.

Importing `zipfile` takes longer than all the rest of reading a document's properties, and it
gives up on a file that is cut short. The layouts are those of PKWARE's APPNOTE, section 4.3.
"""

from __future__ import annotations

import struct

from extract import limits
from extract.formats.streams import once_per_file, passed
from extract.formats.strings import decode_undeclared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from extract.model.mapped import Data

    # Name, flags, method, CRC, packed size, size, and the offset of the member's own header.
    # The CRC and the size are None where they were lost with the end of the file.
    Entry = tuple[str, int, int, int | None, int, int | None, int]

MEMBER_SIGNATURE = b"PK\x03\x04"
MEMBER_HEADER = struct.Struct("<6xHH4xIIIHH")
_LISTED = struct.Struct("<4s4xHH4xIIIHHH8xI")
_END = struct.Struct("<12xII2x")
_END_64 = struct.Struct("<40xQQ")
_LOCATOR_64_BYTES = 20
_LONGEST_COMMENT = 0xFFFF
_SEE_ZIP64 = 0xFFFFFFFF
_SIZES_FOLLOW = 8


class Directory:
    """`entries` is keyed by `member_key`. `lost` says that they were found by a scan."""

    __slots__ = ("entries", "lost")

    def __init__(self, entries: Iterator[Entry], lost: bool) -> None:
        self.entries = {member_key(entry[0]): entry for entry in entries}
        self.lost = lost


def member_key(name: str) -> str:
    """Spell a name the same way whatever its case and its writer's kind of slash."""
    return name.lower().replace("\\", "/").lstrip("/")


@once_per_file
def list_entries(data: Data) -> Directory:
    try:
        return Directory(_listed_entries(data), lost=False)
    except (ValueError, OverflowError, struct.error):
        return Directory(_scanned_entries(data), lost=True)


def _listed_entries(data: Data) -> Iterator[Entry]:
    end = data.rfind(b"PK\x05\x06", max(0, len(data) - _END.size - _LONGEST_COMMENT), len(data))
    if end < 0:
        raise ValueError("no directory")
    length, stated_start = _END.unpack_from(data, end)
    end_64 = end - _LOCATOR_64_BYTES - _END_64.size
    if end_64 >= 0 and data[end_64 : end_64 + 4] == b"PK\x06\x06":
        end = end_64
        length, stated_start = _END_64.unpack_from(data, end)
    at = end - length
    shift = at - stated_start
    # In a file that is cut short, the last directory may be that of a zip stored inside it.
    if shift < 0 or (shift and data[:4] == MEMBER_SIGNATURE):
        raise ValueError("the directory is misplaced")
    while at < end:
        signature, flags, method, crc, packed, size, named, extra, comment, offset = (
            _LISTED.unpack_from(data, at)
        )
        if signature != b"PK\x01\x02":
            raise ValueError("not a directory entry")
        at += _LISTED.size + named
        if _SEE_ZIP64 in (size, packed, offset):
            size, packed, offset = _widened(data[at : at + extra], size, packed, offset)
        name = decode_undeclared(data[at - named : at], "cp437")
        yield name, flags, method, crc, packed, size, offset + shift
        at += extra + comment


def _widened(extra: bytes, *numbers: int) -> list[int]:
    """Take the numbers that overflow their fields from the Zip64 extra field."""
    while extra and extra[:2] != b"\1\0":
        extra = extra[4 + int.from_bytes(extra[2:4], "little") :]
    wide = (int.from_bytes(extra[at : at + 8], "little") for at in (4, 12, 20))
    return [next(wide) if number == _SEE_ZIP64 else number for number in numbers]


def _scanned_entries(data: Data) -> Iterator[Entry]:
    offset = 0
    while data[offset : offset + 4] == MEMBER_SIGNATURE and offset + MEMBER_HEADER.size < len(data):
        flags, method, crc, packed, size, named, extra = MEMBER_HEADER.unpack_from(data, offset)
        name_end = offset + MEMBER_HEADER.size + named
        start = name_end + extra
        if start > len(data):
            return
        name = decode_undeclared(data[name_end - named : name_end], "cp437")
        if flags & _SIZES_FOLLOW:
            packed, following = _find_descriptor(data, start)
            yield name, flags, method, None, packed, None, offset
        else:
            size, packed = _widened(data[name_end:start], size, packed)
            following = start + packed
            yield name, flags, method, crc, packed, size, offset
        offset = following


def _find_descriptor(data: Data, start: int) -> tuple[int, int]:
    """Return the packed size of a member whose sizes follow it, and where the next one begins."""
    for window in range(start, len(data), limits.MB):
        at = window
        while (at := data.find(b"PK", at, window + limits.MB + 1)) >= 0:
            if data[at + 2 : at + 4] in (b"\3\4", b"\1\2"):
                # The descriptor has 4-byte or 8-byte sizes, and its signature is optional.
                for width in (4, 8):
                    sizes = at - 2 * width
                    packed = int.from_bytes(data[sizes : sizes + width], "little")
                    if sizes - start - packed in (4, 8):
                        return packed, at
            at += 2
        passed(data, window, window + limits.MB)
    return len(data) - start, len(data)
