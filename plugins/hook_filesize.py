"""Decline the files that are too small or too large."""

from extract import ConfigError


class Hook:
    """min: the smallest size to read, in bytes.
    max: the largest size to read, in bytes."""

    def __init__(self, *, min: int = 0, max: int | None = None) -> None:
        if min < 0 or (max is not None and max < min):
            raise ConfigError("min must be at least 0, and max at least min")
        self._smallest = min
        self._largest = max

    def blacklist_size(self, url: str, size: int) -> bool:
        return size < self._smallest or (self._largest is not None and size > self._largest)
