"""--scheduler, against a real Dask scheduler and two workers on loopback."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from command import page, program, records, run, write
from samples.archives import zip_file

distributed = pytest.importorskip("distributed")


@contextmanager
def cluster(folder):
    def dask(*arguments):
        command = [program("dask"), *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", folder / "dask.json"]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd="/")

    processes = [dask("scheduler", "--port", "0")]
    processes += [dask("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with distributed.Client(scheduler_file=str(folder / "dask.json"), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_output_even_if_a_worker_is_killed(plugin, here):
    plugin(
        "extractor_odd",
        """
        import os, time
        def extract(filename, data, prev):
            time.sleep(0.003)
            if filename == "d/007.html": os._exit(1)
            if filename == "d/008.html": time.sleep(99)
            return prev
        """,
    )
    for number in range(500):
        write(f"d/{number:03}.html", page(f"Page {number}", "words"))
    write("d/a.zip", zip_file({"in.html": page()}))
    arguments = ["--text", "--children", "--timeout", "2", "-H", "md5", "-R", "d", "missing"]
    local = records(*arguments)
    assert len(local) == 503 and sum(bool(record["errors"]) for record in local) == 3
    with cluster(here) as (address, processes):
        command = [program(), "--json", "--scheduler", address, *arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            lines = [child.stdout.readline() for _ in range(5)]
            time.sleep(0.2)
            os.kill(processes[1].pid, signal.SIGKILL)
            lines += child.stdout.readlines()
        assert [json.loads(line) for line in lines] == local
        assert "title - Tide table" in run("--scheduler", address, "-", stdin=page()).lines
        indexed = run("--scheduler", address, "d/a.zip", name="extract-index")
        assert indexed.out == "1 read, 0 unchanged, 0 removed\n"
        long = write("long.txt", ("many words " * 5000 + "\n\n") * 1300)  # too much for one task
        texts = [run("--text", *where, long, "d/a.zip") for where in ([], ["--scheduler", address])]
        assert len(texts[0].out) > 70_000_000 and texts[0].stdout == texts[1].stdout
        processes[2].kill()
        done = run("--scheduler", address, "--timeout", 1, "d/a.zip")
        assert done.returncode == 1 and "has no workers" in done.err


def test_an_unreachable_scheduler(here):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        done = run("--scheduler", address, write("a", "x"))
    assert done.returncode == 2 and done.err == f"extract: no Dask scheduler answers at {address}\n"
