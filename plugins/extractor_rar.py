"""RAR archives (versions 1.5 to 5): members, comments and encryption. Stored members unpack."""

from __future__ import annotations

import struct

import rarfile  # type: ignore[import-untyped]

from extract import Child, Data, Keyword, ParseError, UnsupportedInput
from extract.formats.archives.members import Member, files_among, folder, listing, refusal
from extract.formats.archives.sources import Stored
from extract.formats.damage import parsing
from extract.formats.streams import once_per_file, open_stream
from extract.formats.strings import decode_undeclared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

CLAIMS = {"version": 1, "signatures": [(0, b"Rar!\x1a\x07")], "aliases": ["archive"]}
_SPLIT = rarfile.RAR_FILE_SPLIT_BEFORE | rarfile.RAR_FILE_SPLIT_AFTER
_OLD_COMMENT = struct.Struct("<3xHH3xB2x")  # flags, size of the block, method


class _Rar3Parser(rarfile.RAR3Parser):  # type: ignore[misc]
    """Leaves packed comments unread, for which rarfile would start an outside program."""

    def _read_comment_v3(self, inf: rarfile.RarInfo, pwd: None = None) -> str | None:
        if inf.compress_type != rarfile.RAR_M0 or inf.needs_password():
            return None
        return super()._read_comment_v3(inf, pwd)  # type: ignore[no-any-return]

    def _parse_subblocks(self, h: rarfile.RarInfo, hdata: bytes, pos: int) -> int:
        if len(hdata) >= pos + _OLD_COMMENT.size:
            flags, size, method = _OLD_COMMENT.unpack_from(hdata, pos)
            if method == rarfile.RAR_M0 and not flags & rarfile.RAR_FILE_PASSWORD:
                h.comment = self._decode(hdata[pos + _OLD_COMMENT.size : pos + size])
        return len(hdata)

    def _decode(self, val: bytes) -> str:
        # rarfile tries UTF-16, which any name of even length passes for.
        return decode_undeclared(val, "cp437")


class _Headers:
    """The headers of one volume, up to any damage."""

    def __init__(self, data: Data) -> None:
        self.entries: list[rarfile.RarInfo] = []
        self.damage = ""
        self._end = 0
        parser_class = rarfile.RAR5Parser if data[:8] == rarfile.RAR5_ID else _Rar3Parser
        with open_stream(data) as stream:
            self.parser = parser_class(
                stream, None, crc_check=True, charset="cp437", strict=True, info_cb=self._note,
                sfx_offset=0, part_only=True,
            )  # fmt: skip
            try:
                with parsing("the RAR archive", (), rarfile.Error):
                    self.parser.parse()
                    if self._end > len(data) or not (self._end or self.parser.needs_password()):
                        raise EOFError
            except ParseError as error:
                self.damage = str(error)

    def _note(self, header: rarfile.RarInfo) -> None:
        self._end = header.data_offset + header.add_size
        # Unlike the parser's own list, this keeps a member that began in an earlier volume.
        if header.type == rarfile.RAR_BLOCK_FILE:
            self.entries.append(header)


_headers_of = once_per_file(_Headers)


def extract(filename: str, data: Data, prev: list[Keyword]) -> list[Keyword]:
    if not _is_rar(data):
        return prev
    headers = _headers_of(data)
    found = [
        Keyword("mimetype", "application/vnd.rar"),
        Keyword("comment", headers.parser.comment),
    ]
    if headers.parser.has_header_encryption():
        return prev + found + [Keyword("encrypted", True)]
    return prev + listing(_members(data), found)


def children(filename: str, data: Data) -> Iterator[Child]:
    if not _is_rar(data):
        raise UnsupportedInput
    if _headers_of(data).parser.has_header_encryption():
        raise ParseError("cannot list the members: the archive is encrypted")
    yield from files_among(_members(data))


def _is_rar(data: Data) -> bool:
    return data[:8].startswith((rarfile.RAR_ID, rarfile.RAR5_ID))


def _members(data: Data) -> Iterator[Member]:
    headers = _headers_of(data)
    for entry in headers.entries:
        yield _member(data, entry)
    if headers.damage:
        raise ParseError(headers.damage)


def _member(data: Data, entry: rarfile.RarInfo) -> Member:
    user = (getattr(entry, "file_owner", None) or [None])[0]
    owner = decode_undeclared(user) if user else ""
    if entry.is_dir():
        return folder(entry.filename, owner)
    if entry.is_symlink() or entry.file_redir:
        return Member(entry.filename, owner=owner)
    if entry.flags & _SPLIT:
        opener = refusal("part of it is in another volume")
    elif entry.compress_type != rarfile.RAR_M0 and entry.file_size:
        opener = refusal("RAR compression needs an outside program, such as unrar")
    else:
        stored = Stored(data, entry.data_offset, entry.add_size)
        opener = stored.member(entry.file_size, entry.CRC)
    return Member(
        entry.filename,
        entry.file_size,
        opener,
        encrypted=entry.needs_password(),
        owner=owner,
        comment=entry.comment or "",
    )
