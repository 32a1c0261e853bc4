"""AVI: streams, INFO tags and a camera's capture time."""

from extract import Data, Keyword
from extract.formats.media.chunks import RIFF, add_tags, chunks, info_keywords
from extract.formats.media.video import required_streams
from extract.formats.salvage import Salvage

CLAIMS = {"version": 1, "signatures": [(8, b"AVI ")], "aliases": ["riff", "gstreamer"]}


def extract(filename: str, data: Data, prev: list[Keyword]) -> list[Keyword]:
    if data[:4] != b"RIFF" or data[8:12] != b"AVI ":
        return prev
    found = [Keyword("mimetype", "video/x-msvideo")]
    salvage = Salvage(found)
    listed = list(chunks(data, 12, len(data), RIFF))
    add_tags(data, listed, info_keywords(data, listed), found, salvage)
    required_streams(data, "Riff", found)
    return prev + salvage.finish()
