"""The files that a PDF carries."""

from __future__ import annotations

from io import BytesIO

from pypdf.generic import StreamObject

from extract.formats.pdf.document import reading, unlocked_document
from extract.formats.pdf.values import array, dictionary, resolve, string, tree_nodes
from extract.model.content import Child
from extract.model.errors import ParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from extract.model.mapped import Data

# Where a file specification may give its name, best first.
NAME_KEYS = ("/UF", "/F", "/Unix", "/DOS", "/Mac")


def listed_files(catalog: object) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the name and specification of each file that belongs to the document as a whole."""
    for node in tree_nodes(resolve(catalog, "/Names", "/EmbeddedFiles")):
        pairs = array(node, "/Names")
        for key, specification in zip(pairs[::2], pairs[1::2], strict=False):
            yield _name_of(specification) or string(key), dictionary(specification)
    for specification in array(catalog, "/AF"):
        yield _name_of(specification), dictionary(specification)


def page_annotations(catalog: object) -> Iterator[dict[str, Any]]:
    """Yield the annotations of every page."""
    for page in tree_nodes(resolve(catalog, "/Pages")):
        yield from map(dictionary, array(page, "/Annots"))


def attached_files(data: Data) -> list[Child]:
    """Return the document's files, and those that are pinned to its pages."""
    children: dict[int, Child] = {}
    with reading("the list of attachments"):
        catalog = unlocked_document(data).root_object
        files = list(listed_files(catalog))
        for annotation in page_annotations(catalog):
            files.append((_name_of(annotation.get("/FS")), dictionary(annotation, "/FS")))
            for node in tree_nodes(resolve(annotation, "/RichMediaContent", "/Assets")):
                assets = array(node, "/Names")[1::2]
                files += [(_name_of(asset), dictionary(asset)) for asset in assets]
        for name, specification in files:
            # Each system may have a file of its own, though nearly always they share one.
            for key, reference in dictionary(specification, "/EF").items():
                own_name = name if key in ("/F", "/UF") else string(specification, key) or name
                identity = getattr(reference, "idnum", id(reference))
                children.setdefault(identity, _child(own_name or "attachment", reference))
    return list(children.values())


def _name_of(specification: object) -> str:
    return next(filter(None, (string(specification, key) for key in NAME_KEYS)), "")


def _child(name: str, reference: object) -> Child:
    def unpack() -> BytesIO:
        with reading("the attachment"):
            if isinstance(stream := resolve(reference), StreamObject):
                return BytesIO(_take_content(stream))
        raise ParseError("the attachment's content is missing")

    return Child(name, unpack)


def _take_content(stream: StreamObject) -> bytes:
    """Decode a stream, and let go of it, so that attachments do not pile up in memory."""
    content = stream.get_data()
    if reference := stream.indirect_reference:
        reference.pdf.resolved_objects.pop((reference.generation, reference.idnum), None)
    # pypdf returns nothing, rather than fail, for compressed data that it cannot make out.
    if not content and resolve(stream, "/Params", "/Size"):
        raise ParseError("the attachment's content is damaged")
    return content
