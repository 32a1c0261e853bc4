"""Asks a file's plugins for a preview, in the output types that they advertise."""

from __future__ import annotations

from extract import limits
from extract.model.content import Part
from extract.model.errors import ParseError, UnsupportedInput, UnsupportedOutput
from extract.reading.body import providers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from extract.model.keyword import Keyword
    from extract.reading.chain import Chain
    from extract.registry.plugin import Plugin


def preview_parts(chain: Chain, keywords: list[Keyword]) -> list[Part]:
    """Return the first preview that a plugin makes, master part first."""
    for plugin in providers(chain, "preview"):
        for mimetype in plugin.claims.get("previews") or ["text/html"]:
            try:
                return _gather(chain, plugin, mimetype)
            except UnsupportedOutput:
                continue
            except UnsupportedInput:
                break
            except ParseError as error:
                chain.report(plugin, error)
                break
    return []


def _gather(chain: Chain, plugin: Plugin, mimetype: str) -> list[Part]:
    chain.rewind()
    parts = []
    room = limits.PREVIEW_BYTES
    for part in chain.guard.iterate(plugin, "preview", Part, chain.path, chain.data, mimetype):
        room -= len(part.content) + limits.KB
        if room < 0:
            raise ParseError(f"the preview is larger than {limits.PREVIEW_BYTES // limits.MB} MB")
        parts.append(part)
    return parts
