"""Builds the paragraphs that a plugin's `text` yields from runs of plain and bold text."""

from extract.model.content import Hot, Paragraph

# The values of `font-weight`, in CSS and in the formats that borrow it, that count as bold.
BOLD_WEIGHTS = ("bold", "bolder", "600", "700", "800", "900")


class ParagraphBuilder:
    """Collects the runs of one paragraph after another."""

    __slots__ = ("_bold", "_in_bold", "_runs")

    def __init__(self) -> None:
        self._runs: list[str] = []
        self._bold: list[list[str]] = []
        self._in_bold = False

    def add(self, text: str, bold: bool = False) -> None:
        if not text:
            return
        self._runs.append(text)
        # Editors split a bold word into several runs, which belong together.
        if bold and self._in_bold:
            self._bold[-1].append(text)
        elif bold:
            self._bold.append([text])
        self._in_bold = bold

    def finish(self, heading: bool = False) -> str:
        """Return the paragraph and start the next. The pipeline drops an empty one."""
        text = "".join(self._runs)
        self._runs.clear()
        self._in_bold = False
        if not self._bold:
            return Hot(text) if heading else text
        bold = [run for pieces in self._bold if (run := "".join(pieces).strip())]
        self._bold.clear()
        return Hot(text) if heading or bold == [text.strip()] else Paragraph(text, bold)
