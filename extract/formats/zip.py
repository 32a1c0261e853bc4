"""Zip archives as `zipfile` reads them, opened once for every plugin.

Documents that are zips inside use `zip_parts` instead, which starts far sooner.
"""

from __future__ import annotations

from extract.formats.damage import parsing
from extract.formats.streams import once_per_file, open_stream
from extract.formats.zip_directory import list_entries
from extract.model.errors import ParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import zipfile

    from extract.model.mapped import Data

_stream_of = once_per_file(open_stream)


def zip_errors() -> tuple[type[Exception], ...]:
    """Return what `zipfile` raises for damage, and for a method or version that it lacks."""
    import zipfile
    from lzma import LZMAError

    return zipfile.BadZipFile, RuntimeError, LZMAError


@once_per_file
def open_zip(data: Data) -> zipfile.ZipFile:
    """Return the file's archive, which the pipeline closes."""
    import zipfile

    with parsing("the zip directory", (), *zip_errors()):
        return zipfile.ZipFile(_stream_of(data))


def member_names(data: Data) -> list[str]:
    """List the names that `members` claims are matched against, even if the directory is lost."""
    return list(list_entries(data).entries)


class MemberStream:
    """A member being unpacked. Damage and encryption raise ParseError."""

    def __init__(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> None:
        if entry.flag_bits & 1:
            raise ParseError(f"{entry.filename} is encrypted")
        self._guard = parsing(entry.filename, (), *zip_errors())
        with self._guard:
            self._stream = archive.open(entry)

    def read(self, size: int, /) -> bytes:
        with self._guard:
            return self._stream.read(size)

    def close(self) -> None:
        self._stream.close()


def open_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> MemberStream:
    """Open a member for a `Child`, or to read it a piece at a time."""
    return MemberStream(archive, entry)
