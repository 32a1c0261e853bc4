"""The exceptions that plugins raise and the pipeline understands."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from extract.model.keyword import Keyword


class ParseError(Exception):
    """The file is in this plugin's format, but damaged. `keywords` is what was read so far."""

    def __init__(self, message: str, keywords: Iterable[Keyword] = ()) -> None:
        super().__init__(message)
        self.keywords = list(keywords)


class ReadingFailed(ParseError):
    """A plugin or the machine is at fault, not the file."""


class Setback(str):
    """The message of an error that is no fault of the file, so reading it again may succeed."""

    __slots__ = ()


class UnsupportedInput(Exception):
    """The plugin cannot do this for this file; the next plugin is asked."""


class UnsupportedOutput(Exception):
    """The plugin cannot make this preview type; it is asked for its next one."""


class ConfigError(Exception):
    """An option or a setting is wrong. It is reported before any file is read."""


def cause_of(error: BaseException) -> str:
    """Say what went wrong in one line, without the path that an OSError repeats."""
    text = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    return " ".join(text.split())[:300] or type(error).__name__


def message_of(error: ParseError) -> str:
    """Return what goes among a record's errors."""
    message = str(error) if len(str(error)) < 1000 else cause_of(error)
    return Setback(message) if isinstance(error, ReadingFailed) else message
