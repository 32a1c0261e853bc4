"""The parts of a document that is a zip inside, found in any letter case and unpacked lazily."""

from __future__ import annotations

import zlib

from extract import limits
from extract.formats.damage import parsing
from extract.formats.streams import ChunkStream, passed
from extract.formats.zip_directory import (
    MEMBER_HEADER,
    MEMBER_SIGNATURE,
    list_entries,
    member_key,
)
from extract.model.content import Child
from extract.model.errors import ParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from extract.formats.zip_directory import Entry
    from extract.model.mapped import Data

_STORED, _DEFLATED = 0, 8
# The XML tree of a chunk this size stays in the processor's cache.
_CHUNK_BYTES = 32 * limits.KB


class Parts:
    """A document's parts. A missing part reads as empty; a damaged one raises ParseError."""

    def __init__(self, data: Data) -> None:
        directory = list_entries(data)
        self._data = data
        self._entries = directory.entries
        self._directory_lost = directory.lost
        self._allowance = limits.unpacked_allowance(len(data))
        self._unpacked = 0

    def __contains__(self, name: str) -> bool:
        return bool(self._pieces(name))

    def names(self) -> list[str]:
        """List the files, without folders, as their writer spelled them."""
        return [entry[0] for key, entry in self._entries.items() if not key.endswith("/")]

    def check_whole(self) -> None:
        """Report a lost directory. Call it last, once all that survives has been read."""
        if self._directory_lost:
            raise ParseError("the file is cut short or damaged: its zip directory is missing")

    def read(self, name: str) -> bytes:
        """Return a part that is small enough to hold in memory."""
        return b"".join(self.chunks(name, limits.BLOCK_BYTES))

    def chunks(self, name: str, limit: int = limits.CHILD_BYTES) -> Iterator[bytes]:
        """Yield a part in small pieces, none of them empty."""
        limit = min(limit, self._allowance)
        size = 0
        for entry in self._pieces(name):
            _check_size(name, entry[5] or 0, limit)
            for chunk in self._verified_chunks(entry):
                size += len(chunk)
                self._unpacked += len(chunk)
                _check_size(name, size, limit)
                _check_size("the document", self._unpacked, self._allowance)
                yield chunk

    def child(self, name: str) -> Child:
        return Child(name, lambda: ChunkStream(self.chunks(name)))

    def _pieces(self, name: str) -> list[Entry]:
        key = member_key(name)
        if entry := self._entries.get(key):
            return [entry]
        # An XPS writer may interleave parts, as numbered pieces (ECMA-376 part 2).
        pieces: list[Entry] = []
        while entry := self._entries.get(f"{key}/[{len(pieces)}].piece"):
            pieces.append(entry)
        last = self._entries.get(f"{key}/[{len(pieces)}].last.piece")
        return [*pieces, last] if last else pieces

    def _verified_chunks(self, entry: Entry) -> Iterator[bytes]:
        name, flags, method, stated_crc, packed, _, offset = entry
        if flags & 1:
            raise ParseError(f"{name} is encrypted")
        crc = 0
        with parsing(name):
            if self._data[offset : offset + 4] != MEMBER_SIGNATURE:
                raise EOFError
            start = offset + MEMBER_HEADER.size
            start += sum(MEMBER_HEADER.unpack_from(self._data, offset)[-2:])
            if method == _STORED:
                chunks = self._slices(start, start + packed)
            elif method == _DEFLATED:
                chunks = _inflated(self._slices(start, start + packed))
            else:
                chunks = self._through_zipfile(name)
            for chunk in chunks:
                crc = zlib.crc32(chunk, crc)
                yield chunk
            if stated_crc not in (crc, None):
                raise EOFError

    def _slices(self, start: int, end: int) -> Iterator[bytes]:
        end = min(end, len(self._data))
        for at in range(start, end, _CHUNK_BYTES):
            yield self._data[at : min(at + _CHUNK_BYTES, end)]
            passed(self._data, at, at + _CHUNK_BYTES)

    def _through_zipfile(self, name: str) -> Iterator[bytes]:
        """No office suite uses another method, but an archiver that repacked the file may."""
        from extract.formats.zip import open_member, open_zip

        archive = open_zip(self._data)
        with parsing(name, (), KeyError):
            member = open_member(archive, archive.getinfo(name))
        try:
            yield from iter(lambda: member.read(_CHUNK_BYTES), b"")
        finally:
            member.close()


def _check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise ParseError(f"{what} unpacks to more than {limit // limits.MB:,} MB")


def _inflated(slices: Iterable[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    begun = False
    for packed in slices:
        begun = True
        while not inflater.eof and (chunk := inflater.decompress(packed, _CHUNK_BYTES)):
            packed = inflater.unconsumed_tail
            yield chunk
        if inflater.eof:
            return
    if begun:
        raise EOFError
