"""What all OLE2 documents share: their kinds and their summaries."""

import io
import struct
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from samples.ole import BITMAP, DOCUMENT_SUMMARY, SUMMARY, ole, star_writer, summaries
from samples.ole_outlook import full_message

from extract.model.job import Request
from extract.reading.reader import Reader
from extract.registry.discovery import Catalog
from extract.testing import facts, read, read_with


@pytest.mark.parametrize(
    ("streams", "mimetype"),
    [
        ({"VisioDocument": b"x"}, "application/vnd.visio"),
        ({"Quill": {}}, "application/x-mspublisher"),
        ({"Props14": b"x"}, "application/vnd.ms-project"),
        ({"CONTENTS": b"CHNKWKS "}, "application/vnd.ms-works"),
        (
            {"StarDrawDocument3": b"x", "\x01CompObj": b"StarImpress 5.0"},
            "application/vnd.stardivision.impress",
        ),
        ({"Anything": b"x"}, "application/x-ole-storage"),
    ],
)
def test_the_kind_comes_from_the_streams_not_the_name(streams, mimetype):
    found = facts(ole(streams | summaries({2: "Plan"})), "wrong.doc")
    assert found == {"mimetype": [mimetype], "title": ["Plan"]}


@pytest.mark.parametrize(
    ("code_page", "text"),
    [(65001, "Żniwa 麦"), (1200, "Żniwa 麦"), (10000, "Marée"), (932, "港"), (0, "Marée")],
)
def test_strings_are_in_the_declared_code_page(code_page, text):
    found = facts(ole(summaries({2: text}, {15: text}, {text: text, "n": 1}, code_page)))
    assert found["title"] == found["company"] == [text]
    assert found["custom property"] == [f"{text}: {text}", "n: 1"]


@settings(max_examples=25)
@given(st.dictionaries(st.text("abcż港", min_size=1), st.integers(1, 9), min_size=1), st.booleans())
def test_custom_names_of_any_length(custom, is_wide):
    found = facts(ole(summaries(custom=custom, code_page=1200 if is_wide else 65001)))
    assert found["custom property"] == [f"{name}: {value}" for name, value in custom.items()]


def test_values_of_each_type():
    due = datetime(2004, 5, 1, 12, tzinfo=UTC)
    summary = {10: timedelta(hours=2), 12: due, 11: timedelta(0), 13: timedelta(minutes=3), 15: 0}
    assert facts(ole(summaries(summary | {19: 2}, custom={"Due": due, "Paid": False}))) == {
        "mimetype": ["application/x-ole-storage"],
        "creation date": ["2004-05-01T12:00:00Z"],
        "total editing time": [7200],
        "security": ["read-only recommended"],
        "custom property": ["Due: 2004-05-01T12:00:00Z", "Paid: false"],
    }


def test_a_second_section_after_uncounted_padding():
    stream = summaries(custom={"Berth": 4})[DOCUMENT_SUMMARY]
    (start,) = struct.unpack_from("<I", stream, 64)
    padded = stream[:start] + bytes(3) + stream[start:]
    assert facts(ole({DOCUMENT_SUMMARY: padded}))["custom property"] == ["Berth: 4"]


def test_one_damaged_property_does_not_hide_the_others():
    streams = summaries({2: "Lost", 4: "Harbour Office"}, {15: "Harbour Trust"})
    damaged = bytearray(streams[SUMMARY])
    struct.pack_into("<I", damaged, 48 + 8 + 12, 1 << 20)
    record = read(ole(streams | {SUMMARY: bytes(damaged)}))[0]
    assert record.errors == ["the summary is damaged: a property lies outside it"]
    assert record.values("author name") + record.values("company") == [
        "Harbour Office",
        "Harbour Trust",
    ]


def metafile(function, parameters):
    drawing = struct.pack("<IH", 3 + len(parameters) // 2, function) + parameters
    return struct.pack("<iI26x", -1, 3) + struct.pack("<IHH", 4, 0x103, 8) + drawing


@pytest.mark.parametrize(
    "clipboard", [struct.pack("<iI", -1, 8) + BITMAP, metafile(0x0F43, bytes(22) + BITMAP)]
)
def test_a_bitmap_thumbnail_becomes_a_picture_file(clipboard):
    (thumbnail,) = facts(ole(summaries({17: clipboard})))["thumbnail"]
    picture = Image.open(io.BytesIO(thumbnail))
    assert (picture.size, picture.getpixel((0, 0))) == ((20, 10), (128, 128, 128))


def test_a_vector_thumbnail_is_left_out():
    assert "thumbnail" not in facts(ole(summaries({17: metafile(0x0A32, bytes(600))})))


def test_star_office():
    assert facts(star_writer()) == {
        "mimetype": ["application/vnd.stardivision.writer"],
        "title": ["Marées"],
        "subject": ["Tides"],
        "keywords": ["neap", "spring"],
        "author name": ["Harbour Office"],
        "creation date": ["1999-03-04T09:05:07"],
        "last saved by": ["Duty Clerk"],
        "modification date": ["1999-03-05T17:00:00"],
        "custom property": ["Berth: 4"],
    }


def test_it_leaves_outlook_messages_alone():
    reader = Reader([Catalog().plugins["extractor"]["ole2"]], Request())
    assert read_with(reader, full_message(), "mail.msg")[0].mimetype is None


def test_another_plugin_may_claim_an_unknown_kind(tmp_path):
    plugin = tmp_path / "extractor_chart.py"
    plugin.write_text(
        'from extract import Keyword\nCLAIMS = {"members": ["Soundings"]}\n'
        "def extract(filename, data, prev):\n"
        '    return prev + [Keyword("mimetype", "application/x-chart")]\n'
    )
    found = facts(ole({"Soundings": b"x"}), plugins=str(plugin))
    assert found["mimetype"] == ["application/x-chart"]
