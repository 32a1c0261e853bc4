"""The keyword types. `vocabulary.tsv` declares each once; plugins may declare more."""

from __future__ import annotations

import os

from extract.model.errors import ConfigError

KINDS = ("text", "exact", "integer", "number", "date", "boolean", "binary")


class KeywordType:
    """How values of one type are tidied, shown, searched and judged by --leaks."""

    __slots__ = ("aliases", "kind", "name", "personal", "searched", "single", "unit")

    def __init__(
        self, name: str, kind: str = "text", unit: str = "", traits: str = "", aliases: str = ""
    ) -> None:
        self.name = name
        self.kind = kind
        self.unit = unit
        self.single = "single" in traits  # a file has one, so the first one found is kept
        self.personal = "personal" in traits
        self.searched = "unsearched" not in traits
        self.aliases = tuple(aliases.split(";")) if aliases else ()


def _read_table() -> dict[str, KeywordType]:
    with open(os.path.join(os.path.dirname(__file__), "vocabulary.tsv"), "rb") as table:
        rows = [line.split("\t") for line in table.read().decode().splitlines()[1:]]
    return {row[0]: KeywordType(*row) for row in rows}


KEYWORD_TYPES = _read_table()


def _folded(name: str) -> str:
    return name.casefold().replace("_", " ").replace("-", " ")


def types_named(name: str) -> list[str]:
    """Return every type that a user may mean by `name`, whatever its case; itself first."""
    wanted = _folded(name)
    types = KEYWORD_TYPES.values()
    exact = [each.name for each in types if _folded(each.name) == wanted]
    return exact + [each.name for each in types if wanted in map(_folded, each.aliases)]


def resolve_type(name: str) -> list[str]:
    """Like `types_named`, but an unknown name is an error that suggests the nearest."""
    if found := types_named(name):
        return found
    from difflib import get_close_matches

    names = {_folded(known): known for known in KEYWORD_TYPES}
    nearest = get_close_matches(_folded(name), names, n=1)
    hint = f"did you mean {names[nearest[0]]!r}? " if nearest else ""
    raise ConfigError(f"unknown keyword type {name!r}; {hint}`extract -L` lists them")
