"""Reads one URL or, under -R, every document that its origin's pages link to."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import httpx
from protego import Protego

from extract import limits
from extract.crawl.fetch import AGENT, Fetcher, FetchError, declared_size, download, origin
from extract.crawl.globs import Globs
from extract.crawl.hooks import Hooks
from extract.model.errors import cause_of
from extract.model.job import PAUSE, Job
from extract.reading.spool import Spool
from extract.settings import Settings

_PAGE_TYPES = ("text/html", "application/xhtml+xml")


class _Link(NamedTuple):
    url: httpx.URL
    depth: int = 0
    source: str = ""
    text: str = ""


class Site:
    def __init__(self, address: str, settings: Settings, globs: Globs, hooks: Hooks) -> None:
        self._address = address
        self._settings = settings
        self._globs = globs
        self._hooks = hooks
        self._depth = limits.WEB_DEPTH if settings.depth is None else settings.depth
        self._robots = Protego.parse("")
        self._queue: deque[_Link] = deque()
        self._seen: set[str] = set()
        self._too_deep = False
        self._left_for = ""

    def jobs(self) -> Iterator[Job]:
        yield PAUSE
        name = self._address
        try:
            given = httpx.URL(name)
            # A password in the URL is used, but never shown or stored.
            start = given.copy_with(fragment=None, userinfo=b"", raw_path=given.raw_path)
            name = str(start) if given.userinfo else name
            self._origin = origin(start)
            delay = self._settings.delay if self._settings.recursive else 0
            with closing(Fetcher(given, self._settings.timeout, delay)) as self._fetcher:
                if self._settings.recursive:
                    self._read_robots(start)
                    if not self._robots.can_fetch(str(start), AGENT):
                        raise FetchError("robots.txt does not allow crawling it")
                yield from self._crawl(start, name)
        except (OSError, httpx.InvalidURL, UnicodeError) as error:
            yield Job(name, error=cause_of(error))

    def _read_robots(self, start: httpx.URL) -> None:
        """As RFC 9309 says: a missing file allows everything, and a failing server nothing."""
        try:
            robots = start.join("/robots.txt")
            response = self._fetcher.open(robots, lambda url: origin(url) == self._origin)
            if response is None:
                return
            with Spool() as spool:
                download(response, spool, limits.BLOCK_BYTES)
                with open(spool.make_location(), encoding="utf-8-sig", errors="replace") as file:
                    self._robots = Protego.parse(file.read())
        except FetchError as error:
            if not 400 <= error.status < 500:
                raise FetchError(f"cannot read robots.txt: {error}") from error
        asked = self._robots.crawl_delay(AGENT) or 0
        if not asked <= limits.WEB_SECONDS:
            raise FetchError(f"robots.txt asks for {asked:g} s between requests")
        self._fetcher.delay = max(self._fetcher.delay, asked)

    def _crawl(self, start: httpx.URL, start_name: str) -> Iterator[Job]:
        self._seen.add(str(start))
        self._queue.append(_Link(start))
        while self._queue:
            link = self._queue.popleft()
            name = str(link.url) if link.depth else start_name
            with Spool() as spool:
                try:
                    job = self._visit(link, name, spool)
                except OSError as error:
                    job = Job(name, error=cause_of(error))
                if job:
                    yield job
                    yield PAUSE  # the spool must last until it has been read
        if len(self._seen) > limits.WEB_ADDRESSES:
            raise FetchError(
                f"the crawl stopped at the limit of {limits.WEB_ADDRESSES:,} addresses"
            )
        if self._too_deep and self._settings.depth is None:
            raise FetchError(f"links more than {self._depth} deep were not followed; see --depth")

    def _visit(self, link: _Link, name: str, spool: Spool) -> Job | None:
        if self._hooks.fire("blacklist", name, name, link.source, link.text):
            self._hooks.decide(name, declined=True)
            return None
        self._left_for = ""
        response = self._fetcher.open(link.url, lambda url: self._may_redirect(url, name))
        if response is None:
            if self._left_for and not link.depth:
                raise FetchError(
                    f"it redirects to another origin; name {self._left_for} to crawl it"
                )
            return None
        with closing(response):
            kind = response.headers.get("Content-Type", "").lower()
            has_links = self._settings.recursive and kind.startswith(_PAGE_TYPES)
            wanted = self._globs.includes(response.url.path)
            size = declared_size(response)
            if wanted and size is not None:
                wanted = self._fits(name, size)
            if wanted or has_links:
                download(response, spool, limits.WEB_BYTES)
        if has_links and spool.size <= limits.BLOCK_BYTES:
            self._follow_links(link, response.url, spool)
        if wanted and size is None:
            wanted = self._fits(name, spool.size)
        if link.depth:
            name = str(response.url)
        return Job(name, spool.make_location()) if wanted else None

    def _fits(self, name: str, size: int) -> bool:
        return self._hooks.decide(name, self._hooks.fire("blacklist_size", name, name, size))

    def _may_redirect(self, url: httpx.URL, source: str) -> bool:
        if self._settings.recursive:
            if origin(url) != self._origin:
                self._left_for = str(url)
            if not self._is_new(url):
                return False
            self._seen.add(str(url))
        if self._hooks.fire("blacklist", str(url), str(url), source, ""):
            return self._hooks.decide(str(url), declined=True)
        return True

    def _is_new(self, url: httpx.URL) -> bool:
        folders = url.path.rstrip("/").split("/")
        return (
            origin(url) == self._origin
            and str(url) not in self._seen
            and len(self._seen) <= limits.WEB_ADDRESSES
            and not any(
                self._globs.ignores("/".join(folders[: n + 1])) for n in range(1, len(folders))
            )
            and self._robots.can_fetch(str(url), AGENT)
        )

    def _follow_links(self, page: _Link, base: httpx.URL, spool: Spool) -> None:
        from extract.formats.html import html_links

        with open(spool.make_location(), "rb") as file:
            links = html_links(file.read())
        for target, text in links:
            try:
                url = base.join(target.strip())
                url = url.copy_with(fragment=None, userinfo=b"", raw_path=url.raw_path)
            except (httpx.InvalidURL, ValueError):
                continue
            if not self._is_new(url):
                continue
            if page.depth < self._depth:
                self._seen.add(str(url))
                self._queue.append(_Link(url, page.depth + 1, str(base), text))
            else:
                self._too_deep = True
