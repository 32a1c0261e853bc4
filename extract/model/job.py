"""What the crawl hands to the readers: which file, and what to get from it."""

from __future__ import annotations


class Job:
    """One file to read. `path` names its record; `location` is where its bytes are, if elsewhere.

    A job with an `error` is not read. It becomes a record all the same, in its turn. It is
    `gone` if the error is a server's word that the document no longer exists.
    """

    __slots__ = ("error", "gone", "location", "path")

    def __init__(self, path: str, location: str = "", error: str = "", gone: bool = False) -> None:
        self.path = path
        self.location = location
        self.error = error
        self.gone = gone


# A source of jobs yields this before it waits, so that all earlier jobs are answered first.
PAUSE = Job("")


class Request:
    """What to get from each file. If `brief`, its MIME type may be its only keyword."""

    def __init__(
        self,
        *,
        brief: bool = False,
        text: bool = False,
        children: bool = False,
        hidden: bool = False,
        preview: bool = False,
        trace: bool = False,
    ) -> None:
        self.brief = brief
        self.text = text
        self.children = children
        self.hidden = hidden
        self.preview = preview
        self.trace = trace
