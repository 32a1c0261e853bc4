"""The life of a forked worker: take a batch of jobs, send back their events, repeat."""

from __future__ import annotations

import fcntl
import gc
import marshal
import os
import struct
from time import monotonic

from extract.model import progress
from extract.model.errors import Setback
from extract.model.job import Job
from extract.reading.events import failure_event, leaves_open, tail_event
from extract.reading.guard import BEAT, WAITING, Guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from extract.reading.events import Event
    from extract.reading.reader import Reader

# Before each chunk of events: its size, the batch's finished jobs, the events sent of the next
# job, and whether the last of those leaves a record open.
CHUNK_HEADER = struct.Struct("=QQQ?")
# In place of a step's number: the file is given up, with this message.
WHOLE_FILE = 0

_CHUNK_EVENTS = 256
_CHUNK_SECONDS = 0.02


class Worker:
    def __init__(self, reader: Reader, state: memoryview, orders: int, results: int) -> None:
        self._reader = reader
        self._state = state
        self._orders = open(orders, "rb")  # noqa: SIM115 - it lives as long as the process
        self._results = open(results, "wb")  # noqa: SIM115
        self._events: list[Event] = []
        self._done = self._sent = 0
        self._open = False
        self._due = 0.0
        self._home = _current_folder()
        reader.guard = Guard(state)
        progress.listeners[:] = [self._beat]

    def serve(self) -> None:
        while size := int.from_bytes(self._orders.read(8)):
            jobs, self._done, self._sent, self._open, fatal = marshal.loads(self._orders.read(size))
            self._due = monotonic() + _CHUNK_SECONDS
            self._state[WAITING] = False
            for fields in jobs[self._done :]:
                self._run(Job(*fields), fatal.get(self._done, {}))
            self._flush()
            self._state[WAITING] = True

    def _run(self, job: Job, fatal: dict[int, str]) -> None:
        self._reader.guard.begin(self._done, fatal)
        self._state[BEAT] += 1
        if _current_folder() != self._home:  # a plugin has moved, and paths may be relative
            os.chdir(self._home)
        if WHOLE_FILE in fatal:
            events = self._give_up(job, Setback(fatal[WHOLE_FILE]))
        else:
            events = self._reader.events(job)
            for _ in range(self._sent):  # an earlier worker sent these before it died
                next(events, None)
        for event in events:
            self._events.append(event)
            self._sent += 1
            if len(self._events) >= _CHUNK_EVENTS or monotonic() > self._due:
                self._flush()
        self._done += 1
        self._sent = 0
        self._open = False

    def _give_up(self, job: Job, message: str) -> Iterator[Event]:
        if self._open:
            yield tail_event([message], [])
        elif self._sent:
            yield failure_event(f"{job.path}!/", message, job.path)
        else:
            yield failure_event(job.path, message)

    def _beat(self) -> None:
        self._state[BEAT] += 1
        if self._events and monotonic() > self._due:
            self._flush()

    def _flush(self) -> None:
        if self._sent and self._events:
            self._open = leaves_open(self._events[-1])
        chunk = marshal.dumps(self._events)
        self._events.clear()
        self._state[WAITING] = True
        self._results.write(CHUNK_HEADER.pack(len(chunk), self._done, self._sent, self._open))
        self._results.write(chunk)
        self._results.flush()
        self._state[WAITING] = False
        self._due = monotonic() + _CHUNK_SECONDS


def _current_folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        return "/"  # it has been deleted, so no relative path works anyway


def isolate(lifeline: int) -> None:
    """Cut this process off from the terminal, and tie its life to its parent's."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(nowhere, descriptor)
    # The parent's end closing raises SIGIO, which ends even a worker that is stuck in C.
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    # Collecting the parent's objects would copy its pages; frequent collections slow imports.
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
