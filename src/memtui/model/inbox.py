"""Work items: the messages, incidents and tasks that agents leave for a person. They are not memory."""

from collections.abc import Mapping
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property
from typing import ClassVar

from memtui.frozen import frozen
from memtui.text.content import text_sha256
from memtui.text.display import one_line, shorten

ACK = "ack"
"""The audit action that marks a message as read."""
INCIDENT = "incident"
"""The audit action that opens or changes an incident. It marks the messages that it names as read."""
EVERYONE = frozenset({"all", "everyone"})
LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Priority(StrEnum):
    CRITICAL = "critical"
    HIGH = "high"
    NORMAL = "normal"
    LOW = "low"

    @property
    def rank(self) -> int:
        """Its position by urgency, where the most urgent is 0."""
        return list(Priority).index(self)


@frozen(kw_only=True)
class WorkItem:
    """A message, an incident or a task."""

    noun: ClassVar[str]

    id: str
    title: str
    path: str
    text: str
    """Exactly as on disk."""
    time: datetime | None
    author: str
    line: int = 1

    @cached_property
    def hash(self) -> str:
        return text_sha256(self.text.rstrip("\r\n"))

    @property
    def source(self) -> str:
        """The text by which a note, task or incident that is made from it cites it."""
        return f"{self.noun}:{self.id}"


@frozen(kw_only=True)
class Message(WorkItem):
    noun = "message"

    body: str
    priority: Priority = Priority.NORMAL
    to: str = ""
    need: str = ""
    evidence: tuple[str, ...] = ()
    replies_to: tuple[str, ...] = ()
    says_ack: bool = False
    """Its header says `ack: true`. That counts only if the audit log agrees."""
    is_stray: bool = False
    """It is a line in a day file that is not written in a message's format."""
    has_own_file: bool = True

    @property
    def recipients(self) -> set[str]:
        """The names in `to`, in lower case."""
        return {name.strip().casefold() for name in self.to.split(",")} - {""}


def title_of(text: str) -> str:
    """Return a message's first line, shortened, to serve as its title."""
    return shorten(one_line(text.strip()[:400].partition("\n")[0]), 200)


class IncidentStatus(StrEnum):
    OPEN = "open"
    MITIGATED = "mitigated"
    RESOLVED = "resolved"


class Section(StrEnum):
    WHAT = "What happened"
    CAUSE = "Root cause"
    FIX = "Fix"
    RULE = "Permanent rule"


@frozen(kw_only=True)
class Incident(WorkItem):
    noun = "incident"

    status: IncidentStatus
    sections: Mapping[Section, str]
    """The sections that are not empty."""
    other_text: str = ""
    sources: tuple[str, ...] = ()
    recheck: str = ""
    """Evidence that the check which failed was run again."""

    @property
    def missing(self) -> list[Section]:
        return [section for section in Section if section not in self.sections]

    @property
    def lacks_to_resolve(self) -> list[str]:
        """The names of the parts that must be filled in before it can be resolved."""
        needed = [section.lower() for section in self.missing if section in (Section.CAUSE, Section.RULE)]
        if not self.recheck:
            needed.append("recheck")
        return needed

    @property
    def is_open(self) -> bool:
        """Whether it is still open. `status: resolved` does not close one that lacks what resolving needs."""
        return self.status is not IncidentStatus.RESOLVED or bool(self.lacks_to_resolve)


class TaskStatus(StrEnum):
    OPEN = "open"
    CLAIMED = "claimed"
    BLOCKED = "blocked"
    COMPLETE = "complete"
    FAILED = "failed"
    SUPERSEDED = "superseded"
    STALE = "stale"

    @property
    def is_end(self) -> bool:
        return self not in (TaskStatus.OPEN, TaskStatus.CLAIMED, TaskStatus.BLOCKED)


@frozen(kw_only=True)
class Task(WorkItem):
    noun = "task"

    status: TaskStatus
    body: str
    priority: Priority = Priority.NORMAL
    role: str = ""
    workstream: str = ""
    claimed_by: str = ""
    updated: datetime | None = None
    sources: tuple[str, ...] = ()
