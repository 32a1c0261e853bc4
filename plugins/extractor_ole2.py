"""Word, Excel and PowerPoint up to 2003, Visio, Publisher, Project, StarOffice, other OLE2."""

from __future__ import annotations

import sys

from extract import Keyword, ParseError, UnsupportedInput, UnsupportedOutput, mimetype_of
from extract.formats.damage import parsing
from extract.formats.legacy_office import kinds
from extract.formats.legacy_office.summary import summaries
from extract.formats.ole import SIGNATURE, open_ole, root_storage
from extract.formats.salvage import read_all
from extract.formats.streams import once_per_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from types import ModuleType

    from extract import Child, Data, Part
    from extract.formats.ole import Storage

CLAIMS = {
    "version": 3,
    "signatures": [
        (0, b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
        (0, b"\x9b\xa5\x21\0"),
        (0, b"\xdb\xa5\x2d\0"),
        (0, b"\x31\xbe\0\0\0\xab"),
        (0, b"\x32\xbe\0\0\0\xab"),
        (0, b"\xfe\x37\0"),
        (0, b"\x09\0\4\0"),
        (0, b"\x09\2\6\0"),
        (0, b"\x09\4\6\0"),
        (0, b"\x09\x08"),
    ],
    "previews": ["text/html"],
}
_MACRO_STORAGES = ("Macros", "_VBA_PROJECT_CUR")
_WITH_BODY = (kinds.WORD, kinds.EXCEL, kinds.POWERPOINT)


@once_per_file
def _kind(data: Data) -> kinds.Kind | None:
    if data[:8] != SIGNATURE:
        return kinds.kind_of_bare_file(data[:128])
    return kinds.kind_of(open_ole(data))


def _module(name: str) -> ModuleType:
    """Import one format's reader, so that no file pays for the others."""
    name = f"extract.formats.legacy_office.{name}"
    __import__(name)
    return sys.modules[name]


def extract(filename: str, data: Data, prev: list[Keyword], brief: bool = False) -> list[Keyword]:
    if mimetype_of(prev):
        raise UnsupportedInput
    with parsing("the OLE2 directory", [Keyword("mimetype", kinds.UNKNOWN.mimetype)]):
        kind = _kind(data)
    if kind is None or kind is kinds.OUTLOOK:
        raise UnsupportedInput
    root = root_storage(data)
    sources = [] if brief or not root else list(summaries(root))
    if kind.module and not brief:
        sources.append(_module(kind.module).keywords(data))
    if root:
        sources.append(_container_keywords(root, kind))
    identity = [Keyword("mimetype", kind.mimetype)]
    return prev + read_all([identity, *map(_guarded, sources)], root.check if root else None)


def _guarded(keywords: Iterable[Keyword]) -> Iterator[Keyword]:
    with parsing("the document"):
        yield from keywords


def _container_keywords(root: Storage, kind: kinds.Kind) -> Iterator[Keyword]:
    if kind is kinds.ENCRYPTED:
        yield Keyword("encrypted", True)
    if any(name in root for name in _MACRO_STORAGES):
        yield Keyword("has macros", True)


def _body(data: Data) -> ModuleType | None:
    kind = _kind(data)
    if kind is kinds.ENCRYPTED:
        raise ParseError("the document is encrypted")
    return _module(f"{kind.module}_body") if kind and kind in _WITH_BODY else None


def text(filename: str, data: Data) -> Iterator[str]:
    with parsing("the document"):
        if not (body := _body(data)):
            raise UnsupportedInput
        yield from body.text(data)


def preview(filename: str, data: Data, mimetype: str) -> Iterator[Part]:
    if _kind(data) is not kinds.EXCEL:
        raise UnsupportedOutput
    with parsing("the workbook"):
        yield from _module("excel_body").preview(data)


def hidden(filename: str, data: Data) -> Iterator[Keyword]:
    from extract.formats.legacy_office.embedded import object_storages, package_paths

    with parsing("the document"):
        if body := _body(data):
            yield from body.hidden(data)
        if root := root_storage(data):
            for storage in (root, *object_storages(root)):
                yield from package_paths(storage)
            root.check()


def children(filename: str, data: Data) -> Iterator[Child]:
    from extract.formats.legacy_office.embedded import object_child, object_storages, wrapped_file

    with parsing("the document"):
        body = _body(data)
        if root := root_storage(data):
            if wrapped := wrapped_file(root, "object"):
                yield wrapped
            yield from (object_child(storage, storage.name) for storage in object_storages(root))
        if body:
            yield from body.children(data)
