"""Photos that pages, drawings and e-books hold, with the metadata that they came with."""

from base64 import b64encode, encodebytes

import pytest
from command import picture
from samples.web import epub, fb2

from extract.testing import read

PHOTO = picture(Artist="Test Author")
DIGITS = b64encode(PHOTO)
ADDRESS = b"data:image/jpeg;base64,"


def authors(content):
    records = read(content, children=True)
    assert [error for record in records for error in record.errors] == []
    return {record.path: record.values("author name") for record in records[1:]}


@pytest.mark.parametrize(
    "template",
    [
        b'<html><img src="%b">',
        b"<html><img src='%b'>",
        b"<html><style>p { background: url(%b) }</style>",
        b'<html><p style="background: url(&quot;%b&quot;)">',
        b'<svg xmlns="http://www.w3.org/2000/svg"><image href="%b"/></svg>',
    ],
)
@pytest.mark.parametrize(
    "digits",
    [DIGITS, DIGITS.rstrip(b"="), encodebytes(PHOTO), encodebytes(PHOTO).replace(b"\n", b"&#10;")],
    ids=["plain", "unpadded", "in lines", "in escaped lines"],
)
def test_a_photo_in_an_address(template, digits):
    assert authors(template % (ADDRESS + digits)) == {"file!/image1.jpeg": ["Test Author"]}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_the_encoding_of_the_page_does_not_hide_a_photo(encoding):
    page = f'<html><img src="{(ADDRESS + DIGITS).decode()}">'.encode(encoding)
    assert authors(page) == {"file!/image1.jpeg": ["Test Author"]}


@pytest.mark.parametrize("shown", [DIGITS[:400] + b"...", DIGITS[:40]], ids=["example", "spacer"])
def test_what_is_no_whole_picture_is_no_child(shown):
    assert authors(b'<html><img src="%b">' % (ADDRESS + shown)) == {}


def test_pictures_in_an_epub():
    assert authors(epub(cover=PHOTO)) == {"file!/book/c.png": ["Test Author"]}


def test_pictures_in_a_fictionbook():
    assert authors(fb2(cover=PHOTO)) == {"file!/other.png": [], "file!/c.png": ["Test Author"]}
