"""White space in markup, where a run of any length counts as one space."""


def one_line(text: str | None) -> str:
    """Undo the wrapping and indenting of a value."""
    return " ".join(text.split()) if text else ""


def collapsed(text: str | None) -> str:
    """Like `one_line`, but keep a space at either end: it parts a run from its neighbours."""
    return one_line(f"<{text}>")[1:-1] if text else ""
