"""Keep only the records that have all of some keyword types."""

from extract import ConfigError, Forward, Record, resolve_type


class Filter:
    """types: the types that a record must have, such as ["title", "artist"]."""

    def __init__(self, *, types: list[str]) -> None:
        if not types:
            raise ConfigError("types is empty; name at least one keyword type")
        self._meanings = [resolve_type(given) for given in types]
        self.uses = {name for names in self._meanings for name in names}

    def process(self, record: Record, forward: Forward) -> None:
        present = {keyword.type for keyword in record.keywords}
        if all(present.intersection(names) for names in self._meanings):
            forward(record)
