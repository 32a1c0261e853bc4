"""Runs a command under a cap on memory and time, for the trials in tests/limits."""

import json
import os
import resource
import subprocess

from command import program, write

MEMORY_BYTES = 1 << 30
# This catches a hang. It is far above any honest run, so a busy machine does not fail a trial.
SECONDS = 120


def capped(*arguments, memory=MEMORY_BYTES, seconds=SECONDS, stdout=None):
    """Run to the end, and check that it did not end by the cap, a crash or a traceback."""
    done = subprocess.run(
        [program(), *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        stdout=stdout or subprocess.PIPE,
        stderr=subprocess.PIPE,
        timeout=seconds,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (memory, memory)),
    )
    done.out, done.err = (done.stdout or b"").decode(), done.stderr.decode()
    done.lines = done.out.splitlines()
    assert done.returncode in (0, 1, 2, 3), done.err
    for sign in ("Traceback", "out of memory", "MemoryError", "crashed", "no progress"):
        assert sign not in done.err
    return done


def capped_records(*arguments, **caps):
    return [json.loads(line) for line in capped("--json", *arguments, **caps).lines]


def capped_record(*arguments, **caps):
    (record,) = capped_records(*arguments, **caps)
    return record


def described(content, *options):
    """Return the keywords and the errors of these bytes, and leave no large file behind."""
    record = capped_record(*options, write("a", content))
    os.unlink("a")
    return record["keywords"], record["errors"]
