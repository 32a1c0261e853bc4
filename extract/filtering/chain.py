"""Passes each record through the filters in order, and counts what goes in and out."""

from __future__ import annotations

from extract.model.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Any

    from extract.registry.plugin import Plugin


class Link:
    """One filter in the chain."""

    def __init__(self, plugin: Plugin, instance: Any, report: Callable[[str, str], None]) -> None:
        self.name = plugin.name
        self.uses: Collection[str] = getattr(instance, "uses", ())
        self.taken = self.forwarded = 0
        self.next: Callable[[Record], None] = lambda record: None
        self._plugin = plugin
        self._process = instance.process
        self._streaming = getattr(instance, "streaming", False)
        self._report = report

    def take(self, record: Record) -> None:
        self.taken += 1
        if not self._streaming:
            record.collect()
        try:
            if self._process(record, self._forward) is record:
                raise TypeError("process must call forward(record), not return it")
        except Exception as error:  # noqa: BLE001 - a stranger's filter can raise anything
            # The record goes no further: the filter may have been there to hold something back.
            self._report(record.path, self._plugin.describe_failure(error))

    def _forward(self, record: Record) -> None:
        if not isinstance(record, Record):
            raise TypeError(f"forward() takes a Record, not a {type(record).__name__}")
        if not self._streaming:
            from extract.model.tidy import retidy

            retidy(record, self.name)
        self.forwarded += 1
        self.next(record)


class FilterChain:
    def __init__(self, links: list[Link]) -> None:
        self.links = links
        self._passed: list[Record] = []
        self._first: Callable[[Record], None] = self._passed.append
        for link in reversed(links):
            link.next, self._first = self._first, link.take

    def process(self, record: Record) -> list[Record]:
        """Return the records that come out of the chain for this one."""
        self._first(record)
        passed = self._passed.copy()
        self._passed.clear()
        return passed
