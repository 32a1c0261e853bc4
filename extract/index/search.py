"""Finds the records that match a query, best first."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence

from extract.index.query import Query, Term
from extract.index.rows import SEARCHED_COLUMNS, indexed_values, stored_record
from extract.index.snippet import Snippet, cut_snippet
from extract.index.terms import MATCH_END, MATCH_START, bare_letters
from extract.model.record import Record

_WEIGHTS = {"title": 12, "fields": 3, "name": 4, "exact": 3, "hot": 5, "body": 1}
_RANK = f"bm25(words, {', '.join(str(_WEIGHTS[column]) for column in SEARCHED_COLUMNS)})"
_SNIPPET_COLUMNS = ("body", "title", "fields", "name")


class Search:
    def __init__(self, connection: sqlite3.Connection, query: Query) -> None:
        self._connection = connection
        self._query = query
        self._wanted = " AND ".join(map(_any_of, query.wanted))
        connection.execute("BEGIN")  # one view of the index, though it is being written

    def hits(self, tests: Sequence[Callable[[Record], bool]]) -> Iterator[tuple[int, Record]]:
        """Yield each record that matches and passes the tests, with its id."""
        # FTS5 alone decides on a group, unless one of its terms needs a closer look.
        doubtful = [g for g in self._query.wanted if any(term.types or term.prefix for term in g)]
        required = [self._matcher(group) for group in doubtful]
        excluded = self._matcher(self._query.unwanted)
        for (number,) in self._candidates():
            if not excluded(number) and all(matches(number) for matches in required):
                row = "SELECT path, parent, keywords FROM records WHERE id = ?"
                record = stored_record(*self._connection.execute(row, (number,)).fetchone())
                if all(test(record) for test in tests):
                    yield number, record

    def _candidates(self) -> Iterable[tuple[int]]:
        if not self._wanted:
            return self._connection.execute("SELECT id FROM records ORDER BY path")
        ranked = f"SELECT rowid FROM words WHERE words MATCH ? ORDER BY {_RANK}, rowid"
        return self._connection.execute(ranked, (self._wanted,))

    def _matcher(self, terms: list[Term]) -> Callable[[int], bool]:
        """Return the test of whether a record matches any of the terms."""
        found = [(self._ids(term), term.prefix) for term in terms]
        return lambda number: any(
            number in ids and (not prefix or self._has_word(number, prefix))
            for ids, prefix in found
        )

    def _ids(self, term: Term) -> set[int]:
        if not term.types:
            plain = "SELECT rowid FROM words WHERE words MATCH ?"
            return {number for (number,) in self._connection.execute(plain, (term.match,))}
        typed = (
            f"SELECT words.rowid, field_types, {_highlight('fields')} "
            "FROM words JOIN records ON records.id = words.rowid WHERE words MATCH ?"
        )
        return {
            number
            for number, types, lines in self._connection.execute(typed, (term.match,))
            for name, line in zip(types.split("\n"), lines.split("\n"), strict=False)
            if MATCH_START in line and name in term.types
        }

    def _has_word(self, number: int, prefix: str) -> bool:
        row = f"SELECT unstored, {', '.join(SEARCHED_COLUMNS)} FROM records WHERE id = ?"
        unstored, *stored = self._connection.execute(row, (number,)).fetchone()
        start = re.compile(rf"{prefix}(?<![^\W_]{prefix})")
        return any(start.search(bare_letters(text)) for text in indexed_values(stored, unstored))

    def snippet(self, number: int) -> Snippet:
        """Return the text around the match or, if it is in no stored text, the first words."""
        if self._wanted:
            columns = ", ".join(map(_highlight, _SNIPPET_COLUMNS))
            query = f"SELECT {columns} FROM words WHERE words MATCH ? AND rowid = ?"
            texts = self._connection.execute(query, (self._wanted, number)).fetchone()
        else:
            query = "SELECT substr(body, 1, 1000), title FROM records WHERE id = ?"
            texts = self._connection.execute(query, (number,)).fetchone()
        matching = [text for text in texts if text and MATCH_START in text]
        return cut_snippet(next(filter(None, [*matching, *texts[:2]]), ""))


def _any_of(terms: list[Term]) -> str:
    return f"({' OR '.join(term.match for term in terms)})"


def _highlight(column: str) -> str:
    # FTS5's snippet() takes time quadratic in the number of matches; highlight() is linear.
    marks = f"char({ord(MATCH_START)}), char({ord(MATCH_END)})"
    return f"highlight(words, {SEARCHED_COLUMNS.index(column)}, {marks})"
