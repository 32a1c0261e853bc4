"""The properties that Office keeps alike in its binary, XML and RTF files."""

from __future__ import annotations

from extract.model.keyword import Keyword

# The bits of DocSecurity (ECMA-376 part 1, 22.2.2.7).
_SECURITY = {
    1: "password protected",
    2: "read-only recommended",
    4: "read-only enforced",
    8: "locked for annotations",
}


def security_keywords(flags: int) -> list[Keyword]:
    return [Keyword("security", text) for bit, text in _SECURITY.items() if flags & bit]


def revision_keywords(revision: str) -> list[Keyword]:
    """Office counts saves in this field, but lets other programs put any text there."""
    cycles = revision if revision.strip().isdecimal() else None
    return [Keyword("revision number", revision), Keyword("editing cycles", cycles)]
