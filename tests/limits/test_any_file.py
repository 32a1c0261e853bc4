"""The limits that hold for every format, each at its real size."""

import gzip
import os

import pytest
from capped import capped, capped_record
from command import page, write
from samples.archives import ar_file, bencoded

from extract import limits
from extract.limits import GB, MB

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.large
@pytest.mark.parametrize("more", [0, 1])
def test_keywords(plugin, more):
    plugin(
        "extractor_many",
        """
        from extract import Keyword
        def extract(name, data, prev):
            return [Keyword("comment", str(number)) for number in range(int(name))]
        """,
    )
    record = capped_record("-n", "-l", "many", write(str(limits.KEYWORDS + more), "x"))
    assert record["keywords"] == {"comment": list(map(str, range(limits.KEYWORDS)))}
    assert record["errors"] == [f"only the first {limits.KEYWORDS:,} keywords are shown"] * more


def test_value_characters():
    whole = "é" * limits.VALUE_CHARACTERS
    for title, shown in ((whole, whole), (whole + "é", whole[:-1] + "…")):
        assert capped_record(write("a", page(title)))["keywords"]["title"] == [shown]


@pytest.mark.large
def test_block_bytes():
    def with_names(size):
        members = [(b"first/", b""), (b"//", b"last/\n".ljust(size)), (b"/0", b"")]
        record = capped_record(write("a", ar_file(members)))
        os.unlink("a")
        return record["keywords"]["embedded filename"], record["errors"]

    most = limits.BLOCK_BYTES
    assert with_names(most) == (["first", "last"], [])
    cause = f"a header claims {most + 1:,} bytes; the limit is {most:,}"
    assert with_names(most + 1) == (["first"], [f"the ar archive is damaged: {cause}"])


def nested_torrent(depth):
    comment = "Rota"
    for _ in range(depth - 1):
        comment = [comment]
    return bencoded({"announce": "udp://example.org", "comment": comment})


def nested_mail(depth):
    part = b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n"
    parts = b"".join(part % (level, level) for level in range(depth))
    return b"From: a@example.org\n" + parts + b"Content-Type: image/png; name=Rota\n\n"


def nested_drawing(depth):
    return b"<svg>%b<title>Rota</title>%b</svg>" % (b"<g>" * (depth - 1), b"</g>" * (depth - 1))


@pytest.mark.parametrize("nested", [nested_torrent, nested_mail, nested_drawing])
def test_nesting(nested):
    done = capped("--json", "--text", write("a", nested(limits.NESTING)))
    assert done.returncode == 0 and "Rota" in done.out
    record = capped_record("--text", write("a", nested(limits.NESTING + 1)))
    [error] = record["errors"]
    assert record["mimetype"] and error.endswith(f"nested more than {limits.NESTING} levels deep")


@pytest.mark.large
def test_unwrapped_bytes():
    def packed(size):
        ending = b'<a href="file:///C:/Users/test/a.txt">the end</a>'
        return write("a", gzip.compress(page().ljust(size - len(ending)) + ending))

    assert "warning" not in capped_record(packed(limits.UNWRAPPED_BYTES))["keywords"]
    over = packed(limits.UNWRAPPED_BYTES + 1)
    record = capped_record(over)
    warning = f"only the first {limits.UNWRAPPED_BYTES // MB} MB of the content are described"
    assert (record["keywords"]["warning"], record["errors"]) == ([warning], [])
    assert record["keywords"]["title"] == ["Tide table"]
    over = packed(limits.UNWRAPPED_BYTES + MB)
    assert capped("--text", over).lines[-1] == "the end"
    assert capped("--leaks", over).returncode == 3


@pytest.mark.large
def test_collected_characters():
    def collected(megabytes):
        with open("a", "w") as file:
            file.writelines(("word " * 204 + "end\n") * 1024 for _ in range(megabytes))
        # The limit is about holding this much: the paragraphs, their join, and that as JSON.
        record = capped_record("--text", "a", memory=2 * GB)
        os.unlink("a")
        return len(record["text"]), record["errors"]

    most = limits.COLLECTED_CHARACTERS
    assert collected(most // MB - 1) == (most - MB - 1, [])
    length, errors = collected(most // MB + 1)
    assert most - MB < length <= most
    assert errors == [f"the text was cut at the limit of {most // 1_000_000} million characters"]


def test_listed_name_bytes():
    done = capped("--files-from", write("list", "a" * limits.LISTED_NAME_BYTES))
    assert done.err.endswith("a: File name too long\n")
    done = capped("--files-from", write("list", "a" * (limits.LISTED_NAME_BYTES + 1)))
    assert done.returncode == 1 and "a name in the list has no end" in done.err


@pytest.mark.large
@pytest.mark.parametrize("more", [0, 1])
def test_word_list_bytes(here, monkeypatch, more):
    words = b"qarbuzo zredgulu klozasu innuru bax\n" * (limits.WORD_LIST_BYTES // 36)
    write("lists/xx.txt.gz", gzip.compress(words.ljust(limits.WORD_LIST_BYTES + more), 1))
    monkeypatch.setenv("EXTRACT_DICTIONARY_PATH", str(here / "lists"))
    done = capped("-n", "-B", "xx", write("a", "\0qarbuzo zredgulu klozasu innuru bax\0"))
    if more:
        assert done.returncode == 2 and f"larger than {limits.WORD_LIST_BYTES // MB} MB" in done.err
    else:
        assert done.lines == ["unknown - qarbuzo zredgulu klozasu innuru bax"]
