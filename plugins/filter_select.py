"""Keep or drop keywords by their type, as -p and -x do."""

from __future__ import annotations

from extract import Forward, Keyword, Record, resolve_type


class Filter:
    """types: the only types to keep, if any are named.
    exclude: the types to drop."""

    streaming = True

    def __init__(self, *, types: list[str] | None = None, exclude: list[str] | None = None) -> None:
        self.uses = {name for given in types or () for name in resolve_type(given)}
        self._dropped = {name for given in exclude or () for name in resolve_type(given)}

    def _keeps(self, keyword: Keyword) -> bool:
        return (not self.uses or keyword.type in self.uses) and keyword.type not in self._dropped

    def process(self, record: Record, forward: Forward) -> None:
        record.keywords = list(filter(self._keeps, record.keywords))
        if record.streamed is not None:
            record.streamed = filter(self._keeps, record.streamed)
        forward(record)
