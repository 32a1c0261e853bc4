import re
from pathlib import Path

from extract import limits


def test_every_limit_has_a_trial_named_after_it():
    source = "".join(path.read_text() for path in Path(__file__).parent.glob("test_*.py"))
    trials = re.findall(r"^def test_(\w+)", source, re.MULTILINE)
    names = {name.lower() for name in vars(limits) if name.isupper()} - {"kb", "mb", "gb"}
    assert [name for name in names if not any(trial.startswith(name) for trial in trials)] == []
