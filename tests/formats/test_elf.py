import pytest
from samples.archives import elf_file

from extract.testing import facts, read


@pytest.mark.parametrize(("order", "endian"), [("<", "little"), (">", "big")])
@pytest.mark.parametrize(("bits", "machine", "name"), [(32, 40, "ARM"), (64, 21, "PowerPC64")])
def test_library(bits, machine, name, order, endian):
    assert facts(elf_file(bits, order, machine)) == {
        "mimetype": ["application/x-sharedlib"],
        "resource type": ["shared library"],
        "format": [f"ELF {bits}-bit {endian}-endian"],
        "target architecture": [name],
        "library dependency": ["libm.so.6"],
        "provides": ["libbean.so.1"],
        "library search path": ["$ORIGIN", "/opt/lib"],
        "unique id": ["abcd"],
        "created by software": ["GCC 12.2"],
    }


def test_position_independent_program_is_no_library():
    assert facts(elf_file(flags_1=0x08000000))["resource type"] == ["executable"]


def test_a_cut_file_keeps_what_came_first():
    (record,) = read(elf_file()[:800])
    assert record.mimetype == "application/x-sharedlib"
    assert record.values("library dependency") == ["libm.so.6"]
    assert record.errors == ["the ELF file is cut short or damaged"]
