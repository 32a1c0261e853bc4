import pytest
from samples.web import DRAWING, ILLUSTRATED

from extract.testing import facts, read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_properties_and_leaks(encoding):
    assert facts(DRAWING.decode().encode(encoding), hidden=True) == {
        "mimetype": ["image/svg+xml"],
        "image dimensions": ["96x48"],
        "created by software": ["Inkscape 1.3"],
        "title": ["Wehr für Aale"],
        "description": ["A side view"],
        "author name": ["Test Author"],
        "keywords": ["eel", "weir"],
        "license": ["https://example.org/licence"],
        "local path": ["/home/test/weir.png", "C:/Users/test/photo.jpg"],
    }


def test_text():
    record = read(DRAWING, text=True)[0]
    assert record.text == "Wehr für Aale\nA side view\nGate\nUpper pool"
    assert record.hot == ["Wehr für Aale", "Gate", "pool"]


def test_ordinary_entities_work():
    assert facts(ILLUSTRATED) == {
        "mimetype": ["image/svg+xml"],
        "image dimensions": ["30x20"],
        "created by software": ["Adobe Illustrator 16.0.0"],
        "title": ["Lock gate"],
    }


def test_entities_that_explode_are_refused():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    source = f'<!DOCTYPE svg [<!ENTITY e0 "laugh">{entities}]><svg><title>&e9;</title></svg>'
    record = read(source.encode(), text=True)[0]
    assert record.mimetype == "image/svg+xml"
    assert "entities" in record.errors[0]


@pytest.mark.parametrize(
    ("attributes", "size"),
    [
        ('width="100%" height="100%" viewBox="0,0,40,30"', ["40x30"]),
        ('width="80" viewBox="0 0 40 30"', ["80x60"]),
        ('width="25.4mm" height="1e1px"', ["96x10"]),
        ('width="2em" height="inf"', None),
    ],
)
def test_size(attributes, size):
    assert facts(f"<svg {attributes}/>".encode()).get("image dimensions") == size


@pytest.mark.parametrize(
    "layout", [b"<svg>%b<title>T</title></svg>", b"<svg><title>T</title>%b</svg>"]
)
def test_a_long_drawing_gives_its_title_from_either_end(layout):
    assert facts(layout % (b'<path d="M 0 0"/>' * 5000))["title"] == ["T"]


def test_a_page_with_a_drawing_in_it_is_a_page():
    assert facts(b"<!DOCTYPE html><p><svg></svg>", "a.svg")["mimetype"] == ["text/html"]
