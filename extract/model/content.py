"""What a plugin's `text`, `children` and `preview` functions yield."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Protocol

    class Readable(Protocol):
        def read(self, size: int, /) -> bytes: ...
        def close(self) -> None: ...


class Hot(str):
    """A paragraph that stands out as a whole: a title, a heading, a bold line."""

    __slots__ = ()


class Paragraph(str):
    """A paragraph in which only the runs listed in `hot` stand out."""

    hot: tuple[str, ...]

    def __new__(cls, text: str, hot: Iterable[str] = ()) -> Paragraph:
        paragraph = super().__new__(cls, text)
        paragraph.hot = tuple(hot)
        return paragraph


class Child:
    """A file inside a file. `open` returns a binary stream, which is read and closed before the
    next child is asked for. If the child cannot be read, `open` or `read` raises ParseError."""

    __slots__ = ("name", "open")

    def __init__(self, name: str, open: Callable[[], Readable]) -> None:
        self.name = name
        self.open = open


# The name of the small picture that the pipeline adds to a preview's parts.
THUMBNAIL = ":thumbnail"


class Part:
    """One file of a preview. The first is the master page, which links to the rest by name."""

    __slots__ = ("content", "mimetype", "name")

    def __init__(self, name: str, mimetype: str, content: bytes | str) -> None:
        self.name = name
        self.mimetype = mimetype
        self.content = content.encode(errors="replace") if isinstance(content, str) else content
