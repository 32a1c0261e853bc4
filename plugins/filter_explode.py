"""Make one record for each value of a keyword type."""

from extract import Forward, Keyword, Record, resolve_type


class Filter:
    """type: the type to explode, such as "keywords". A record without it passes unchanged."""

    def __init__(self, *, type: str) -> None:
        self._type = resolve_type(type)[0]

    def process(self, record: Record, forward: Forward) -> None:
        chosen = [keyword for keyword in record.keywords if keyword.type == self._type]
        if len(chosen) < 2:
            forward(record)
            return
        place = record.keywords.index(chosen[0])
        record.keywords = [keyword for keyword in record.keywords if keyword.type != self._type]
        for keyword in chosen:
            twin = record.copy()
            twin.keywords.insert(place, Keyword(keyword.type, keyword.value, keyword.plugin))
            forward(twin)
