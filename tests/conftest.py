import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_environment(tmp_path_factory, monkeypatch):
    """Keep the developer's own plugins, dictionaries and index out of the tests."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
    for name in list(os.environ):
        if name.startswith(("EXTRACT_", "LIBEXTRACTOR_")) or name == "NO_COLOR":
            monkeypatch.delenv(name)
