"""Lists a folder in a stable order, in memory that does not grow with the folder."""

from __future__ import annotations

import marshal
import os
from itertools import islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import IO

    Entry = tuple[str, int]

FILE, FOLDER, LINK, OTHER = range(4)
_RUN_ENTRIES = 10_000
_BLOCK_ENTRIES = 100


def sorted_entries(folder: str) -> Iterator[Entry]:
    """Yield each entry's name and kind. A long listing is sorted in runs, on disk."""
    with os.scandir(folder) as scan:
        entries = ((entry.name, _kind(entry)) for entry in scan)
        run = sorted(islice(entries, _RUN_ENTRIES))
        if len(run) == _RUN_ENTRIES:
            yield from _merged(run, entries)
    yield from run


def _kind(entry: os.DirEntry[str]) -> int:
    if entry.is_file(follow_symlinks=False):
        return FILE
    if entry.is_dir(follow_symlinks=False):
        return FOLDER
    return LINK if entry.is_symlink() else OTHER


def _merged(run: list[Entry], rest: Iterator[Entry]) -> Iterator[Entry]:
    from heapq import merge
    from tempfile import TemporaryFile

    with TemporaryFile() as store:
        runs = []
        while run:
            start = store.tell()
            for at in range(0, len(run), _BLOCK_ENTRIES):
                marshal.dump(run[at : at + _BLOCK_ENTRIES], store)
            runs.append(_stored(store, start, store.tell()))
            run.clear()
            run += islice(rest, _RUN_ENTRIES)
            run.sort()
        yield from merge(*runs)


def _stored(store: IO[bytes], position: int, end: int) -> Iterator[Entry]:
    while position < end:
        store.seek(position)
        block = marshal.load(store)
        position = store.tell()
        yield from block
