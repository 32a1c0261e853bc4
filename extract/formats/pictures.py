"""Small, upright copies of pictures, for thumbnails and previews."""

from __future__ import annotations

import io

from extract import limits
from extract.formats.damage import parsing
from extract.formats.streams import open_stream
from extract.model.content import Part
from extract.model.errors import ParseError, UnsupportedInput
from extract.model.keyword import Keyword

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import BinaryIO

    from PIL.Image import Image

    from extract.model.mapped import Data

PREVIEW_SIDE = 1024
# What Pillow's readers raise for damage, besides the errors that `parsing` knows.
PILLOW_ERRORS = (SyntaxError, RuntimeError, KeyError, TypeError, ZeroDivisionError, AssertionError)
# Pillow would also take PostScript, and hand it to Ghostscript.
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "AVIF", "ICO", "JPEG2000", "PSD", "PCX")
# Pillow's Transpose values that undo each Exif orientation.
_TRANSPOSES = {2: 0, 3: 3, 4: 1, 5: 5, 6: 4, 7: 6, 8: 2}
_ORIENTATION_TAG = 0x112
_COLOR_SPACES = {"1": "grayscale", "L": "grayscale", "P": "indexed", "RGB": "RGB", "RGBA": "RGBA"}


class unguarded_pillow:  # noqa: N801 - it is used like a function
    """Lift Pillow's pixel limit and silence its warnings, for one block.

    Both are settings of the whole process. The limit stops Pillow from even telling a large
    picture's size, so whoever decodes inside the block checks the size first.
    """

    def __enter__(self) -> None:
        import warnings

        from PIL import Image

        self._warnings = warnings.catch_warnings(action="ignore")
        self._warnings.__enter__()
        self._limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None

    def __exit__(self, *error: object) -> None:
        from PIL import Image

        Image.MAX_IMAGE_PIXELS = self._limit
        self._warnings.__exit__(None, None, None)


def picture_preview(data: Data) -> Iterator[Part]:
    """Yield the file's picture as the one part of its preview."""
    content, mimetype = small_copy(data, PREVIEW_SIDE)
    yield Part("picture.png" if mimetype == "image/png" else "picture.jpg", mimetype, content)


def small_copy(data: Data, side: int) -> tuple[bytes, str]:
    """Like `shrink`, for a whole file. A camera's raw file is shown by the JPEG picture in it."""
    from extract.formats.images.embedded import embedded_jpeg

    with parsing("the raw file"):
        embedded = embedded_jpeg(data)
    if embedded:
        return shrink(io.BytesIO(embedded[0]), side, embedded[1])
    with open_stream(data) as stream:
        return shrink(stream, side)


def header_keywords(data: Data, reader: Callable[[BinaryIO], Image]) -> list[Keyword]:
    """Return what one of Pillow's classes reads in a header, or [] if it refuses the picture."""
    from extract.formats.images.values import resolution_keyword, size_keyword

    # Unlike Image.open, the classes neither check the pixel limit nor load other formats.
    with open_stream(data) as stream:
        try:
            picture = reader(stream)
        except (OSError, ValueError, *PILLOW_ERRORS):
            return []
    return [
        size_keyword(*picture.size),
        Keyword("color space", _COLOR_SPACES.get(picture.mode)),
        resolution_keyword(*picture.info.get("dpi", (None, None))),
    ]


def shrink(stream: BinaryIO, side: int, orientation: int | None = None) -> tuple[bytes, str]:
    """Return an upright copy without metadata, at most `side` pixels a side, and its MIME type.

    `orientation` is an Exif value that overrides the picture's own. Raise UnsupportedInput if
    Pillow does not read the picture, and ParseError if it is damaged or too large.
    """
    from PIL import Image

    with parsing("the picture", (), *PILLOW_ERRORS), unguarded_pillow():
        try:
            picture: Image.Image = Image.open(stream, formats=(*_FORMATS, "CUR"))
        except (OSError, ValueError, *PILLOW_ERRORS) as error:
            # A header that Pillow refuses may be sound: it knows only the common variants.
            raise UnsupportedInput("this kind of picture cannot be decoded") from error
        picture.draft("RGB", (2 * side, 2 * side))  # JPEG decodes at a fraction of its size
        if picture.width * picture.height > limits.DECODED_PIXELS:
            raise ParseError(f"the picture has more than {limits.DECODED_PIXELS:,} pixels to draw")
        picture.load()
        orientation = orientation or picture.getexif().get(_ORIENTATION_TAG)
        picture = _in_display_colors(picture)
        picture.thumbnail((side, side))
        if orientation in _TRANSPOSES:
            picture = picture.transpose(Image.Transpose(_TRANSPOSES[orientation]))
        picture.info = {}
        kind = "PNG" if picture.mode == "RGBA" else "JPEG"
        encoded = io.BytesIO()
        picture.save(encoded, kind, quality=85)
    return encoded.getvalue(), f"image/{kind.lower()}"


def _in_display_colors(picture: Image) -> Image:
    if picture.mode.startswith(("I", "F")):
        # Converting would clip deep samples to white, so they are scaled to 8 bits first.
        picture = picture.convert("F")
        brightest = picture.getextrema()[1]
        scale = 255 / brightest if isinstance(brightest, float) and brightest > 0 else 1
        return picture.point(lambda sample: sample * scale).convert("L")
    mode = "RGBA" if picture.has_transparency_data else "L" if picture.mode in "1L" else "RGB"
    return picture if picture.mode == mode else picture.convert(mode)
