"""A progress bar on a terminal's standard error, once a run has proved to be long."""

from __future__ import annotations

from time import monotonic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from tqdm import tqdm

    from extract.output.console import Console

_PATIENCE_SECONDS = 1.0


class ProgressBar:
    def __init__(self, console: Console, total: int | None) -> None:
        self._console = console
        self._total = total
        self._due = monotonic() + _PATIENCE_SECONDS
        self._bar: tqdm[NoReturn] | None = None

    def show(self, files: int) -> None:
        if self._bar is not None:
            self._bar.update(files - self._bar.n)
        elif files > 1 and monotonic() > self._due:
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # no thread, since workers are forked
            self._bar = tqdm(
                total=self._total, initial=files, unit=" files", leave=False, miniters=0
            )
            self._console.make_room = self._bar.clear

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
