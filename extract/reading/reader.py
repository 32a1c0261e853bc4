"""Turns one job into the events of its record, and of the records of the files inside it."""

from __future__ import annotations

import os
import stat

from extract import limits
from extract.model.content import Child
from extract.model.errors import ParseError, cause_of
from extract.model.keyword import Keyword
from extract.model.mapped import map_file
from extract.model.record import Record
from extract.model.tidy import tidy_keywords
from extract.reading.chain import Chain
from extract.reading.events import failure_event, head_event, tail_event
from extract.reading.guard import Guard
from extract.reading.identify import ClaimIndex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from extract.model.job import Job, Request
    from extract.model.mapped import Data
    from extract.reading.events import Event
    from extract.reading.unpack import Budget
    from extract.registry.plugin import Plugin

# An empty file cannot be mapped, and its few readers need only its length.
_NO_DATA: Data = b""  # type: ignore[assignment]


class Reader:
    """Reads files with one list of extractors, for one request."""

    def __init__(self, plugins: list[Plugin], request: Request) -> None:
        self.plugins = plugins
        self.request = request
        self.guard = Guard()
        self._claims = ClaimIndex(plugins)
        self._content_claims: ClaimIndex | None = None
        self._names_types = any(plugin.claims.get("fallback") == "last" for plugin in plugins)

    def events(self, job: Job) -> Iterator[Event]:
        location = job.location or job.path
        try:
            if job.error:
                raise OSError(job.error)
            status = os.stat(location)
            if stat.S_ISDIR(status.st_mode):
                raise OSError("is a folder; use -R to read the files in it")
            if not stat.S_ISREG(status.st_mode):
                raise OSError("is not a regular file; use - to read standard input")
            data = map_file(location) if status.st_size else None
        except (OSError, ValueError) as error:
            yield failure_event(job.path, cause_of(error))
            return
        try:
            yield from self._read(job.path, _NO_DATA if data is None else data)
        finally:
            if data is not None:
                data.release()

    def _read(
        self,
        path: str,
        data: Data,
        parent: str | None = None,
        budget: Budget | None = None,
        errors: list[str] | None = None,
    ) -> Iterator[Event]:
        chain = Chain(path, data, self.guard, self.request)
        chain.run(self._claims)
        if errors:  # a child that is cut short is damaged for that reason, and no other
            chain.errors[:] = errors
        if not data and not errors and self._names_types:
            chain.keywords.append(Keyword("mimetype", "application/x-empty", "mime"))
        if not any(plugin.function("unwrap") for plugin in chain.accepted):
            yield from self._describe(chain, chain, parent, budget)
            return
        from extract.reading.unpack import Budget, unwrapped

        budget = budget or Budget(len(data))
        request = self.request
        whole = request.text or request.children or request.hidden or request.preview
        with unwrapped(chain, self._claims_on_content(), budget, whole) as content:
            yield from self._describe(chain, content, parent, budget)

    def _claims_on_content(self) -> ClaimIndex:
        # Hashes, sizes and -B describe the file as it is stored, so they skip unpacked content.
        if self._content_claims is None:
            everywhere = {plugin for plugin, _ in self._claims.for_every_file}
            self._content_claims = ClaimIndex(
                p for p in self.plugins if p.claims.get("default", True) or p not in everywhere
            )
        return self._content_claims

    def _describe(
        self, chain: Chain, content: Chain, parent: str | None, budget: Budget | None
    ) -> Iterator[Event]:
        """Yield a file's record. `content` is the file itself, unless that is only a wrapper."""
        request = self.request
        keywords = chain.keywords
        streams = any(plugin.function("stream") for plugin in chain.ran)
        if streams or request.text or request.hidden or request.children:
            from extract.reading import body
        if request.hidden:
            keywords = tidy_keywords(keywords + body.hidden_keywords(content), "")
        if keywords and keywords[0].type != "mimetype":
            keywords.sort(key=lambda keyword: keyword.type != "mimetype")
        record = Record(chain.path, keywords, parent)
        record.plugins = [plugin.name for plugin in chain.offered]
        if request.preview:
            from extract.reading.preview import preview_parts

            record.parts = preview_parts(content, keywords)
        children = self._children(content) if request.children else None
        record.errors, record.trace = chain.errors, chain.trace.copy()
        yield head_event(record, streams=streams, text=request.text)
        if streams or request.text:
            if streams:
                yield from body.streamed_events(chain)
            if request.text:
                yield from body.text_events(content)
            yield tail_event(chain.errors, chain.trace[len(record.trace) :])
        if children:
            yield from self._descend(chain, children, budget)

    def _children(self, content: Chain) -> Iterator[tuple[Plugin, Child]] | None:
        """Start listing the children, so that an early failure lands on the parent's record."""
        from itertools import chain

        from extract.reading.body import results

        children = results(content, "children", Child)
        first = next(children, None)
        return chain([first], children) if first else None

    def _descend(
        self, chain: Chain, children: Iterator[tuple[Plugin, Child]], budget: Budget | None
    ) -> Iterator[Event]:
        from extract.reading.unpack import Budget, Unpacked

        budget = budget or Budget(len(chain.data))
        reported = len(chain.errors)
        budget.depth += 1
        for plugin, child in children:
            path = f"{chain.path}!/{str(child.name)[: limits.VALUE_CHARACTERS]}"
            try:
                budget.admit_child()
            except ParseError as refusal:
                yield failure_event(path, str(refusal), chain.path)
                break
            with Unpacked(chain, plugin, child, budget) as unpacked:
                data = _NO_DATA if unpacked.data is None else unpacked.data
                yield from self._read(path, data, chain.path, budget, unpacked.errors)
            if budget.refused:
                break
        budget.depth -= 1
        # The parent's record has gone, so later damage gets a record for what could not be listed.
        for error in chain.errors[reported:]:
            yield failure_event(f"{chain.path}!/", error, chain.path)
