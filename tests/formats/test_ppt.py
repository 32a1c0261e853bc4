"""PowerPoint presentations from before 2007."""

from samples.ole_powerpoint import presentation

from extract.testing import facts, read


def test_properties():
    assert facts(presentation()) == {
        "mimetype": ["application/vnd.ms-powerpoint"],
        "title": ["Quay"],
        "slide count": [2],
        "has macros": [True],
    }


def test_text_is_the_last_save_without_the_masters_prompts():
    record = read(presentation(), text=True)[0]
    first_slide = ["Nabrzeże", "One", "Two", "a\tb", "c\td", "Page", "Speak slowly"]
    assert record.text.splitlines() == [*first_slide, "Reserve plan", "Motto", "Trust"]
    assert record.hot == ["Nabrzeże"]


def test_what_is_concealed():
    found = facts(presentation(), hidden=True)
    assert found["reviewer"] == ["Żuraw Crew", "Treasurer"]
    assert found["reviewer comment"] == ["Too dear?"]
    assert found["hidden content"] == ["hidden slide 2: Reserve plan"]
    assert found["earlier revisions"] == [1]
    paths = ["D:\\Plans\\quay.dwg", "C:\\Forms\\terms.txt", "C:\\Temp\\terms.txt"]
    assert found["local path"] == paths


def test_children():
    children = read(presentation(), "a", children=True, text=True)[1:]
    assert [(child.path, child.text or "", child.errors) for child in children] == [
        ("a!/object1.doc", "An inner note", []),
        ("a!/terms.txt", "Pay by May.", []),
        ("a!/horn.txt", "Toot", []),
        ("a!/image1.png", "", []),
    ]


def test_an_encrypted_presentation():
    content = presentation(encrypted=True)
    assert facts(content)["encrypted"] == [True]
    assert read(content, text=True)[0].errors == ["the presentation is encrypted"]
