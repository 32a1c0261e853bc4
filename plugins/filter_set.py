"""Give every record default values, or override the ones it has."""

from datetime import date

from extract import ConfigError, Forward, Keyword, Record, resolve_type

Given = str | float | bool | date
Table = dict[str, Given | list[Given]]


class Filter:
    """defaults: values for the types that a record lacks, such as { language = "en" }.
    overrides: values that replace a record's own; an empty list removes the type."""

    def __init__(self, *, defaults: Table | None = None, overrides: Table | None = None) -> None:
        if not defaults and not overrides:
            raise ConfigError("give defaults or overrides")
        self._defaults = _by_type(defaults or {})
        self._overrides = _by_type(overrides or {})

    def process(self, record: Record, forward: Forward) -> None:
        present = {keyword.type for keyword in record.keywords}
        missing = {name: values for name, values in self._defaults.items() if name not in present}
        record.keywords = [k for k in record.keywords if k.type not in self._overrides]
        for name, values in (missing | self._overrides).items():
            record.keywords += [Keyword(name, value) for value in values]
        forward(record)


def _by_type(table: Table) -> dict[str, list[Given]]:
    return {
        resolve_type(name)[0]: given if isinstance(given, list) else [given]
        for name, given in table.items()
    }
