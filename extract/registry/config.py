"""Reads a --config file: `[[hook]]`, `[[filter]]` and `[plugin.NAME]` tables."""

from __future__ import annotations

from extract.model.errors import ConfigError, cause_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from extract.model.keyword import Options


class Config:
    def __init__(self, path: str | None) -> None:
        tables = _read_toml(path) if path else {}
        for key in tables.keys() - {"hook", "filter", "plugin"}:
            raise ConfigError(f"{path}: {key!r} is none of [[hook]], [[filter]] and [plugin.NAME]")
        self.hooks = _named_tables(path, "hook", tables.get("hook", []))
        self.filters = _named_tables(path, "filter", tables.get("filter", []))
        self.plugins: dict[str, Options] = tables.get("plugin", {})
        if not isinstance(self.plugins, dict) or not _all_tables(list(self.plugins.values())):
            raise ConfigError(f"{path}: a plugin's settings go under [plugin.NAME]")


def _read_toml(path: str) -> dict[str, Any]:
    import tomllib

    try:
        with open(path, encoding="utf-8-sig") as file:
            return tomllib.loads(file.read())
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path}: TOML must be saved as UTF-8") from error
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise ConfigError(f"{path}: {cause_of(error)}") from error


def _all_tables(items: object) -> bool:
    return isinstance(items, list) and all(isinstance(item, dict) for item in items)


def _named_tables(path: str | None, role: str, tables: Any) -> list[tuple[str, Options]]:
    if not _all_tables(tables):
        raise ConfigError(f"{path}: write each {role} as [[{role}]], with double brackets")
    if not all(isinstance(table.get("name"), str) for table in tables):
        raise ConfigError(f'{path}: each [[{role}]] needs a name, such as name = "{role}"')
    return [(table.pop("name"), table) for table in tables]
