"""Reads files on a Dask cluster whose workers see the same paths.

Each task runs a batch through a local pool on its Dask worker, so the time limit and the isolation
are those of a local run. A task returns its events whole, so that a lost one can simply be redone.
"""

from __future__ import annotations

import logging
import marshal
import os
import pickle
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from extract import __version__, limits
from extract.model.errors import ConfigError, cause_of
from extract.model.job import PAUSE, Job, Request
from extract.reading.events import HEAD
from extract.reading.reader import Reader
from extract.registry.discovery import Catalog
from extract.registry.plugin import Plugin
from extract.workers.pool import Pool

if TYPE_CHECKING:
    from extract.reading.events import Event
    from extract.workers import Workers

_LARGEST_BATCH = 128
_TASKS_PER_THREAD = 3
_POLL_SECONDS = 0.25
_thread_state = threading.local()


class Cluster:
    """Stands in for `local`, which still reads what only this machine has, such as stdin."""

    def __init__(
        self, address: str, reader: Reader, timeout: float, local: Workers, idle: Callable[[], None]
    ) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise ConfigError("--scheduler needs the extra extract-metadata[cluster]") from error
        self._address = address
        self._local = local
        self._idle = idle
        plugins = [
            (p.name, p.path, p.built_in, p.claims.get("version"), p.options, p.runs_last)
            for p in reader.plugins
        ]
        self._timeout = timeout
        # A new run gets new workers, which load the plugins afresh.
        self._recipe = (uuid.uuid4().hex, __version__, plugins, vars(reader.request), timeout)
        self._log = logging.getLogger("distributed")
        self._log_level = self._log.level
        self._log.setLevel(logging.CRITICAL + 1)
        self._client = _connect(Client, address)
        if self._client is None:
            self._log.setLevel(self._log_level)
            raise ConfigError(f"no Dask scheduler answers at {address}")
        self._tasks: deque[tuple[Any, list[tuple[str, str, str]]]] = deque()
        self._threads = 1
        self._count_threads()

    def events(self, jobs: Iterator[Job]) -> Iterator[Event]:
        batch: list[Job] = []
        submitted = 0
        for job in jobs:
            here = job is PAUSE or job.location
            if not here:
                batch.append(job)
            if here or len(batch) >= min(_LARGEST_BATCH, 1 + submitted // (2 * self._threads)):
                submitted += self._submit(batch)
                yield from self._drain(0 if here else _TASKS_PER_THREAD * self._threads)
            if here:
                yield from self._local.events(iter([job]))
        self._submit(batch)
        yield from self._drain(0)

    def close(self) -> None:
        self._local.close()
        self._tasks.clear()
        self._client.close(timeout=limits.SCHEDULER_SECONDS)
        self._log.setLevel(self._log_level)

    def _submit(self, batch: list[Job]) -> int:
        here = os.getcwd()
        fields = [(job.path, job.path and os.path.join(here, job.path), job.error) for job in batch]
        batch.clear()
        if fields:
            # As bytes, the arguments are not searched for Dask's own kinds of objects.
            order = pickle.dumps((self._recipe, fields))
            future = self._client.submit(read_batch, order, key=f"extract-{uuid.uuid4().hex}")
            self._tasks.append((future, fields))
        return len(fields)

    def _drain(self, keep: int) -> Iterator[Event]:
        while len(self._tasks) > keep or (self._tasks and self._tasks[0][0].done()):
            future, fields = self._tasks.popleft()
            answers = marshal.loads(self._wait_for(future))
            for answer in answers:
                yield from marshal.loads(answer)
            # Results too long to be held on the cluster are streamed by a local worker instead.
            yield from self._local.events(Job(*job) for job in fields[len(answers) :])

    def _wait_for(self, future: Any) -> Any:
        last_staffed = time.monotonic()
        while True:
            if not future.done():
                self._idle()
            try:
                return future.result(timeout=_POLL_SECONDS)
            except TimeoutError:
                if self._count_threads():
                    last_staffed = time.monotonic()
                elif time.monotonic() - last_staffed > self._timeout:
                    raise OSError(f"the cluster at {self._address} has no workers") from None
            except Exception as error:
                raise OSError(f"the cluster at {self._address}: {cause_of(error)}") from error

    def _count_threads(self) -> int:
        if self._client.status != "running":
            raise OSError(f"the scheduler at {self._address} has gone")
        threads: int = sum(self._client.nthreads().values())
        self._threads = max(1, threads)
        return threads


def _connect(client_class: Any, address: str) -> Any:
    """Return a client, or None. Dask's own time limit ends where the port accepts a connection."""
    clients = []

    def connect() -> None:
        with suppress(OSError, ValueError):
            clients.append(
                client_class(address, timeout=limits.SCHEDULER_SECONDS, set_as_default=False)
            )

    attempt = threading.Thread(target=connect, daemon=True)
    attempt.start()
    attempt.join(limits.SCHEDULER_SECONDS)
    return clients[0] if clients else None


def read_batch(order: bytes) -> bytes:
    """On a Dask worker: return the events of each job, stopping before one with too many."""
    recipe, fields = pickle.loads(order)
    if getattr(_thread_state, "recipe", None) != recipe:
        _retire_pool()
        _thread_state.pool = _make_pool(*recipe[1:])
        _thread_state.recipe = recipe
    room = limits.CLUSTER_RESULT_BYTES
    jobs: list[list[Event]] = []
    try:
        for event in _thread_state.pool.events(Job(*job) for job in fields):
            if event[0] == HEAD and event[2] is None:
                jobs.append([])
            jobs[-1].append(event)
            room -= len(marshal.dumps(event))
            if room < 0:
                jobs.pop()
                _retire_pool()
                break
    except BaseException:
        _retire_pool()
        raise
    return marshal.dumps([marshal.dumps(events) for events in jobs])


def _retire_pool() -> None:
    if getattr(_thread_state, "recipe", None):
        _thread_state.recipe = None
        _thread_state.pool.close()


def _make_pool(version: str, wanted: list[Any], request: dict[str, bool], timeout: float) -> Pool:
    if version != __version__:
        raise RuntimeError(f"a worker has extract {__version__}, not {version}")
    catalog = Catalog()
    plugins: list[Plugin] = []
    for name, path, is_built_in, plugin_version, options, runs_last in wanted:
        plugin = catalog.plugins["extractor"].get(name)
        if not is_built_in and (plugin is None or not plugin.import_name):
            plugin = catalog.add_file(path)
        if plugin is None or plugin.claims.get("version") != plugin_version:
            raise RuntimeError(f"a worker lacks this version of the plugin {name}")
        plugin.options, plugin.runs_last = options, runs_last
        plugins.append(plugin)
    return Pool(Reader(plugins, Request(**request)), 1, timeout)
