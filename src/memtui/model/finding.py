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
    """The ref of the memory that it is about, if that is not just one line."""
    other: str = ""
    """What else it is about: another memory's ref, a link, a path."""
    mend: str = ""
    """What its fix would put in."""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"
