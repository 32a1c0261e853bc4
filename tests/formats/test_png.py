import struct
import zlib

from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from samples.images import EXIF, chunk, encoded, png, raw_profile, rich_png

from extract import limits
from extract.testing import facts, read


def test_text_of_each_kind_after_the_pixels():
    content = png(
        chunk(b"tEXt", b"Author\0S\xf8ren"),
        chunk(b"tEXt", "Copyright\0© Søren".encode()),
        chunk(b"zTXt", b"Software\0\0" + zlib.compress(b"Plotter 2")),
        chunk(b"iTXt", b"Title\0\1\0de\0Titel\0" + zlib.compress("Brücke".encode())),
        chunk(b"tEXt", b"date:create\x002020-01-01T00:00:01+00:00"),
        chunk(b"tEXt", b"Creation Time\0Tue, 15 May 2012 10:51:47 +0200"),
        chunk(b"tEXt", b"Thumb::URI\0file:///home/desk/plan.pdf"),
        chunk(b"tEXt", b"Seed\x0042"),
        chunk(b"pHYs", struct.pack(">IIB", 11811, 11811, 1)),
    )
    assert facts(content) == {
        "mimetype": ["image/png"],
        "image dimensions": ["24x16"],
        "bit depth": [8],
        "color space": ["RGB"],
        "image resolution": ["300x300"],
        "author name": ["Søren"],
        "copyright": ["© Søren"],
        "created by software": ["Plotter 2"],
        "title": ["Brücke"],
        "language": ["de"],
        "creation date": ["2012-05-15T10:51:47+02:00"],
        "local path": ["/home/desk/plan.pdf"],
        "unknown": ["Seed: 42"],
    }


def test_the_time_chunk_is_universal_time_and_may_be_zero():
    assert facts(rich_png())["modification date"] == ["2022-01-02T03:04:05Z"]
    assert "modification date" not in facts(png(chunk(b"tIME", bytes(7))))


def test_exif_in_a_raw_profile():
    assert facts(png(raw_profile("APP1", b"Exif\0\0" + EXIF)))["camera make"] == ["Lumetra"]


def test_an_animation():
    frames = [Image.new("RGB", (4, 4), color) for color in ("red", "blue")]
    found = facts(encoded("PNG", frames[0], save_all=True, append_images=frames[1:], duration=400))
    assert (found["frame count"], found["duration"]) == ([2], [0.8])


def test_a_huge_picture_has_a_size_but_no_preview():
    header = chunk(b"IHDR", struct.pack(">IIBB3x", 60000, 60000, 8, 2))
    content = png()[:8] + header + png()[33:]
    assert facts(content)["image dimensions"] == ["60000x60000"]
    errors = read(content, preview=True)[0].errors
    assert errors == ["the picture has more than 250,000,000 pixels to draw"]


def test_text_past_the_limit_is_refused_and_later_chunks_are_read(monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", limits.MB)
    bomb = chunk(b"zTXt", b"Comment\0\0" + zlib.compress(b"a" * 2 * limits.MB))
    record = read(png(bomb, chunk(b"tEXt", b"Title\0Kept")))[0]
    assert record.errors == ["the metadata is larger than 1 MB"]
    assert record.values("title") == ["Kept"]


def test_a_cut_file_keeps_its_size():
    record = read(png()[:-20])[0]
    assert record.errors == ["the file ends inside its IDAT chunk"]
    assert record.values("image dimensions") == ["24x16"]


def test_a_file_needs_its_pixels_but_not_its_last_chunk():
    assert facts(png()[:-12]) == facts(png())
    assert read(png()[:33])[0].errors == ["the file ends before its picture begins"]


def test_the_rest_of_an_overwritten_picture_is_a_leak():
    assert "hidden content" not in facts(png() + bytes(100), hidden=True)
    found = facts(png() + rich_png()[-200:], hidden=True)
    assert found["hidden content"] == ["200 bytes of another picture after the end of this one"]


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 70)), max_size=4))
def test_text_is_found_after_any_runs_of_pixel_chunks(runs):
    pixels = [chunk(b"IDAT", bytes(size)) * count for size, count in runs]
    assert facts(png(*pixels, chunk(b"tEXt", b"Title\0Last")))["title"] == ["Last"]


def test_text_with_control_characters_is_still_text():
    content = png(chunk(b"tEXt", b"Title\0Alpha\x1b[31m\7\7Omega"))
    assert facts(content)["title"] == ["Alpha\x1b[31m\7\7Omega"]


def exif_texts(**tags):
    return [chunk(b"tEXt", f"exif:{name}\0{value}".encode()) for name, value in tags.items()]


def test_exif_tags_that_were_copied_into_text_chunks():
    place = {"GPSLatitude": "41/1, 30/1, 0/0", "GPSLatitudeRef": "S", "GPSLongitude": "9/4"}
    found = facts(png(*exif_texts(FNumber="14/5", ExifOffset="90", **place)))
    assert (found["GPS latitude"], found["GPS longitude"]) == ([-41.5], [2.25])
    assert found["aperture"] == [2.8]
    assert "unknown" not in found


def test_copied_exif_tags_yield_to_the_originals():
    content = png(*exif_texts(CameraOwnerName="..ffice"), chunk(b"eXIf", EXIF))
    assert facts(content)["camera owner"] == ["Harbour Office"]
