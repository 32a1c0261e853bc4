import pytest
from hypothesis import given
from hypothesis import strategies as st

from extract.formats.codepages import code_page_of_language, codec_of, language_of


@pytest.mark.parametrize(
    ("code_page", "codec"),
    [(-535, "utf-8"), (10000, "mac-roman"), (28592, "iso8859-2"), (932, "cp932"), (0, "cp1252")],
)
def test_codecs(code_page, codec):
    assert codec_of(code_page) == codec


@given(st.integers(-40_000, 70_000))
def test_any_number_names_a_codec_that_works(code_page):
    assert "a".encode(codec_of(code_page)).decode(codec_of(code_page)) == "a"


def test_languages():
    assert [language_of(n) for n in (0x809, 0x419, 0)] == ["en-GB", "ru-RU", None]
    serbian_latin, serbian_cyrillic = 0x081A, 0x0C1A
    pages = [code_page_of_language(n) for n in (serbian_latin, serbian_cyrillic, 0x404, 0x40C)]
    assert pages == [1250, 1251, 950, 1252]
