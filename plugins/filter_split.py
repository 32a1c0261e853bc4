"""Add the pieces of each value as `split` keywords, as -s does."""

from extract import Forward, Keyword, Record

_SHORTEST_PIECE_BYTES = 3


class Filter:
    """separators: the characters at which values are cut."""

    def __init__(self, *, separators: str = " \n._,%@-[](){}") -> None:
        for escape, character in ((r"\n", "\n"), (r"\r", "\r"), (r"\t", "\t"), (r"\b", "\b")):
            separators = separators.replace(escape, character)
        self._cuts = dict.fromkeys(map(ord, separators), "\0")

    def process(self, record: Record, forward: Forward) -> None:
        record.keywords += [
            Keyword("split", piece)
            for keyword in record.keywords
            if isinstance(keyword.value, str)
            for piece in keyword.value.translate(self._cuts).split("\0")
            if len(piece.encode()) >= _SHORTEST_PIECE_BYTES and piece != keyword.value
        ]
        forward(record)
