import os

import pytest
from command import write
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


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Work in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def plugin(here, tmp_path_factory, monkeypatch):
    """Return a function that drops a plugin into a folder on EXTRACT_PLUGIN_PATH."""
    folder = tmp_path_factory.mktemp("plugins")
    monkeypatch.setenv("EXTRACT_PLUGIN_PATH", str(folder))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # tests rewrite a plugin within a second
    return lambda name, source: write(folder / f"{name}.py", source)
