"""Passes on the content of OLE2 streams piece by piece, so that a large one is never held whole."""

from __future__ import annotations

import zlib

from extract.formats.damage import parsing
from extract.limits import MB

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


class PieceReader:
    """The stream of a child whose bytes come from an iterator. `what` names it in errors."""

    def __init__(self, pieces: Iterator[bytes], what: str) -> None:
        self._pieces = filter(None, pieces)
        self._what = what
        self._rest = b""

    def read(self, size: int, /) -> bytes:
        with parsing(self._what):
            piece = self._rest or next(self._pieces, b"")
        self._rest = piece[size:]
        return piece[:size]

    def close(self) -> None:
        self._rest = b""
