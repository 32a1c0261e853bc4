"""The elements of EBML (RFC 8794), the syntax of Matroska and WebM."""

from __future__ import annotations

from extract import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from extract.model.mapped import Data


class Element:
    """An element's ID and where its content lies."""

    __slots__ = ("data", "end", "id", "start")

    def __init__(self, data: Data, id: int, start: int, end: int) -> None:
        self.data = data
        self.id = id
        self.start = start
        self.end = end

    def children(self) -> Iterator[Element]:
        """Yield the elements inside, up to the end or the first bytes that are no element."""
        data, at = self.data, self.start
        while at < self.end:
            size_at = at + 9 - data[at].bit_length()
            if size_at > at + 4 or size_at >= self.end or not data[size_at]:
                return
            width = 9 - data[size_at].bit_length()
            start = min(size_at + width, self.end)
            unknown_size = (1 << 7 * width) - 1
            size = int.from_bytes(data[size_at:start]) & unknown_size
            end = self.end if size == unknown_size else min(start + size, self.end)
            yield Element(data, int.from_bytes(data[at:size_at]), start, end)
            at = end

    def all(self, id: int) -> Iterator[Element]:
        return (child for child in self.children() if child.id == id)

    def first(self, id: int) -> Element:
        """Return the first child with this ID, or an empty element."""
        return next(self.all(id), None) or Element(self.data, id, 0, 0)

    def content(self, most: int = limits.BLOCK_BYTES) -> bytes:
        return self.data[self.start : min(self.end, self.start + most)]

    def text(self) -> str:
        return (
            self.content(4 * limits.VALUE_CHARACTERS).partition(b"\0")[0].decode(errors="replace")
        )

    def integer(self, signed: bool = False) -> int:
        return int.from_bytes(self.content(8), signed=signed)
