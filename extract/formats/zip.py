"""Zip containers, opened once for identification and for every plugin."""

from __future__ import annotations

import zipfile

from extract import limits
from extract.formats.damage import parsing
from extract.formats.streams import once_per_file, open_stream
from extract.model.errors import ParseError
from extract.model.mapped import Data

# zipfile raises RuntimeError for an encrypted member and NotImplementedError for a rare method.
ZIP_ERRORS = (zipfile.BadZipFile, RuntimeError)

_stream_of = once_per_file(open_stream)


@once_per_file
def open_zip(data: Data) -> zipfile.ZipFile:
    """Return the file's archive, which the pipeline closes."""
    with parsing("the zip directory", (), *ZIP_ERRORS):
        return zipfile.ZipFile(_stream_of(data))


def member_names(data: Data) -> list[str]:
    """List the names that `members` claims are matched against."""
    return open_zip(data).namelist()


def read_member(archive: zipfile.ZipFile, name: str) -> bytes | None:
    """Return a member that is small enough to hold in memory, or None if it is absent."""
    entry = archive.NameToInfo.get(name)
    if entry is None:
        return None
    if entry.file_size > limits.BLOCK_BYTES:
        raise ParseError(f"{name} unpacks to more than {limits.BLOCK_BYTES // limits.MB} MB")
    with parsing(name, (), *ZIP_ERRORS), archive.open(entry) as member:
        return member.read(entry.file_size)
