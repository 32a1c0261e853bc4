"""The folders in which plugins, dictionaries and the index live."""

import os

_PACKAGE = os.path.dirname(os.path.abspath(__file__))


def user_folder() -> str:
    """Return `$XDG_DATA_HOME/extract`. A relative setting is invalid by the XDG specification."""
    home = os.environ.get("XDG_DATA_HOME", "")
    return os.path.join(
        home if os.path.isabs(home) else os.path.expanduser("~/.local/share"), "extract"
    )


def bundled_folder(name: str) -> str:
    """Return "plugins" or "dictionaries": inside the package, or beside it in a checkout."""
    inside = os.path.join(_PACKAGE, name)
    return inside if os.path.isdir(inside) else os.path.join(os.path.dirname(_PACKAGE), name)


def added_folders(name: str, variable: str) -> list[str]:
    """Return the user's own folders of that kind, the one that wins first."""
    # An empty entry would mean the current folder, which is never searched.
    listed = [folder for folder in os.environ.get(variable, "").split(os.pathsep) if folder]
    return [*listed, os.path.join(user_folder(), name)]
