import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extract.formats.streams import ChunkStream
from extract.limits import KB, MB
from extract.reading.spool import Spool


@given(st.lists(st.integers(1, MB + KB), max_size=4), st.integers(0, 3 * MB))
def test_it_holds_what_was_read_up_to_the_limit(sizes, limit):
    chunks = [bytes([number]) * size for number, size in enumerate(sizes)]
    with Spool() as spool:
        assert spool.fill(ChunkStream(iter(chunks)).read, limit) == (sum(sizes) <= limit)
        assert Path(spool.make_location()).read_bytes() == b"".join(chunks)[:limit]
        assert spool.size == min(sum(sizes), limit)


@pytest.mark.skipif(not hasattr(os, "memfd_create"), reason="only Linux spools in memory")
@pytest.mark.parametrize(("pieces", "in_memory"), [(100, True), (2000, False)])
def test_a_long_stream_goes_to_disk_however_small_its_pieces(pieces, in_memory):
    with Spool() as spool:
        spool.fill(ChunkStream(iter([bytes(KB)] * pieces)).read, 10 * MB)
        assert os.readlink(spool.make_location()).startswith("/memfd:") == in_memory
