"""One fact about a file."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from datetime import date
    from typing import Any, TypeAlias

    # Dates and None are for plugins' convenience: tidying turns them into text or drops them.
    Value: TypeAlias = str | int | float | bool | bytes | date | None
    Options: TypeAlias = dict[str, Any]
else:
    Value = object
    Options = dict


class Keyword:
    """A type from the vocabulary and its value. `plugin` names the plugin that found it."""

    __slots__ = ("plugin", "type", "value")
    __match_args__ = ("type", "value")

    def __init__(self, type: str, value: Value, plugin: str = "") -> None:
        self.type = type
        self.value = value
        self.plugin = plugin

    def __iter__(self) -> Iterator[Any]:
        return iter((self.type, self.value))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Keyword) and (self.type, self.value) == (other.type, other.value)

    def __hash__(self) -> int:
        return hash((self.type, self.value))

    def __repr__(self) -> str:
        return f"Keyword({self.type!r}, {self.value!r})"


def mimetype_of(keywords: Iterable[Keyword]) -> str | None:
    """Return the MIME type among the keywords, if a plugin has named one."""
    for keyword in keywords:
        if keyword.type == "mimetype":
            return str(keyword.value)
    return None


def without_duplicates(keywords: list[Keyword], mode: str = "default") -> list[Keyword]:
    """Keep the first of each repeat.

    "type" drops a repeated value within its type, "value" drops it whatever the type, and
    "default" is "type" plus any `unknown` that repeats the value of a known type.
    """
    if mode == "value":
        copies = ("unknown", "split")
        # True equals 1 and 1.0 in Python, so the class is part of the comparison.
        owners: dict[tuple[type, Value], Keyword] = {}
        for keyword in sorted(keywords, key=lambda keyword: keyword.type in copies):
            owners.setdefault((type(keyword.value), keyword.value), keyword)
        kept = [k for k in keywords if owners[type(k.value), k.value].type == k.type]
        return without_duplicates(kept, "type")
    seen = set()
    kept = []
    has_unknown = False
    for keyword in keywords:
        fact = (keyword.type, keyword.value)
        if fact not in seen:
            seen.add(fact)
            kept.append(keyword)
            has_unknown = has_unknown or keyword.type == "unknown"
    if has_unknown and mode == "default":
        known = {keyword.value for keyword in kept if keyword.type != "unknown"}
        return [k for k in kept if k.type != "unknown" or k.value not in known]
    return kept
