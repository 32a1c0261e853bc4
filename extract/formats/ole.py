"""OLE2 compound files, opened once for identification and for every plugin."""

from __future__ import annotations

import olefile

from extract.formats.damage import parsing
from extract.formats.streams import once_per_file, open_stream
from extract.model.mapped import Data

_stream_of = once_per_file(open_stream)


@once_per_file
def open_ole(data: Data) -> olefile.OleFileIO:
    """Return the file's container, which the pipeline closes."""
    with parsing("the OLE2 directory"):
        return olefile.OleFileIO(_stream_of(data))


def member_names(data: Data) -> list[str]:
    """List the top-level names that `members` claims are matched against."""
    return [entry.name for entry in open_ole(data).root.kids]
