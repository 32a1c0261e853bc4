"""The read-only memory map that plugins receive."""

from __future__ import annotations

import mmap
import os

Data = mmap.mmap


class MappedFile(mmap.mmap):
    """A map that knows where its bytes can be opened, and what has been parsed from them."""

    __slots__ = ("location", "parsed")
    location: str
    parsed: dict[object, object]

    def close(self) -> None:
        """Do nothing: the map is shared, and a plugin's library may close what it is given."""

    def __exit__(self, *failure: object) -> None:
        pass

    def release(self) -> None:
        """Close what was parsed from the file, then the map."""
        for result in self.parsed.values():
            if close := getattr(result, "close", None):
                close()
        self.parsed.clear()
        try:
            super().close()
        except BufferError:
            pass  # A plugin still holds a view; the map goes when the view does.


def map_file(location: str) -> MappedFile:
    """Map a regular file that is not empty."""
    descriptor = os.open(location, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0))
    try:
        data = MappedFile(descriptor, 0, access=mmap.ACCESS_READ)
    finally:
        os.close(descriptor)
    data.location = location
    data.parsed = {}
    return data
