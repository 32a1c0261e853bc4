"""Dublin Core terms, which web pages, e-books and drawings all use."""

from extract.formats.strings import split_keywords
from extract.model.keyword import Keyword

_TYPES = {
    "title": "title",
    "alternative": "title",
    "creator": "author name",
    "author": "author name",
    "contributor": "contributor",
    "publisher": "publisher",
    "description": "description",
    "abstract": "abstract",
    "tableofcontents": "table of contents",
    "date": "creation date",
    "created": "creation date",
    "issued": "publication date",
    "modified": "modification date",
    "type": "resource type",
    "format": "format",
    "identifier": "identifier",
    "source": "source",
    "language": "language",
    "relation": "relation",
    "ispartof": "relation",
    "coverage": "coverage",
    "spatial": "coverage",
    "temporal": "coverage",
    "rights": "copyright",
    "rightsholder": "owner",
    "license": "license",
}


def dublin_core(term: str, value: str) -> list[Keyword]:
    """Return the facts in a term's value. The term may be refined, as in `date.created`."""
    general, _, refined = term.lower().partition(".")
    if general == "subject":
        return split_keywords(value)
    if general == "date" and refined:
        name = _TYPES.get(refined)
    else:
        name = _TYPES.get(refined) or _TYPES.get(general)
    return [Keyword(name, value)] if name else []
