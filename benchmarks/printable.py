#!/usr/bin/env python3
"""Compare `extract -n -B en` with `strings | hunspell -G`, and print Markdown table rows.

Usage: benchmarks/printable.py PATH_OF_EXTRACT
Needs Debian's binutils, hunspell and hunspell-en-us. Times are CPU seconds, start-up included.
"""

import itertools
import random
import resource
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

BINARY_BYTES = 48_000_000
TEXT_BYTES = 6_000_000
HUNSPELL_WORDS = Path("/usr/share/hunspell/en_US.dic")
COMMON_WORDS = "the of and to a in is that it was for on with as at by from this but not"


def text(size: int, chance: random.Random) -> bytes:
    """Make sentences whose words follow Zipf's law, as those of real text do."""
    stems = [line.partition("/")[0] for line in HUNSPELL_WORDS.read_text("utf-8").splitlines()]
    rare = [stem for stem in stems if stem.isalpha() and stem.islower()]
    chance.shuffle(rare)
    words = COMMON_WORDS.split() + rare
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    content = bytearray()
    while len(content) < size:
        sentence = " ".join(chance.choices(words, cum_weights=weights, k=chance.randint(5, 25)))
        content += (sentence.capitalize() + chance.choice((". ", ". ", ".\n"))).encode()
    return bytes(content)


def binary(size: int, chance: random.Random) -> bytes:
    """Mix random bytes, compressed data and tables of numbers, with a little text between."""
    prose = text(100_000, chance)
    table = struct.pack("<16384I", *(chance.randrange(70_000) for _ in range(16384)))
    compressed = zlib.compress(prose)
    content = bytearray()
    while len(content) < size:
        start = chance.randrange(len(prose))
        content += chance.randbytes(100_000) + compressed + table + prose[start : start + 1000]
    return bytes(content)


def cpu_seconds(command: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if output.returncode or not output.stdout:
        sys.exit(f"{command} failed: {output.stderr.decode(errors='replace')[-300:].strip()}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if missing := [name for name in (sys.argv[1], "strings", "hunspell") if not shutil.which(name)]:
        sys.exit(f"{missing[0]} is not installed")
    if not HUNSPELL_WORDS.exists():
        sys.exit(f"{HUNSPELL_WORDS} is missing; install hunspell-en-us")
    chance = random.Random(0)
    print("| Input | `extract -n -B en` | `strings \\| hunspell -G` | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, make, size in (("Binary data", binary, BINARY_BYTES), ("Text", text, TEXT_BYTES)):
            path = Path(folder, "input")
            megabytes = path.write_bytes(make(size, chance)) / 1e6
            ours = cpu_seconds(shlex.join([sys.argv[1], "-n", "-B", "en", str(path)]))
            theirs = cpu_seconds(f"strings {shlex.quote(str(path))} | hunspell -d en_US -G")
            speeds = f"{megabytes / ours:.1f} MB/s | {megabytes / theirs:.1f} MB/s"
            print(f"| {name}, {megabytes:.0f} MB | {speeds} | {theirs / ours:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
