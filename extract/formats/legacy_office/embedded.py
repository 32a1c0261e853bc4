"""Embedded objects: whole documents, and ordinary files in the wrappers of OLE [MS-OLEDS]."""

from __future__ import annotations

import struct

from extract.formats.damage import parsing
from extract.formats.legacy_office.kinds import UNKNOWN, kind_of
from extract.formats.links import local_path
from extract.formats.ole_pieces import piece_child, slices
from extract.model.content import Child
from extract.model.errors import ParseError
from extract.model.keyword import Keyword

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from extract.formats.ole import Storage, Stream

_NATIVE = "\x01Ole10Native"
# Streams that hold a file unchanged: OOXML, OpenDocument, and what Acrobat and others store.
_FILE_STREAMS = ("Package", "package_stream", "CONTENTS")
_EXTENSIONS = {b"%P": ".pdf", b"PK": ".zip", b"BM": ".bmp"}
_PROGRAMS = {b"Word.Document.": ".docx", b"Excel.Sheet.": ".xlsx", b"PowerPoint.Show.": ".pptx"}
_PACKAGE, _EMBEDDED_FILE = b"\2\0", 3
_LONGEST_NAMES = 1 << 14


def object_storages(root: Storage) -> Iterator[Storage]:
    """Yield the objects of a Word document or a workbook."""
    if pool := root.storage("ObjectPool"):
        yield from pool.storages()
    yield from root.storages("MBD")


def object_child(storage: Storage, stem: str, whole: Iterator[bytes] | None = None) -> Child:
    """Return the file that an object wraps, or else the object as an OLE2 file."""
    from extract.formats.ole_writer import compound_file

    extension, wrapped = UNKNOWN.extension, None
    try:
        with parsing("the object"):
            extension = kind_of(storage).extension
            wrapped = wrapped_file(storage, stem)
    except ParseError:
        pass  # the damage is reported when the whole object is read, and later ones are not lost
    return wrapped or piece_child(stem + extension, whole or compound_file(storage))


def wrapped_file(storage: Storage, stem: str) -> Child | None:
    if kind_of(storage) is not UNKNOWN:
        return None
    if package := _package_in(storage):
        return piece_child(package.name or stem, package.content) if package.content else None
    if native := storage.stream(_NATIVE):
        return piece_child(stem + _EXTENSIONS.get(native[4:6], ".bin"), slices(native, 4))
    for stream in filter(None, map(storage.stream, _FILE_STREAMS)):
        if extension := _EXTENSIONS.get(stream[:2]):
            program = storage.read("\x01CompObj") if extension == ".zip" else b""
            extension = next((e for name, e in _PROGRAMS.items() if name in program), extension)
            return piece_child(stem + extension, slices(stream))
    return None


def package_paths(storage: Storage) -> Iterator[Keyword]:
    """Yield where a packaged file came from, and where its temporary copy was."""
    if package := _package_in(storage):
        yield from (Keyword("local path", local_path(path)) for path in package.paths)


def _package_in(storage: Storage) -> _Package | None:
    native = storage.stream(_NATIVE)
    return _Package(native) if native and native[4:6] == _PACKAGE else None


class _Package:
    """A file that was dropped into a document, or a link to one, as Windows' Packager stores it."""

    def __init__(self, stream: Stream) -> None:
        label, source, rest = stream[6:_LONGEST_NAMES].split(b"\0", 2)
        names = [label.decode("cp1252", "replace"), source.decode("cp1252", "replace")]
        self.content = None
        if int.from_bytes(rest[2:4], "little") == _EMBEDDED_FILE:
            (size,) = struct.unpack_from("<I", rest, 4)
            names.append(rest[8 : 8 + size].partition(b"\0")[0].decode("cp1252", "replace"))
            start = len(label) + len(source) + size + 20
            end = start + struct.unpack("<I", stream[start - 4 : start])[0]
            self.content = slices(stream, start, end)
            if len(wide := _wide_strings(stream[end : end + _LONGEST_NAMES])) == 3:
                names = [wide[1], wide[2], wide[0]]
        self.name = names[0].replace("\\", "/").rpartition("/")[2]
        self.paths = names[1:]


def _wide_strings(tail: bytes) -> list[str]:
    """Newer writers repeat the temporary path, the label and the source path in UTF-16."""
    found: list[str] = []
    at = 0
    while len(found) < 3 and at + 4 <= len(tail):
        end = at + 4 + 2 * int.from_bytes(tail[at : at + 4], "little")
        if not at + 4 < end <= len(tail):
            break
        found.append(tail[at + 4 : end].decode("utf-16-le", "replace").partition("\0")[0])
        at = end
    return found
