"""One thing that a fit can do: move an entry or a block, and leave what must stay."""

from collections.abc import Mapping
from datetime import date
from enum import StrEnum

from memtui.frozen import frozen
from memtui.model.memory import Memory


class Way(StrEnum):
    ARCHIVE = "archive"
    ON_DEMAND = "on-demand"
    SCOPED = "scoped"


class Reason(StrEnum):
    """Why text may leave. It leaves in this order."""

    REPEAT = "superseded, expired or repeated"
    FINISHED = "a finished report"
    OLD_STATE = "an old section"
    FINISHED_ENTRY = "an index entry for finished work"
    REST = "the rest"
    TRIED = "a negative result"
    OPEN = "open work"
    REFERENCE = "reference, not rules"
    SCOPED = "rules for some paths only"
    PROCEDURE = "a procedure for one task"

    @property
    def is_policy(self) -> bool:
        return self in (Reason.REFERENCE, Reason.SCOPED, Reason.PROCEDURE)

    @property
    def keeps_title(self) -> bool:
        return self in (Reason.TRIED, Reason.OPEN)

    @property
    def is_clear_cut(self) -> bool:
        """Whether such text is worth moving even when no limit is exceeded."""
        return self in (Reason.REPEAT, Reason.FINISHED, Reason.OLD_STATE, Reason.FINISHED_ENTRY)


@frozen(kw_only=True)
class Step:
    memory: Memory
    path: str
    """The loaded file that would shrink."""
    reason: Reason
    why: str
    savings: Mapping[Way, int]
    """The tokens saved, for each way that it can go. The first is the default."""
    destination: str = ""
    """The file that takes it on demand, if it has one to itself."""
    shared_title: str = ""
    """Set if it shares a file and a pointer with the other steps of this title, in the same file."""
    stays: str = ""
    """The text that stays at start, apart from the heading and the pointer."""
    goes: str = ""
    """The text that goes on demand, if it is not all of the memory."""
    when: str = ""
    """When an agent should read it."""
    titles: tuple[str, ...] = ()
    """The titles that a shared pointer keeps in view."""
    globs: tuple[str, ...] = ()
    git_day: date | None = None
    """When git saw its last change, if it states no date."""
    rules_leaving: int = 0
    """How many rules no longer load at start."""
    use_rank: tuple[int, int] = (0, 0)
    """For an index entry, how much agents opened its note. The lowest leaves first."""

    @property
    def ref(self) -> str:
        return self.memory.ref

    @property
    def default(self) -> Way:
        return next(iter(self.savings))

    @property
    def loses_text(self) -> bool:
        """Whether it takes text in use out of reach, which only a person may choose."""
        return self.default is Way.ARCHIVE and self.reason is not Reason.REPEAT

    @property
    def shared_key(self) -> tuple[str, str]:
        return self.path, self.shared_title


Moves = Mapping[str, Way]
"""The way that each step goes, by its ref."""
