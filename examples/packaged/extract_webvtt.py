"""WebVTT subtitles: the title on the first line, and the text of the cues."""

from collections.abc import Iterator
from io import TextIOWrapper

from extract import Data, Keyword
from extract.formats.streams import open_stream

CLAIMS = {"version": 1, "signatures": [(0, b"WEBVTT"), (3, b"WEBVTT")]}


def _open(data: Data) -> TextIOWrapper:
    return TextIOWrapper(open_stream(data), "utf-8-sig", "replace")


def extract(filename: str, data: Data, prev: list[Keyword]) -> list[Keyword]:
    with _open(data) as lines:
        before, signature, title = lines.readline(1000).partition("WEBVTT")
    if before or not signature:
        return prev
    return prev + [Keyword("mimetype", "text/vtt"), Keyword("title", title.strip(" -\n"))]


def text(filename: str, data: Data) -> Iterator[str]:
    in_cue = False
    with _open(data) as lines:
        for line in lines:
            if in_cue:
                yield line
            in_cue = "-->" in line or (in_cue and bool(line.strip()))
