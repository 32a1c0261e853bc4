"""Lets a long scan tell the time limit that it is still getting somewhere."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

listeners: list[Callable[[], None]] = []


def report_progress() -> None:
    """Restart the time limit. Call it only after moving forward through the file."""
    for listener in listeners:
        listener()
