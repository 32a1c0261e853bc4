"""What the core asks of a zip, to choose the plugins for it."""

from __future__ import annotations

from extract.formats.zip_directory import list_entries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from extract.model.mapped import Data


def member_names(data: Data) -> list[str]:
    """List the names that `members` claims are matched against, even if the directory is lost."""
    return list(list_entries(data).places)
