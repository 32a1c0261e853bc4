import pytest
from samples.office_extras import EXCEL, FLAT, PLACEABLE, WMF, WORD, emf

from extract.testing import facts, read


def test_metafiles():
    assert facts(emf()) == {
        "mimetype": ["image/emf"],
        "image dimensions": ["100x50"],
        "created by software": ["Inkmoth"],
        "title": ["Chart"],
    }
    assert facts(PLACEABLE) == {"mimetype": ["image/wmf"], "image dimensions": ["96x48"]}
    assert facts(WMF) == {"mimetype": ["image/wmf"]}


@pytest.mark.parametrize("content", [WORD, EXCEL, FLAT], ids=["word", "excel", "flat"])
def test_office_xml_names_its_authors_and_never_passes_as_clean(content):
    found = facts(content)
    assert (found["author name"], found["last saved by"]) == (["Harbour Office"], ["Duty Clerk"])
    assert (found["title"], found["keywords"]) == (["Berths"], ["quay", "fees"])
    assert read(content, text=True)[0].text == "Kept\twords"
    assert "not read in this format" in read(content, hidden=True)[0].errors[0]


def test_other_xml_with_such_a_root_is_left_alone():
    assert "ms-" not in facts(b'<?xml version="1.0"?><workbook xmlns="other"/>')["mimetype"][0]
