"""Any other file: the MIME type that libmagic gives it, where libmagic is installed."""

from extract import Data, Keyword
from extract.formats.libmagic import magic_mimetype

CLAIMS = {"version": 1, "fallback": "last"}


def extract(filename: str, data: Data, prev: list[Keyword]) -> list[Keyword]:
    return prev + [Keyword("mimetype", magic_mimetype(data) or "application/octet-stream")]
