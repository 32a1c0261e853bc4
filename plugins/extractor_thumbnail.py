"""A thumbnail of any picture. Off by default: use `-l thumbnail` or `-l 'thumbnail(size=256)'`."""

from __future__ import annotations

from extract import ConfigError, Data, Keyword, Options, UnsupportedInput

CLAIMS = {
    "version": 1,
    "default": False,
    "mimetypes": ["image/*"],
    "aliases": ["thumbnailgtk", "thumbnailqt"],
}
_DEFAULT_SIDE = 128
_LARGEST_SIDE = 4096


def check_options(options: Options) -> None:
    if unknown := sorted(options.keys() - {"size", "value"}):
        raise ConfigError(f"unknown setting {unknown[0]!r}; the only one is size")
    _side(options)


def _side(options: Options) -> int:
    side = str(options.get("size", options.get("value", _DEFAULT_SIDE)))
    if not side.isdecimal() or not 1 <= int(side) <= _LARGEST_SIDE:
        raise ConfigError(
            f"size must be a number of pixels from 1 to {_LARGEST_SIDE}, not {side!r}"
        )
    return int(side)


def extract(filename: str, data: Data, prev: list[Keyword], options: Options) -> list[Keyword]:
    from extract.formats.pictures import small_copy

    try:
        return prev + [Keyword("thumbnail", small_copy(data, _side(options))[0])]
    except UnsupportedInput:
        return prev
