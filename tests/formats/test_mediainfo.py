"""Files that MediaInfo mishandles, and the process that keeps it away from a caller."""

import os
import signal
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from capped import capped_record
from command import write
from samples import video
from samples.audio import riff

from extract import ParseError, get_keywords
from extract.formats.media import helper
from extract.formats.media.video import container_keywords
from extract.testing import facts

ALS_OVERRUN = video.movie(video.als_track(wav_header_size=0x7000_0000))
ENDLESS_INDEX = video.avi(riff(b"indx", struct.pack("<HxxI4s28x", 4, 0xFFFFFFFF, b"00dc")))


def is_described():
    return facts(video.avi())["video dimensions"] == ["64x48"]


@pytest.mark.parametrize(
    "content",
    [video.movie(video.als_track()), ALS_OVERRUN, video.movie(video.als_track(44, True))],
    ids=["sound", "WAV header", "table of frames"],
)
def test_als_is_described_whatever_sizes_its_settings_claim(content):
    found = facts(content)
    assert (found["audio codec"], found["channels"]) == (["ALS"], [2])
    assert found["sample rate"] == [8000]


def test_an_avi_index_with_a_wrong_count_costs_no_fact(here):
    record = capped_record(write("film.avi", ENDLESS_INDEX))
    assert record["errors"] == ["an index of frames has fewer rows than it claims"]
    assert record["keywords"] == capped_record(write("film.avi", video.avi()))["keywords"] | {
        "bitrate": record["keywords"]["bitrate"]
    }


@pytest.mark.parametrize("kind", [b"sgpd", b"sbgp"])
def test_a_group_of_samples_with_a_wrong_count(kind):
    table = video.box(kind, b"\1\0\0\0roll", struct.pack(">II2x", 2, 0xFFFFFFFF))
    assert facts(video.movie(video.video_track(tables=table)))["video dimensions"] == ["64x48"]


def test_a_crash_of_the_library_is_damage():
    with pytest.raises(ParseError, match="MediaInfo fails on them"):
        container_keywords(ALS_OVERRUN, "Mpeg4")
    assert is_described()


def test_a_loop_in_the_library_is_damage():
    with pytest.raises(ParseError, match="MediaInfo does not get through them"):
        container_keywords(ENDLESS_INDEX, "Riff")
    assert is_described()


@pytest.mark.parametrize("name", sorted(video.SAMPLES))
def test_the_helper_changes_no_result(name, monkeypatch):
    from_helper = [facts(sample) for sample in video.SAMPLES[name]()]
    monkeypatch.setattr(helper, "can_start", lambda: False)
    assert [facts(sample) for sample in video.SAMPLES[name]()] == from_helper


def test_one_helper_serves_many_files_and_is_replaced_if_it_is_killed():
    assert is_described()
    pid = helper._idle[-1].pid
    assert is_described()
    assert helper._idle[-1].pid == pid
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    assert is_described()


def test_threads_get_their_own_answers():
    films = [video.avi(), video.matroska(), video.phone_movie()] * 10
    expected = [get_keywords(film) for film in films]
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(get_keywords, films)) == expected


def test_a_forked_caller_starts_a_helper_of_its_own(here):
    program = """if True:
        import os, extract
        from extract.formats.media import helper
        before = extract.get_keywords("film.avi"), helper._idle[0].pid
        if not os.fork():
            print(len(helper._idle), extract.get_keywords("film.avi") == before[0], flush=True)
            os._exit(0)
        os.wait()
        print((extract.get_keywords("film.avi"), helper._idle[0].pid) == before)
    """
    write("film.avi", video.avi())
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert (done.stdout, done.stderr) == (b"0 True\nTrue\n", b"")
