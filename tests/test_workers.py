"""A plugin that hangs or crashes costs only its own part of one file."""

import os
import signal
import subprocess
import time

import pytest
from command import page, program, records, run, write
from samples.archives import zip_file

FATES = {
    "os.kill(os.getpid(), signal.SIGSEGV)": "extractor bad crashed (Segmentation fault",
    "os._exit(7)": "extractor bad crashed (exit status 7)",
    "re.match('(a+)+$', 'a' * 99 + 'b')": "extractor bad made no progress for 2 s",
    "bytearray(5 << 30)": "extractor bad failed: MemoryError",
}


@pytest.mark.parametrize("fate", FATES)
@pytest.mark.parametrize("jobs", [1, 3])
def test_order_and_other_results_survive(plugin, fate, jobs):
    plugin(
        "extractor_bad",
        f"""
        import os, re, signal
        def extract(filename, data, prev):
            print("chatter", flush=True)
            if filename == "77.html":
                {fate}
            return prev
        """,
    )
    names = [write(f"{n}.html", page(f"Page {n}")) for n in range(150)]
    found = records("--timeout", 2, "-j", jobs, *names)
    assert [r["keywords"]["title"] for r in found] == [[f"Page {n}"] for n in range(150)]
    [(path, [error])] = [(r["path"], r["errors"]) for r in found if r["errors"]]
    assert path == "77.html" and error.startswith(FATES[fate])


def test_a_crash_in_a_stream_loses_and_doubles_nothing(plugin):
    plugin(
        "extractor_bad",
        """
        import os
        from extract import Keyword
        def stream(filename, data):
            for number in range(1000):
                yield Keyword("unknown", f"line {number}")
            os._exit(1)
        """,
    )
    [record] = records("--text", write("a.html", page(body="words")))
    assert record["keywords"]["unknown"] == [f"line {n}" for n in range(1000)]
    assert "words" in record["text"] and len(record["errors"]) == 1


def test_a_crash_in_one_child_spares_the_others_up_to_a_limit(plugin):
    plugin(
        "extractor_bad", "import os\ndef extract(f, d, p): return os._exit(1) if 'bad' in f else p"
    )
    members = {f"{n}.txt": "words" for n in range(600)} | {"bad.txt": "words", "z.txt": "words"}
    found = records("--children", write("a.zip", zip_file(members)))
    assert [r["path"] for r in found[1:]] == [f"a.zip!/{name}" for name in members]
    assert [r["path"] for r in found if r["errors"]] == ["a.zip!/bad.txt"]
    done = run("--children", write("b.zip", zip_file({f"bad{n}": "x" for n in range(99)})), "a.zip")
    assert (
        "given up after 20 crashes" in done.err and "Keywords for file a.zip!/z.txt:" in done.lines
    )


def test_progress_restarts_the_time_limit(plugin):
    plugin(
        "extractor_slow",
        """
        import time
        from extract import Keyword, report_progress
        def extract(filename, data, prev):
            for _ in range(40):
                time.sleep(0.05)
                report_progress()
            return prev + [Keyword("title", "Finished")]
        """,
    )
    done = run("-n", "-l", "slow", "--timeout", 1, write("a", "x"))
    assert (done.returncode, done.lines) == (0, ["title - Finished"])


def test_time_blocked_on_output_does_not_count(here):
    name = write("a.txt", "many words here\n\n" * 400_000)
    with subprocess.Popen([program(), "--text", "--timeout", "1", name], stdout=-1) as child:
        time.sleep(2)
        assert child.stdout.read().count(b"many") == 400_000
    assert child.returncode == 0


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_worker_outlives_the_command(plugin, sent, status):
    os.mkfifo("alive")
    plugin(
        "extractor_stuck", "def extract(f, d, p):\n    held = open('alive', 'w')\n    while 1: pass"
    )
    default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with (
        subprocess.Popen([program(), write("a", "x")], preexec_fn=default) as child,
        open("alive") as alive,
    ):
        child.send_signal(sent)
        assert child.wait(30) == status
        assert alive.read() == ""  # the pipe ends when the worker does
