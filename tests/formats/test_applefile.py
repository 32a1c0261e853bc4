from samples.archives import DATE, apple_double, apple_single

from extract.testing import facts, read


def test_applesingle():
    assert facts(apple_single()) == {
        "mimetype": ["application/applefile"],
        "embedded filename": ["Café"],
        "comment": ["Menu"],
        "creation date": [DATE],
        "file type": ["TEXT"],
        "created by software": ["ttxt"],
        "embedded file size": [16],
    }


def test_data_fork_is_a_child():
    _, child = read(apple_single(), children=True, text=True)
    assert (child.path, child.text.strip()) == ("file!/Café", "Soup of the day")


def test_appledouble_attributes():
    assert facts(apple_double()) == {
        "mimetype": ["multipart/appledouble"],
        "source": ["https://example.org/a"],
        "keywords": ["Urgent"],
    }
