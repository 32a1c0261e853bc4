"""XML in any encoding that it declares, safe from entities, as a tree or a piece at a time.

`parse_xml` resolves namespaces. `parse_nodes` and `stream_elements` leave names as they are
written, which is faster and suits formats whose namespaces vary with their version.
"""

from __future__ import annotations

import codecs
import pyexpat

from extract import limits
from extract.formats.damage import parsing
from extract.model.errors import ParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Generator, Iterable, Iterator
    from xml.etree.ElementTree import Element

# How a document begins in the encodings that are not based on ASCII (XML 1.0, appendix F).
_WIDE_STARTS = (
    (b"\xff\xfe\0\0", "utf-32"),
    (b"\0\0\xfe\xff", "utf-32"),
    (b"\xff\xfe", "utf-16"),
    (b"\xfe\xff", "utf-16"),
    (b"<\0\0\0", "utf-32-le"),
    (b"\0\0\0<", "utf-32-be"),
    (b"<\0", "utf-16-le"),
    (b"\0<", "utf-16-be"),
)
# Windows programs write its larger character sets under the names of the standard ones.
_SUPERSETS = {"shift_jis": "cp932", "gb2312": "gb18030", "euc-kr": "cp949", "windows-31j": "cp932"}
_DECLARATION_BYTES = 256
_USUAL_TAG_BYTES = 64 * limits.KB
# What a tag costs in a tree, beyond its own length.
_BYTES_PER_TAG = 32
_REMEMBERED_NAMES = 10_000


def local_name(tag: str) -> str:
    """Return a tag or attribute name without its namespace or prefix."""
    return tag.rpartition("}")[2].rpartition(":")[2]


class _LocalNames(dict[str, str]):
    def __missing__(self, tag: str) -> str:
        if len(self) > _REMEMBERED_NAMES:
            self.clear()
        name = self[tag] = local_name(tag)
        return name


# `LOCAL[tag]` is `local_name(tag)` without the call, for loops over every element of a body.
LOCAL = _LocalNames()


def attribute(element: Element | Node, name: str, default: str = "") -> str:
    """Return the attribute with this local name."""
    for key, value in element.attrib.items():
        if LOCAL[key] == name:
            return value
    return default


def first_child(element: Element, name: str) -> Element | None:
    for child in element:
        if LOCAL[child.tag] == name:
            return child
    return None


def descendants(element: Element, name: str) -> list[Element]:
    """Return the elements with this local name at any depth, `element` included."""
    return [each for each in element.iter() if LOCAL[each.tag] == name]


def _encoding_of(head: bytes) -> str:
    for start, encoding in _WIDE_STARTS:
        if head.startswith(start):
            return encoding
    declaration = head[:_DECLARATION_BYTES].lstrip().partition(b"?>")[0]
    quoted = declaration.partition(b"encoding")[2].replace(b"'", b'"').split(b'"')
    if not declaration.startswith(b"<?xml") or len(quoted) < 3:
        return "utf-8"
    name = quoted[1].decode("latin-1").lower()
    # What could be read as ASCII so far is not UTF-16, though .NET programs often say so.
    return "utf-8" if name.startswith("utf") or not name else _SUPERSETS.get(name, name)


def _in_utf8(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Expat reads no multi-byte encoding but Unicode's, and no space before the declaration."""
    rest = iter(chunks)
    head = b""
    while len(head) < _DECLARATION_BYTES and (chunk := next(rest, b"")):
        head += chunk
    encoding = _encoding_of(head)
    if encoding == "utf-8":
        yield head.removeprefix(codecs.BOM_UTF8).lstrip()
        yield from rest
        return
    "".encode(encoding)  # refuses codecs that are not for text, such as zlib
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    yield decoder.decode(head).lstrip().encode()
    for chunk in rest:
        yield decoder.decode(chunk).encode()


class _Expat:
    """A parser that fetches nothing, and bounds what entities may expand to."""

    def __init__(self, namespaces: bool = False) -> None:
        self.parser = pyexpat.ParserCreate("utf-8", "}" if namespaces else None)
        self.parser.buffer_text = True
        self.parser.specified_attributes = True

    def feed(self, chunks: Iterable[bytes], what: str) -> Iterator[bytes]:
        """Parse a chunk at each step, and yield it."""
        entities: dict[str, str] = {}
        longest = references = fed = 0
        pending = bytearray()

        def declare(name: str, is_parameter: bool, value: str | None, *origin: object) -> None:
            nonlocal longest
            entities[name] = value or ""
            longest = max(longest, len(entities[name]))
            check_expansion()

        def check_expansion() -> None:
            if longest * references > limits.BLOCK_BYTES:
                raise ParseError(f"{what} has entities that expand too far")

        def refuse_nesting() -> None:
            for value in entities.values():
                if any(piece.partition(";")[0] in entities for piece in value.split("&")[1:]):
                    raise ParseError(f"{what} has entities that are made of other entities")

        self.parser.EntityDeclHandler = declare
        self.parser.EndDoctypeDeclHandler = refuse_nesting
        with parsing(what, (), pyexpat.ExpatError, LookupError):
            for chunk in _in_utf8(chunks):
                if b"&" in chunk:
                    references += chunk.count(b"&")
                    check_expansion()
                pending += chunk
                # Before 2.6, Expat scans an unfinished tag again from its start at every call.
                if len(pending) >= fed - self.parser.CurrentByteIndex - _USUAL_TAG_BYTES:
                    self.parser.Parse(pending, False)
                    fed += len(pending)
                    pending.clear()
                yield chunk
            self.parser.Parse(pending, True)


def parse_xml(source: bytes, what: str) -> Element:
    """Parse `what`, which is small enough to hold as a tree. Tags are `{namespace}name`."""
    from xml.etree.ElementTree import TreeBuilder

    builder = TreeBuilder()
    expat = _Expat(namespaces=True)

    def start(tag: str, attributes: dict[str, str]) -> None:
        qualified = {"{" + key if "}" in key else key: text for key, text in attributes.items()}
        builder.start("{" + tag if "}" in tag else tag, qualified)

    expat.parser.StartElementHandler = start
    expat.parser.EndElementHandler = builder.end
    expat.parser.CharacterDataHandler = builder.data
    for _ in expat.feed([source], what):
        pass
    return builder.close()


class Node:
    """An element by its local name. `text` is all the text directly inside it."""

    __slots__ = ("attrib", "children", "name", "text")

    def __init__(self, name: str, attrib: dict[str, str]) -> None:
        self.name = name
        self.attrib = attrib
        self.text = ""
        self.children: list[Node] = []

    def named(self, name: str) -> list[Node]:
        return [child for child in self.children if child.name == name]


class _Enough(Exception):
    """Stops the parser from inside a handler."""


def parse_nodes(chunks: Iterable[bytes], what: str, stop_at: Container[str] = ()) -> Node:
    """Parse a block of properties without loading ElementTree, which is slow to import.

    Reading ends where an element named in `stop_at` begins. No bytes give an empty node.
    """
    top = Node("", {})
    path = [top]
    pieces: list[list[str]] = [[]]
    count = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        node = Node(LOCAL[tag], attributes)
        if node.name in stop_at:
            raise _Enough
        count += 1
        if count > limits.KEYWORDS:
            raise ParseError(f"{what} has more than {limits.KEYWORDS:,} elements")
        path[-1].children.append(node)
        path.append(node)
        pieces.append([])

    def end(tag: str) -> None:
        path.pop().text = "".join(pieces.pop())

    expat = _Expat()
    expat.parser.StartElementHandler = start
    expat.parser.EndElementHandler = end
    expat.parser.CharacterDataHandler = lambda text: pieces[-1].append(text)
    try:
        for chunk in expat.feed(chunks, what):
            if not chunk and not count:
                break
    except _Enough:
        pass
    return top.children[0] if top.children else top


def parse_root(head: bytes) -> Node | None:
    """Return the first element of something that may be XML, without its content."""
    roots = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        roots.append(Node(LOCAL[tag], attributes))
        raise _Enough

    expat = _Expat()
    expat.parser.StartElementHandler = start
    try:
        next(expat.feed([head], "the XML"))
    except (_Enough, ParseError):
        pass
    return roots[0] if roots else None


def stream_elements(
    chunks: Iterable[bytes], what: str, containers: Container[str] = ()
) -> Iterator[Element]:
    """Yield a document's elements in order, holding little more than one chunk of it.

    The root, and the elements inside it whose local names are in `containers`, are yielded as
    they begin, and only their attributes may be used. Every other child of theirs is yielded
    whole. What comes before any damage is yielded first. No bytes give no elements.
    """
    from xml.etree.ElementTree import TreeBuilder

    builder = TreeBuilder()
    path = [builder.start("", {})]
    expat = _Expat()
    expat.parser.StartElementHandler = builder.start
    expat.parser.EndElementHandler = builder.end
    expat.parser.CharacterDataHandler = builder.data
    held = 0
    try:
        for chunk in expat.feed(chunks, what):
            if not chunk and not len(path[0]):
                return
            progressed = yield from _harvest(path, 0, containers, finished=False)
            held = 0 if progressed else held + len(chunk) + chunk.count(b"<") * _BYTES_PER_TAG
            if held > limits.BLOCK_BYTES:
                raise ParseError(f"{what} has an element of over {limits.BLOCK_BYTES >> 20} MB")
    except ParseError:
        if held <= limits.BLOCK_BYTES:
            yield from _harvest(path, 0, containers, finished=True)
        raise
    yield from _harvest(path, 0, containers, finished=True)


def _harvest(
    path: list[Element], depth: int, containers: Container[str], finished: bool
) -> Generator[Element, None, bool]:
    """Yield and remove what is complete under `path[depth]`, and say whether anything was.

    `path` lists the containers that have begun. Only a last child can still be growing.
    """
    if depth > limits.NESTING:
        raise ParseError(f"the XML is nested more than {limits.NESTING} levels deep")
    parent = path[depth]
    children = list(parent)
    growing = children[-1] if children and not finished else None
    progressed = len(children) > 1
    for child in children:
        if not depth or LOCAL[child.tag] in containers:
            if len(path) == depth + 1:
                path.append(child)
                yield child
            progressed |= yield from _harvest(path, depth + 1, containers, child is not growing)
            if child is not growing:
                path.pop()
        elif child is not growing:
            yield child
    del parent[: len(children) - (growing is not None)]
    return progressed
