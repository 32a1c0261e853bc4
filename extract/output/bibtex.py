"""BibTeX entries, in the layout of GNU extract 0.5."""

from __future__ import annotations

from extract.output.display import one_line, shown_path
from extract.output.lines import Output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from extract.model.record import Record
    from extract.output.console import Console

# BibTeX counts a brace even after a backslash, so braces are spelled out.
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_"}
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': '{"}'}
)
_KEY_LENGTH = 14


class Bibliography(Output):
    def __init__(self, console: Console) -> None:
        super().__init__(console)
        self._uses: dict[str, int] = {}
        console.write("% BiBTeX file\n")

    def write(self, record: Record) -> None:
        if not record.keywords:
            return
        authors = _values(record, "author name", "artist")
        date = _first(record, "publication date", "publication year", "creation date")
        fields = {
            "title": _first(record, "title", "filename") or shown_path(record.path),
            "author": " and ".join(authors),
            "note": _first(record, "description")
            or ", ".join(_values(record, "keywords"))
            or _first(record, "comment"),
            "year": date[:4],
            "month": date[5:7],
            "publisher": _first(record, "publisher"),
            "organization": _first(record, "organization", "company"),
            "key": _first(record, "subject"),
            "pages": _first(record, "page count"),
        }
        key = self._key(fields["author"][:5] + fields["year"] + fields["title"][:5])
        escaped = {name: value.translate(_ESCAPES) for name, value in fields.items()}
        escaped["author"] = " and ".join(map(_one_name, authors))
        lines = ",\n".join(f'    {name} = "{value}"' for name, value in escaped.items() if value)
        self.console.write(f"@misc{{ {key},\n{lines}\n}}\n\n")

    def _key(self, text: str) -> str:
        key = "".join(c if c.isascii() and c.isalnum() else "_" for c in text.lower()[:_KEY_LENGTH])
        self._uses[key] = uses = self._uses.get(key, 0) + 1
        return key if uses == 1 else f"{key}-{uses}"


def _values(record: Record, *types: str) -> list[str]:
    """Return the values of the first of these types that the record has."""
    for name in types:
        if values := record.values(name):
            return [one_line(str(value)) for value in values]
    return []


def _first(record: Record, *types: str) -> str:
    return next(iter(_values(record, *types)), "")


def _one_name(author: str) -> str:
    """Brace a name that BibTeX's grammar of names would reject."""
    escaped = author.translate(_ESCAPES)
    well_formed = author.count(",") <= 2 and all(part.strip() for part in author.split(","))
    return escaped if well_formed else f"{{{escaped}}}"
