"""The plain values in which records leave a reader, and the way back to records.

A record is a HEAD, any streamed KEYWORDs, any paragraphs and, if it has such long results, a TAIL
with the errors that they raised. They hold only built-in types, so `marshal` can carry them.
"""

from __future__ import annotations

from extract.model.content import Hot, Paragraph, Part
from extract.model.errors import Setback
from extract.model.keyword import Keyword
from extract.model.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    Event = tuple[Any, ...]

HEAD, KEYWORD, PLAIN, HOT, MIXED, TAIL = range(6)


def head_event(record: Record, *, streams: bool = False, text: bool = False) -> Event:
    keywords = [(keyword.type, keyword.value, keyword.plugin) for keyword in record.keywords]
    parts = [(part.name, part.mimetype, part.content) for part in record.parts]
    found = (keywords, _packed(record.errors), record.plugins, parts, record.trace)
    return (HEAD, record.path, record.parent, streams, text, *found)


def tail_event(errors: list[str], trace: list[Any]) -> Event:
    return TAIL, _packed(errors), trace


def _packed(errors: list[str]) -> list[tuple[str, bool]]:
    return [(str(error), isinstance(error, Setback)) for error in errors]


def _unpacked(errors: list[tuple[str, bool]]) -> list[str]:
    return [Setback(error) if is_setback else error for error, is_setback in errors]


def failure_event(path: str, error: str, parent: str | None = None) -> Event:
    record = Record(path, parent=parent)
    record.errors.append(error)
    return head_event(record)


def leaves_open(event: Event) -> bool:
    """Say whether the record that this event belongs to still needs its TAIL."""
    return bool(event[3] or event[4] if event[0] == HEAD else event[0] != TAIL)


def assemble(
    events: Iterator[Event], report: Callable[[str, str], None] = lambda path, error: None
) -> Iterator[Record]:
    """Yield each record as soon as its head arrives.

    Whatever is left of a record's long results is skipped when the next record is asked for.
    Only then are all its errors known, and `report` hears of them.
    """
    for event in events:
        _, path, parent, streams, text, keywords, errors, plugins, parts, trace = event
        record = Record(path, [Keyword(*fields) for fields in keywords], parent)
        errors = _unpacked(errors)
        record.errors, record.plugins, record.trace = errors, plugins, trace
        if parts:
            record.parts = [Part(*fields) for fields in parts]
        tail = _Tail(record, events) if streams or text else None
        if tail:
            record.streamed = tail.keywords() if streams else None
            record.paragraphs = tail.paragraphs() if text else None
        yield record
        if tail:
            tail.skip()
        for error in errors:
            report(path, error)


class _Tail:
    """Reads one record's long results from the stream of events."""

    def __init__(self, record: Record, events: Iterator[Event]) -> None:
        self._errors = record.errors
        self._trace = record.trace
        self._events = events
        self._ahead: Event | None = None
        self._ended = False

    def _rest(self) -> Iterator[Event]:
        while not self._ended:
            event, self._ahead = self._ahead or next(self._events), None
            if event[0] == TAIL:
                self._ended = True
                self._errors += [
                    error for error in _unpacked(event[1]) if error not in self._errors
                ]
                self._trace += event[2]
            else:
                yield event

    def keywords(self) -> Iterator[Keyword]:
        for event in self._rest():
            if event[0] != KEYWORD:
                self._ahead = event
                return
            yield Keyword(*event[1:])

    def paragraphs(self) -> Iterator[str]:
        for event in self._rest():
            if event[0] == PLAIN:
                yield event[1]
            elif event[0] == HOT:
                yield Hot(event[1])
            elif event[0] == MIXED:
                yield Paragraph(event[1], event[2])

    def skip(self) -> None:
        for _ in self._rest():
            pass
