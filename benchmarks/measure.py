"""What the benchmarks share: timing commands side by side, and printing Markdown tables."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]

# The commands under test are those installed beside this interpreter.
EXTRACT = Path(sys.executable).with_name("extract")
INDEX = EXTRACT.with_name("extract-index")
SEARCH = EXTRACT.with_name("extract-search")
EXIFTOOL = ("exiftool", "-fast2", "-j")
GNU_EXTRACT = "/usr/bin/extract"


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process


def cost(command: Command, *, with_memory: bool = False) -> Cost:
    """Run a command once. Status 1 and 3 are normal here: some files are damaged, some leak."""
    # A child's peak starts from its parent's size, so a small program must stand in between.
    wrapper = ["/usr/bin/time", "-f", "%M"] if with_memory else []
    errors = subprocess.PIPE if with_memory else subprocess.DEVNULL
    started = time.perf_counter()
    done = subprocess.run([*wrapper, *command], stdout=subprocess.DEVNULL, stderr=errors)
    seconds = time.perf_counter() - started
    if done.returncode not in (0, 1, 3):
        sys.exit(f"{' '.join(map(str, command[:4]))} ended with status {done.returncode}")
    return Cost(seconds, int(done.stderr.split()[-1]) / 1024 if with_memory else 0)


def medians(commands: Sequence[Command], runs: int) -> list[float]:
    """Return each command's median seconds. They take turns, so that noise hits all alike."""
    rounds = [[cost(command).seconds for command in commands] for _ in range(runs)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def python(source: str, *arguments: str | Path) -> Command:
    return [sys.executable, "-c", source, *arguments]


def files_in(corpus: Path) -> list[Path]:
    """Return the files in the corpus's subfolders."""
    return sorted(path for path in corpus.glob("*/**/*") if path.is_file())


def heading(title: str, *columns: str) -> None:
    print(f"\n{title} ({len(os.sched_getaffinity(0))} cores)\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
