"""Passes on the content of OLE2 streams piece by piece, so that a large one is never held whole."""

from __future__ import annotations

import zlib

from extract.formats.damage import parsing
from extract.formats.streams import ChunkStream
from extract.limits import MB
from extract.model.content import Child

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from extract.formats.ole import Stream
    from extract.model.mapped import Data


def slices(
    source: Stream | Data | bytes, start: int = 0, end: int | None = None
) -> Iterator[bytes]:
    end = len(source) if end is None else end
    if end > len(source):
        raise EOFError
    for at in range(start, end, MB):
        yield source[at : min(at + MB, end)]


def inflated(pieces: Iterator[bytes]) -> Iterator[bytes]:
    # Office often ends its zlib streams without the final block, so that is not required.
    inflater = zlib.decompressobj()
    for piece in pieces:
        while not inflater.eof and (unpacked := inflater.decompress(piece, MB)):
            yield unpacked
            piece = inflater.unconsumed_tail


def piece_child(name: str, pieces: Iterator[bytes]) -> Child:
    """Make a child of pieces that are not read until it is opened."""

    def checked() -> Iterator[bytes]:
        with parsing("the embedded file"):
            yield from filter(None, pieces)

    return Child(name, lambda: ChunkStream(checked()))
