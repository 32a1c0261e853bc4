"""Ways to get at a file's bytes other than slicing its map."""

from __future__ import annotations

import io
import mmap

from extract.limits import MB
from extract.model.mapped import MappedFile
from extract.model.progress import report_progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import BinaryIO, TypeVar

    from extract.model.mapped import Data

    Result = TypeVar("Result")

_CAN_GIVE_BACK = hasattr(mmap, "MADV_DONTNEED")


def open_stream(data: Data) -> BinaryIO:
    """Open the bytes as an ordinary file with its own position, for a library that wants one."""
    return open(data.location, "rb") if isinstance(data, MappedFile) else io.BytesIO(data)


def once_per_file(parse: Callable[[Data], Result]) -> Callable[[Data], Result]:
    """Remember a function's result while the file is being read, and `close` it afterwards."""

    def remembered(data: Data) -> Result:
        if not isinstance(data, MappedFile):
            return parse(data)
        if parse not in data.parsed:
            data.parsed[parse] = parse(data)
        return data.parsed[parse]  # type: ignore[return-value]

    remembered.__doc__ = parse.__doc__
    return remembered


def windows(data: Data, size: int = MB) -> Iterator[bytes]:
    """Yield the whole file in pieces, in constant memory and within the time limit."""
    for start in range(0, len(data), size):
        yield data[start : start + size]
        passed(data, start, start + size)


def occurrences(source: Data | bytes, word: bytes) -> Iterator[int]:
    """Yield the offsets of a word, in constant memory and within the time limit."""
    for start in range(0, len(source), MB):
        at = start - 1
        while (at := source.find(word, at + 1, start + MB + len(word) - 1)) >= 0:
            yield at
        passed(source, start, start + MB)


def passed(data: Data | bytes, start: int, end: int) -> None:
    """Note that a scan is done with these bytes: give their pages back, and report progress."""
    # The kernel maps a page's neighbours along with it, so some that were given back return.
    start = max(0, start - start % mmap.PAGESIZE - 4 * MB)
    if isinstance(data, mmap.mmap) and len(data) > max(MB, start) and _CAN_GIVE_BACK:
        data.madvise(mmap.MADV_DONTNEED, start, end - start)
    report_progress()


class ChunkStream:
    """The stream of a `Child`, over an iterator of chunks that are not empty."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._pending = b""

    def read(self, size: int, /) -> bytes:
        chunk = self._pending or next(self._chunks, b"")
        self._pending = chunk[size:]
        return chunk[:size]

    def close(self) -> None:
        self._chunks = iter(())
