"""One thing wrong with a store."""

from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Finding:
    rule: str
    path: str
    line: int
    message: str
    severity: Severity = Severity.WARNING
    is_fixable: bool = False
    subject: str = ""
    """The ref of the memory that it is about. Empty if it is about just one line."""
    other: str = ""
    """The second thing that it is about, if any: another memory's ref, a link or a path."""
    replacement: str = ""
    """The text that its fix would write."""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


OUTSIDE_FOLDER = "outside-folder"


def outside_folder(path: str, key: str, folder: str) -> Finding:
    """Report that the setting `key` in the file `path` names a folder that the person has not agreed to."""
    message = (
        f"{key} names {folder}, which is outside this project. If memtui may read and change the memory "
        "there, run `memtui allow`; if not, `memtui allow --deny`"
    )
    return Finding(OUTSIDE_FOLDER, path, 1, message, other=folder)
