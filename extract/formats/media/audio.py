"""What every use of mutagen needs: a file to read, its errors translated, its results mapped."""

from __future__ import annotations

import errno
import io

from extract import limits
from extract.formats.damage import parsing
from extract.model.keyword import Keyword

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from extract.model.mapped import Data


def mutagen_parsing(what: str) -> parsing:
    """Guard a call into mutagen, whose parsers let some built-in errors through on bad input."""
    from mutagen import MutagenError

    careless = (ArithmeticError, KeyError, AssertionError, NotImplementedError)
    return parsing(what, (), MutagenError, *careless)


def mutagen_class(module: str, name: str) -> Any:
    """Import one of mutagen's format modules, and none of the others."""
    return getattr(__import__(f"mutagen.{module}", fromlist=[name]), name)


class _Section(io.RawIOBase):
    def __init__(self, data: Data, start: int, end: int) -> None:
        self._data = data
        self._start = start
        self._size = max(min(end, len(data)) - start, 0)
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError(errno.EINVAL, "an offset points before the start")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        count = max(min(len(buffer), self._size - self._position), 0)
        at = self._start + self._position
        buffer[:count] = self._data[at : at + count]
        self._position += count
        return count


class _BoundedReader(io.BufferedReader):
    def read(self, size: int | None = -1) -> bytes:
        # A damaged length would have its full size allocated before a byte is read.
        if size is not None and size > limits.BLOCK_BYTES:
            raise ValueError(f"a field is larger than {limits.BLOCK_BYTES // limits.MB} MB")
        return super().read(size)


def open_section(data: Data, start: int, end: int) -> BinaryIO:
    """Present a span as a whole file, so that the tags around a stream are not taken for audio."""
    return _BoundedReader(_Section(data, start, end))


def stream_keywords(info: Any, codec: str | None, audio_bytes: int = 0) -> list[Keyword]:
    """Map one of mutagen's stream descriptions. The size gives the bitrate where it has none."""
    length = getattr(info, "length", 0)
    bitrate = getattr(info, "bitrate", 0) or (audio_bytes * 8 / length if length > 0 else None)
    return [
        Keyword("duration", length if length > 0 else None),
        Keyword("audio codec", codec),
        Keyword("channels", getattr(info, "channels", None)),
        Keyword("sample rate", getattr(info, "sample_rate", None)),
        Keyword("audio depth", getattr(info, "bits_per_sample", 0) or None),
        Keyword("audio bitrate", bitrate),
    ]
