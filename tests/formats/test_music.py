"""MIDI, tracker modules and chip tunes."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import music

from extract.formats.media import tracker
from extract.model.errors import ParseError
from extract.testing import facts

ROW_SECONDS = 0.12
PROTRACKER = {"speed": 0xF, "tempo": 0xF, "jump": 0xB, "break": 0xD, "loop": 0xE, "delay": 0xE}
SCREAMTRACKER = {"speed": 1, "tempo": 20, "jump": 2, "break": 3, "loop": 19, "delay": 19}


def test_midi_follows_tempo_changes_across_tracks():
    found = facts(music.song())
    assert (found["duration"], found["beats per minute"]) == ([1.5], [120])
    assert (found["title"], found["instrument"]) == (["Rêverie"], ["Piano"])
    assert (found["lyrics"], found["musical key"]) == (["La la"], ["Dm"])


def test_midi_timed_in_film_frames():
    assert facts(music.midi(music.meta(0x2F, b"", 100), division=0xE702))["duration"] == [2]


@pytest.mark.parametrize("build", [music.mod, music.xm, music.s3m, music.it])
@pytest.mark.parametrize(
    ("place", "effect", "parameter", "rows"),
    [
        ((1, 0), "speed", 3, 96),
        ((1, 0), "tempo", 250, 96),
        ((0, 9), "break", 4, 70),
        ((1, 9), "jump", 0, 74),
        ((0, 3), "loop", 0x62, 136),
        ((0, 3), "delay", 0xE5, 133),
    ],
)
def test_effects_change_a_modules_length(build, place, effect, parameter, rows):
    commands = PROTRACKER if build in (music.mod, music.xm) else SCREAMTRACKER
    if effect == "loop" and commands is SCREAMTRACKER:
        parameter += 0x50
    found = facts(build({place: (commands[effect], parameter)}))
    assert found["duration"] == [pytest.approx(rows * ROW_SECONDS)]
    assert found["title"] == ["Tune"]
    assert "sample rate" not in found


@settings(max_examples=50)
@given(
    st.lists(
        st.tuples(st.sampled_from([tracker.JUMP, tracker.BREAK]), st.integers(0, 9)), min_size=1
    )
)
def test_jumps_never_play_a_row_twice(effects):
    pattern = [[(0, *effect)] for effect in effects]
    seconds = tracker.playing_time([0, 0, 0], lambda _: pattern, 6, 125)
    assert ROW_SECONDS <= seconds <= 3 * len(pattern) * ROW_SECONDS + 1e-9


def test_loops_nested_without_end_are_refused(monkeypatch):
    monkeypatch.setattr(tracker, "TRACKER_ROWS", 1000)
    pattern = [[(channel, tracker.LOOP, 15)] for channel in range(20)]
    with pytest.raises(ParseError, match="longer than 1,000 rows"):
        tracker.playing_time([0], lambda _: pattern, 6, 125)


def test_module_names_and_message():
    assert facts(music.mod({}))["instrument"] == facts(music.xm({}))["instrument"] == ["bass"]
    assert facts(music.it({}))["comment"] == ["Hello"]
    assert facts(music.s3m({}))["created by software"] == ["Scream Tracker 3.20"]


def test_nsf():
    found = facts(music.nsf())
    assert (found["album"], found["song count"], found["starting song"]) == (["Game"], [9], [2])
    assert found["broadcast television system"] == ["NTSC", "PAL"]
    assert found["target architecture"] == ["VRC6"]
    assert "artist" not in found


def test_nsfe():
    found = facts(music.nsfe())
    assert (found["title"], found["ripper"], found["starting song"]) == (
        ["One", "Two"],
        ["Ripper"],
        [2],
    )


def test_sid():
    found = facts(music.sid())
    assert (found["artist"], found["target architecture"]) == (["Jørn"], ["MOS8580"])
