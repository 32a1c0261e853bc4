"""A preview folder, in which only what an earlier preview wrote is ever replaced."""

import hashlib
import os
import re
from contextlib import suppress
from itertools import count

from extract.model.errors import ConfigError

# One line for each file written: its SHA-256, and its name.
MANIFEST = ".extract-preview"
_HEADING = "extract preview 1\n"
_ENTRY = re.compile(r"([0-9a-f]{64}) ((?:\w[\w.-]*/)?\w[\w.-]*)")


class PreviewFolder:
    def __init__(self, path: str, front_page: str) -> None:
        self.path = path
        ours = self._untouched_files()
        if os.path.lexists(self._at(front_page)) and front_page not in ours:
            raise self._foreign(front_page)
        for name in ours:
            os.unlink(self._at(name))
        for folder in {os.path.dirname(name) for name in ours} - {""}:
            with suppress(OSError):  # the user has put something of their own there
                os.rmdir(self._at(folder))
        with open(self._at(MANIFEST), "w", encoding="utf-8") as manifest:
            manifest.write(_HEADING)

    def _at(self, name: str) -> str:
        return os.path.join(self.path, name)

    def _foreign(self, name: str) -> ConfigError:
        return ConfigError(
            f"{self._at(name)} is not from a preview; move it, or pick another folder"
        )

    def _untouched_files(self) -> set[str]:
        if not os.path.lexists(self._at(MANIFEST)):
            return set()
        if not self._is_plain_file(MANIFEST):
            raise self._foreign(MANIFEST)
        with open(self._at(MANIFEST), encoding="utf-8", errors="replace") as manifest:
            if manifest.readline() not in (_HEADING, ""):
                raise self._foreign(MANIFEST)
            entries = filter(None, (_ENTRY.fullmatch(line.rstrip("\n")) for line in manifest))
            return {entry[2] for entry in entries if self._digest(entry[2]) == entry[1]}

    def _is_plain_file(self, name: str) -> bool:
        direct = os.path.join(os.path.realpath(self.path), name)
        return os.path.realpath(direct) == direct and os.path.isfile(direct)

    def _digest(self, name: str) -> str | None:
        if not self._is_plain_file(name):
            return None
        with open(self._at(name), "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def make_subfolder(self, wanted: str) -> str:
        """Create a folder that did not exist before, and return its name."""
        for attempt in count():
            name = f"{wanted}-{attempt}" if attempt else wanted
            with suppress(FileExistsError):
                os.mkdir(self._at(name))
                break
        return name

    def write(self, name: str, content: bytes) -> None:
        with open(self._at(MANIFEST), "a", encoding="utf-8") as manifest:
            manifest.write(f"{hashlib.sha256(content).hexdigest()} {name}\n")
        with open(self._at(name), "xb") as file:
            file.write(content)
