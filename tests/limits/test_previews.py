"""The limits on the size of any preview, each at its real size."""

import shutil

import pytest
from capped import capped
from command import page, write

from extract import limits
from extract.limits import KB, MB


@pytest.mark.parametrize("more", ["", "§"])
def test_preview_characters(here, more):
    body = "<p>" + "¤" * 1000
    source = page("", body * (limits.PREVIEW_CHARACTERS // 1000) + more)
    assert capped("--preview", "out", write("a", source)).returncode == 0
    shown = (here / "out/1-a/index.html").read_text()
    assert shown.count("¤") == limits.PREVIEW_CHARACTERS and "§" not in shown
    assert ("The preview ends here" in shown) == bool(more)


@pytest.mark.large
@pytest.mark.parametrize("letter", ["ø", "¤"])
def test_preview_bytes(plugin, here, letter):
    plugin(
        "extractor_long",
        """
        from extract import Keyword, Part
        CLAIMS = {"signatures": [(0, b"LONG")], "previews": ["text/html"]}
        def extract(name, data, prev): return [Keyword("mimetype", "text/x-long")]
        def text(name, data): yield "Only words"
        def preview(name, data, mimetype):
            yield Part("index.html", mimetype, data[4:].decode() * (int(name) // 2))
        """,
    )
    under, over = (write(str(limits.PREVIEW_BYTES + more), f"LONG{letter}") for more in (-KB, 2))
    done = capped("--preview", "out", under, over)
    whole, fallback = (path.read_text() for path in sorted(here.glob("out/*/index.html")))
    shutil.rmtree("out")
    assert whole.count(letter) == int(under) // 2
    assert "Only words" in fallback and letter not in fallback
    refusal = f"the preview is larger than {limits.PREVIEW_BYTES // MB} MB"
    assert done.err == f"extract: {over}: {refusal}\n"


@pytest.mark.parametrize("more", [0, 1])
def test_preview_keywords(here, more):
    # The MIME type and the character set are keywords too.
    words = ",".join(f"tide{number}" for number in range(limits.PREVIEW_KEYWORDS - 2 + more))
    assert capped("--preview", "out", write("a", page("", keywords=words))).returncode == 0
    shown = (here / "out/1-a/index.html").read_text()
    assert shown.count("<dt>") == limits.PREVIEW_KEYWORDS and ("1 more" in shown) == bool(more)
