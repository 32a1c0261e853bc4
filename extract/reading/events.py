"""The plain values in which records leave a reader, and the way back to records.

A record is a HEAD, any streamed KEYWORDs, any paragraphs and, if it has such long results, a TAIL
with the errors that they raised. They hold only built-in types, so `marshal` can carry them.
"""

from __future__ import annotations

from extract.model.content import Hot, Paragraph, Part
from extract.model.keyword import Keyword
from extract.model.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Event = tuple[Any, ...]

HEAD, KEYWORD, PLAIN, HOT, MIXED, TAIL, PAUSED = range(7)


def head_event(record: Record, *, streams: bool = False, text: bool = False) -> Event:
    keywords = [(keyword.type, keyword.value, keyword.plugin) for keyword in record.keywords]
    parts = [(part.name, part.mimetype, part.content) for part in record.parts]
    found = (keywords, record.errors, record.plugins, parts, record.trace)
    return (HEAD, record.path, record.parent, streams, text, *found)


def failure_event(path: str, error: str, parent: str | None = None) -> Event:
    record = Record(path, parent=parent)
    record.errors.append(error)
    return head_event(record)


def has_tail(head: Event) -> bool:
    return bool(head[3] or head[4])


def assemble(events: Iterator[Event]) -> Iterator[Record | None]:
    """Yield each record as soon as its head arrives, and None where the input pauses.

    Whatever is left of a record's long results is skipped when the next record is asked for.
    """
    for event in events:
        if event[0] == PAUSED:
            yield None
            continue
        _, path, parent, streams, text, keywords, errors, plugins, parts, trace = event
        record = Record(path, [Keyword(*fields) for fields in keywords], parent)
        record.errors, record.plugins, record.trace = errors, plugins, trace
        if parts:
            record.parts = [Part(*fields) for fields in parts]
        if not has_tail(event):
            yield record
            continue
        tail = _Tail(record, events)
        record.streamed = tail.keywords() if streams else None
        record.paragraphs = tail.paragraphs() if text else None
        yield record
        tail.skip()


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
                self._errors += [error for error in event[1] if error not in self._errors]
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
