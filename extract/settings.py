"""Everything that can be set for a run, with its default. The commands and `scan` share these."""

from __future__ import annotations

from extract import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Settings:
    # Which extractors
    default_plugins: bool = True
    libraries: Sequence[str] = ()
    languages: Sequence[str] = ()
    hashes: Sequence[str] = ()
    filename: bool = False
    config: str | None = None
    # What to read
    recursive: bool = False
    include: Sequence[str] = ()
    ignore: Sequence[str] = ()
    follow_links: bool = False
    depth: int | None = None
    delay: float = limits.WEB_DELAY_SECONDS
    # What to get from each file
    text: bool = False
    shows_keywords: bool = True
    children: bool = False
    leaks: bool = False
    previews: bool = False
    explain: bool = False
    # Which records and keywords to keep
    where: Sequence[str] = ()
    select: Sequence[str] = ()
    exclude: Sequence[str] = ()
    duplicates: str = "default"
    split: bool = False
    # Where to read
    jobs: int | None = None
    timeout: float = limits.TIMEOUT_SECONDS
    in_process: bool = False
    scheduler: str | None = None

    def __init__(self, **changes: object) -> None:
        for name, value in changes.items():
            if name not in Settings.__annotations__:
                raise TypeError(f"there is no setting {name!r}")
            is_list = isinstance(getattr(self, name), tuple)
            setattr(self, name, [value] if is_list and isinstance(value, str) else value)
