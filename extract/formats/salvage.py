"""Reads on past damage, in formats whose parts do not depend on one another."""

from __future__ import annotations

from extract.model.errors import ParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from extract.model.keyword import Keyword


def read_all(
    sources: Iterable[Iterable[Keyword]], check_whole: Callable[[], None]
) -> list[Keyword]:
    """Return the distinct keywords of every source, or raise ParseError with those that survive.

    Damage that `check_whole` reports comes first, as it is the likely cause of the rest.
    """
    found: dict[Keyword, None] = {}
    damage = None
    for source in sources:
        try:
            for keyword in source:
                found[keyword] = None
        except ParseError as error:
            damage = damage or str(error)
    try:
        check_whole()
    except ParseError as error:
        damage = str(error)
    if damage:
        raise ParseError(damage, found)
    return list(found)


def with_cause(paragraphs: Iterable[str], check_whole: Callable[[], None]) -> Iterator[str]:
    """Yield the text up to any damage. A file that is cut short gets that one error, not two."""
    try:
        yield from paragraphs
    except ParseError:
        check_whole()
        raise
