"""One thing wrong with a store."""

from collections.abc import Mapping
from dataclasses import field
from enum import StrEnum

from memtui.frozen import frozen

BROKEN_LINK = "broken-link"
CONFLICTING_REVIEWS = "conflicting-reviews"
MIRROR_DRIFT = "mirror-drift"
MISLOADED = "misloaded"
RETIRED_RETURNED = "retired-returned"
STRANDED_MEMORY = "stranded-memory"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@frozen(kw_only=True)
class Repair:
    """The edit that fixes a finding, where the finder has worked it out."""

    label: str
    """What it does, as a command: "Rename it"."""
    moves: Mapping[str, str] = field(default_factory=dict)
    """The new path of each file that moves."""
    texts: Mapping[str, str | None] = field(default_factory=dict)
    """The new text of each file, once the moves are done. None deletes the file."""
    new_line: str = ""
    """The new text of the finding's own line, if that is all. Several such can be fixed in one file."""
    removed_lines: tuple[int, ...] = ()
    """A run of lines to take out of the finding's file, counted from 0. Several runs can go at once."""
    drops_bom: bool = False
    """The texts are saved as plain UTF-8, and not in the encodings that their files have."""
    needs_person: bool = False
    """It narrows a rule's reach or rests on a guess, so it is applied only when it is asked for."""
    is_loss_meant: bool = False
    """The text that stops loading was never meant to load, so it does not count as lost."""

    @property
    def paths(self) -> list[str]:
        return sorted({*self.moves, *self.moves.values(), *self.texts})

    def finding(
        self,
        rule: str,
        path: str,
        line: int,
        message: str,
        severity: Severity = Severity.WARNING,
        cause: str = "",
    ) -> "Finding":
        """Make the finding that this fixes."""
        return Finding(rule, path, line, message, severity, is_fixable=True, repair=self, cause=cause)


@frozen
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
    renames: tuple[tuple[str, str], ...] = ()
    """Each path that its fix would replace, with the new one."""
    repair: Repair | None = field(default=None, hash=False)
    fix_label: str = ""
    """What its fix does, where its rule has more than one kind of fix."""
    cause: str = ""
    """A short phrase, such as "docs/ is gone". The findings of one rule with the same cause are one row."""
    is_default: bool = True
    """False if it is a weak kind of its rule's findings, which is listed only when the rule is asked for."""
    needs_person: bool = False
    """Its fix rests on a guess, so it is applied only when it is asked for."""
    imported_name: str = ""
    """If it is about an import, the name that follows the @."""

    @property
    def is_fixed_unasked(self) -> bool:
        """Whether `fix` fixes it when no finding or rule is named."""
        return self.is_fixable and not self.needs_person and not (self.repair and self.repair.needs_person)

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
