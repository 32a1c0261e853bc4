"""The members of a zip, with names and comments in each of the ways that archivers store them."""

from __future__ import annotations

import struct
from zlib import crc32

from extract.formats.archives.members import Member, folder, refusal
from extract.formats.archives.sources import MemberStream, Source, Stored, Unpacking
from extract.formats.damage import parsing
from extract.formats.strings import decode_undeclared
from extract.formats.zip import open_member, open_zip
from extract.formats.zip_directory import MEMBER_HEADER, MEMBER_SIGNATURE, list_entries
from extract.limits import KB
from extract.model.errors import ParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from zipfile import ZipFile, ZipInfo

    from extract.formats.archives.members import Opener
    from extract.model.content import Readable
    from extract.model.mapped import Data

_ENCRYPTED, _UTF8 = 0x0001, 0x0800
_UNIX = 3
_SYMBOLIC_LINK = 0o12
_UNICODE_PATH, _UNICODE_COMMENT = 0x7075, 0x6375
_ZIPFILE_METHODS = (0, 8, 14)  # stored, Deflate, LZMA
_DEFLATE64 = 9
# Methods that zipfile lacks or, in the case of bzip2, unpacks with no bound on memory.
_OTHER_METHODS = {_DEFLATE64: "Deflate64", 12: "bzip2", 93: "zstd", 95: "xz"}


def sound_archive(data: Data) -> ZipFile | None:
    """Return the archive, unless its directory is lost or too odd for zipfile."""
    try:
        return None if list_entries(data).lost else open_zip(data)
    except ParseError:
        return None


def zip_members(data: Data) -> Iterator[Member]:
    archive = sound_archive(data)
    if archive is None:
        yield from _salvaged_members(data)
        return
    for entry in archive.infolist():
        yield _member(data, archive, entry)


def _salvaged_members(data: Data) -> Iterator[Member]:
    from functools import partial

    from extract.formats.zip_parts import Parts

    parts = Parts(data)
    for name, flags, method, crc, packed, size, at in list_entries(data).entries.values():
        if name.endswith("/"):
            yield folder(name)
            continue
        opener = parts.child(name).open
        if method not in _ZIPFILE_METHODS:
            opener = partial(_open_other, data, at, method, packed, size, crc)
        yield Member(name, size or 0, opener, encrypted=bool(flags & _ENCRYPTED))
    parts.check_whole()


def _member(data: Data, archive: ZipFile, entry: ZipInfo) -> Member:
    name = entry.orig_filename
    if entry.extra or not name.isascii():
        raw = name.encode("utf-8" if entry.flag_bits & _UTF8 else "cp437")
        name = _decode(raw, entry, _UNICODE_PATH)
    # Some Windows archivers write their own separator, against the specification.
    if entry.create_system != _UNIX and "/" not in name:
        name = name.replace("\\", "/")
    is_link = entry.create_system == _UNIX and entry.external_attr >> 28 == _SYMBOLIC_LINK
    comment = _decode(entry.comment, entry, _UNICODE_COMMENT) if entry.comment else ""
    if is_link or name.endswith("/"):
        return Member(name, comment=comment)
    opener, encrypted = _opener(data, archive, entry), bool(entry.flag_bits & _ENCRYPTED)
    return Member(name, entry.file_size, opener, encrypted=encrypted, comment=comment)


def _decode(raw: bytes, entry: ZipInfo, unicode_field: int) -> str:
    copy = _extra_field(entry.extra, unicode_field)
    # Info-ZIP's copy in UTF-8 holds only while the original still has this checksum.
    if copy[5:] and copy[1:5] == struct.pack("<I", crc32(raw)):
        return copy[5:].decode(errors="replace")
    # Unix archivers store the file system's bytes, never the DOS code page.
    return decode_undeclared(raw, "cp1252" if entry.create_system == _UNIX else "cp437")


def _extra_field(extra: bytes, wanted: int) -> bytes:
    at = 0
    while at + 4 <= len(extra):
        tag, size = struct.unpack_from("<2H", extra, at)
        at += 4 + size
        if tag == wanted:
            return extra[at - size : at]
    return b""


def _opener(data: Data, archive: ZipFile, entry: ZipInfo) -> Opener:
    if entry.compress_type in _ZIPFILE_METHODS:
        return lambda: open_member(archive, entry)
    return lambda: _open_other(
        data,
        entry.header_offset,
        entry.compress_type,
        entry.compress_size,
        entry.file_size,
        entry.CRC,
    )


def _open_other(
    data: Data, at: int, method: int, packed_size: int, size: int | None, crc: int | None
) -> Readable:
    """Open the member whose own header is `at` that offset, without zipfile."""
    from extract.formats.archives.compression import unpacked_pieces

    if method not in _OTHER_METHODS:
        return refusal(f"compression method {method} is not supported")()
    with parsing("the member's header"):
        if data[at : at + 4] != MEMBER_SIGNATURE:
            raise EOFError
        start = at + MEMBER_HEADER.size + sum(MEMBER_HEADER.unpack_from(data, at)[-2:])
    packed = Stored(data, start, packed_size)
    if method == _DEFLATE64:
        pieces = _deflate64_pieces(packed)
    else:
        pieces = unpacked_pieces(packed, _OTHER_METHODS[method])
    content = Unpacking(pieces, len(data))
    return content if size is None else MemberStream(content.read, size, crc)


def _deflate64_pieces(packed: Source) -> Iterator[bytes]:
    """Windows packs large files this way."""
    from inflate64 import Inflater

    inflater = Inflater()
    with parsing("the Deflate64 data"):
        # The output cannot be capped, and one kilobyte can become thirty megabytes.
        while not inflater.eof and (block := packed.read(KB)):
            yield inflater.inflate(block)
