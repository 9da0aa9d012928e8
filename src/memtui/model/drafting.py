"""A request for a draft, and the program that answers it."""

import shlex
from enum import StrEnum

from memtui.frozen import frozen
from memtui.model.memory import Memory


class DraftKind(StrEnum):
    SHORTEN = "shorten"
    MERGE = "merge"
    HOOK = "hook"
    CONDENSE = "condense"
    REVIEW = "review"


@frozen
class DraftRequest:
    kind: DraftKind
    text: str
    """All that is sent, with its secrets masked."""
    memories: tuple[Memory, ...] = ()
    """What the draft would replace."""
    originals: tuple[str, ...] = ()
    """The part of each of those that is sent."""
    profile: str = ""
    """For a review, the profile whose load is sent."""
    private: tuple[str, ...] = ()
    """For each private file in it, a sentence that says why it is private."""
    masked: int = 0
    """How many secrets are masked."""

    @property
    def warnings(self) -> list[str]:
        return [f"It has private text: {reason}." for reason in self.private]


@frozen
class Drafter:
    name: str
    """It labels the drafts, so it is committed: it has no folder and no arguments."""
    command: tuple[str, ...]
    """The program's full path, and the arguments that the person gave it."""
    seconds: float
    """How long it may take."""
    is_client: bool = False
    """`name` is an agent's client, whose arguments memtui chooses."""

    @property
    def command_line(self) -> str:
        return shlex.join(self.command)


@frozen
class Drafted:
    """A model's text. Nothing in it is trusted."""

    text: str
    by: str
