import gzip
import io
from email.message import EmailMessage

import pytest
from command import page, picture, records, run, write, zipped

from extract import limits
from extract.testing import read

CORE = (
    '<coreProperties xmlns="http://schemas.openxmlformats.org/package/2006/metadata/core-properties"'
    ' xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:creator>{}</dc:creator></coreProperties>'
)
RELATIONSHIP = "http://schemas.openxmlformats.org/{}/2006/relationships"


def docx(author, text, **more):
    package, office = RELATIONSHIP.format("package"), RELATIONSHIP.format("officeDocument")
    return zipped(
        {
            "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/'
            'content-types"><Override PartName="/word/document.xml" ContentType="application/vnd.'
            'openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
            "_rels/.rels": f'<Relationships xmlns="{package}"><Relationship Id="a" '
            f'Target="word/document.xml" Type="{office}/officeDocument"/><Relationship Id="b" '
            f'Target="core.xml" Type="{package}/metadata/core-properties"/></Relationships>',
            "core.xml": CORE.format(author),
            "word/document.xml": '<w:document xmlns:w="http://schemas.openxmlformats.org/'
            f'wordprocessingml/2006/main"><w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p>'
            "</w:body></w:document>",
        }
        | more
    )


def test_a_docx_in_a_zip_in_a_mail(here):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "a@example.org", "b@example.org", "Rota"
    mail.set_content("See the attachment.")
    archive = zipped({"b.docx": docx("Harbour Office", "Mend the nets")})
    mail.add_attachment(archive, "application", "zip", filename="a.zip")
    *_, inner = records("--children", "--text", write("m.eml", bytes(mail)))
    assert (inner["path"], inner["parent"]) == ("m.eml!/a.zip!/b.docx", "m.eml!/a.zip")
    assert (inner["keywords"]["author name"], inner["text"]) == (
        ["Harbour Office"],
        "Mend the nets",
    )


def test_member_names_are_never_paths(here):
    found = records("--children", write("in/a.zip", zipped({"../escaped.html": page()})))
    assert found[1]["keywords"]["title"] == ["Tide table"]
    assert [path.name for path in here.rglob("*")] == ["in", "a.zip"]


def test_depth_limit():
    nested = b"core"
    for _ in range(limits.CHILD_DEPTH + 5):
        nested = zipped({"in": nested})
    found = read(nested, children=True)
    assert len(found) == limits.CHILD_DEPTH + 2 and "levels deep" in found[-1].errors[0]


@pytest.mark.parametrize(
    ("limit", "value", "message", "count"),
    [
        ("CHILD_COUNT", 2, "nor any later child", 4),
        ("CHILD_BYTES", 999, "it unpacks to more than", 6),
        ("UNPACKED_BYTES", 2500, "contents unpack to over", 4),
    ],
)
def test_other_limits(monkeypatch, limit, value, message, count):
    monkeypatch.setattr(limits, limit, value)
    monkeypatch.setattr(limits, "UNPACKED_RATIO", 1)
    found = read(zipped({str(n): "x" * 1000 for n in range(5)}), children=True)
    assert len(found) == count and message in found[-1].errors[0]


def test_compressed_content_is_sampled_for_keywords_and_whole_for_text(monkeypatch):
    monkeypatch.setattr(limits, "UNWRAPPED_BYTES", 1000)
    content = gzip.compress(b"some words\n" * 500 + b"the end\n")
    [sampled], [whole] = read(content), read(content, text=True)
    assert sampled.values("content type") == ["text/plain"] and sampled.values("warning")
    assert not sampled.values("line count") and not sampled.errors
    assert whole.text.endswith("the end") and whole.values("line count") == [501]


def test_leaks_are_found_inside_children_and_set_the_status(here):
    photo = {"word/media/p.jpg": picture(Artist="Quay Studio")}
    name = write("a.docx", docx("", "words", **photo))
    done = run("--leaks", name)
    assert done.returncode == 3
    assert done.lines[0].endswith("p.jpg:") and done.lines[1:] == ["author name - Quay Studio"]
    for hiding in (["-x", "author"], ["-p", "title"], ["--where", "page_count > 99"]):
        assert run("--leaks", *hiding, name).returncode == 3
    assert run("--leaks", name, "missing").returncode == 3


def test_clean_files_pass_in_silence(here):
    done = run("--leaks", write("a.docx", docx("", "words")), write("b.jpg", picture()), write("c"))
    assert (done.returncode, done.out, done.err) == (0, "", "")


def locked_pdf():
    from pypdf import PdfWriter

    writer, buffer = PdfWriter(), io.BytesIO()
    writer.add_blank_page(10, 10)
    writer.encrypt("secret", algorithm="AES-256")
    writer.write(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [bytes(range(256)), picture()[:30], locked_pdf()],
    ids=["unknown", "damaged", "encrypted"],
)
def test_what_cannot_be_checked_is_never_clean(here, content):
    done = run("--leaks", "--where", "title", write("a.zip", zipped({"inner": content})))
    assert done.returncode == 1
    assert done.err.startswith("extract: a.zip!/inner: not ") and "checked" in done.err


def test_a_mailboxs_text_is_given_once():
    message = b"From a@example.org Thu Oct  2 09:44:33 2003\n"
    message += b"From: a@example.org\nSubject: s\n\nahoy\n\n"
    for children in (False, True):
        found = read(message * 2, text=True, children=children)
        assert sum(record.text.count("ahoy") for record in found) == 2
