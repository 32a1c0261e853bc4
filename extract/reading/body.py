"""Runs the plugins' optional functions, which read more than a file's properties."""

from __future__ import annotations

from extract import limits
from extract.model.content import Hot, Paragraph
from extract.model.errors import ParseError, UnsupportedInput, UnsupportedOutput
from extract.model.keyword import Keyword
from extract.model.tidy import tidy_keyword, whole_characters
from extract.reading.events import HOT, KEYWORD, MIXED, PLAIN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from extract.reading.chain import Chain
    from extract.reading.events import Event
    from extract.registry.plugin import Plugin


def providers(chain: Chain, function: str) -> list[Plugin]:
    """Return the plugins to ask, in order: those that took the file, its owner first.

    The others that ran come after, in case those pass. They are not asked otherwise, since a plugin
    that returned `prev` has said that the file is not its own. But `stream` and `hidden` add
    to what others find, and are asked of every plugin that ran.
    """
    if function in ("stream", "hidden"):
        return [plugin for plugin in chain.ran if plugin.function(function)]
    taking = [plugin for plugin in chain.accepted if plugin.function(function)]
    if not taking:
        return taking
    return taking + [p for p in chain.ran if p not in taking and p.function(function)]


def results(
    chain: Chain, function: str, kind: type, *, from_all: bool = False
) -> Iterator[tuple[Plugin, Any]]:
    """Yield what the first willing plugin gives or, with `from_all`, what each of them gives."""
    for plugin in providers(chain, function):
        chain.rewind()
        try:
            for item in chain.guard.iterate(plugin, function, kind, chain.path, chain.data):
                yield plugin, item
        except (UnsupportedInput, UnsupportedOutput):
            continue
        except ParseError as error:
            chain.report(plugin, error)
            for keyword in error.keywords if kind is Keyword else ():
                yield plugin, keyword
        if not from_all:
            return


def _keywords(chain: Chain, function: str) -> Iterator[Keyword]:
    for plugin, keyword in results(chain, function, Keyword, from_all=True):
        try:
            if tidied := chain.guard.call(plugin, tidy_keyword, keyword, plugin.name):
                yield tidied
        except ParseError as error:
            chain.report(plugin, error)


def hidden_keywords(chain: Chain) -> list[Keyword]:
    found: list[Keyword] = []
    for keyword in _keywords(chain, "hidden"):
        if len(found) == limits.KEYWORDS:
            chain.errors.append(f"only the first {limits.KEYWORDS:,} hidden keywords are shown")
            break
        found.append(keyword)
    return found


def streamed_events(chain: Chain) -> Iterator[Event]:
    for keyword in _keywords(chain, "stream"):
        yield KEYWORD, keyword.type, keyword.value, keyword.plugin


def text_events(chain: Chain) -> Iterator[Event]:
    if chain.request.children and any(p.claims.get("text of children") for p in chain.accepted):
        return
    for _, paragraph in results(chain, "text", str):
        if not (text := _tidy_paragraph(paragraph)):
            continue
        if isinstance(paragraph, Hot):
            yield HOT, text.strip()
        elif isinstance(paragraph, Paragraph) and paragraph.hot:
            yield MIXED, text, [run for run in map(_tidy_paragraph, paragraph.hot) if run]
        else:
            yield PLAIN, text


def _tidy_paragraph(paragraph: str) -> str:
    text = str.__str__(paragraph).rstrip()
    if text.isprintable() or text.replace("\t", " ").isprintable():
        return text
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for invisible in "\0\ufeff\xad":
        text = text.replace(invisible, "")
    return whole_characters(text).strip("\n")
