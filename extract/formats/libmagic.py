"""libmagic's opinion of a file, where that library is installed."""

from __future__ import annotations

from extract.formats.streams import once_per_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from magic import Magic

    from extract.model.mapped import Data

# Enough for every signature, and it keeps libmagic's pattern searches through text short.
_HEAD_BYTES = 1 << 16
_PDF = b"%PDF-"
_engines: list[Magic | None] = []


def _engine() -> Magic | None:
    if not _engines:
        try:
            import magic
        except ImportError:
            _engines.append(None)
        else:
            _engines.append(magic.Magic(mime=True))
    return _engines[0]


@once_per_file
def magic_mimetype(data: Data) -> str | None:
    """Return the MIME type, or None if libmagic is missing or does not know the format."""
    engine = _engine()
    if engine is None:
        return None
    from magic import MagicException

    head = data[:_HEAD_BYTES]
    if not head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(_PDF):
        head = head.replace(_PDF, b"%PDF ")  # libmagic takes a mere mention for the signature
    try:
        mimetype = engine.from_buffer(head)
    except MagicException:
        return None
    return None if mimetype == "application/octet-stream" else mimetype
