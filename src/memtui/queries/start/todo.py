"""One thing that is worth doing in a store, and how urgent each sort of thing is."""

from collections.abc import Sequence
from enum import IntEnum, StrEnum, auto

from memtui.frozen import frozen


class Rank(IntEnum):
    """The most urgent comes first: harm that is being done, then people who wait, then what can be gained."""

    RETURNED = auto()
    LOST_RULES = auto()
    CRITICAL = auto()
    ERROR = auto()
    UNREVIEWED = auto()
    POLICY_CHANGES = auto()
    OVER_BUDGET = auto()
    SETUP = auto()
    UNANSWERED = auto()
    NO_RULE = auto()
    PROPOSALS = auto()
    CHANGES = auto()
    WRONG_AT_START = auto()
    SAVING = auto()
    WRONG_ON_DEMAND = auto()
    OLD_LOSSES = auto()
    TIDY = auto()
    UNREACHABLE = auto()
    WASTE = auto()
    SUGGESTIONS = auto()
    OLD_CHANGES = auto()
    OLD_LOGS = auto()

    @property
    def is_alarming(self) -> bool:
        return self <= Rank.ERROR

    @property
    def is_optional(self) -> bool:
        """Whether leaving it undone misleads no agent, and keeps nobody waiting."""
        return self in (Rank.CHANGES, Rank.SAVING) or self >= Rank.WASTE


class Place(StrEnum):
    """Where it is done."""

    CHANGES = "changes"
    INBOX = "inbox"
    QUEUE = "queue"
    HEALTH = "health"
    FIT = "fit"
    TIDY = "tidy"


@frozen(kw_only=True)
class Todo:
    kind: str
    """A name that no other has, and that stays the same as the store changes."""
    rank: Rank
    text: str
    """What is the matter, short enough for a narrow list."""
    gain: str
    """What is better once it is done, in a few words."""
    advice: str
    """What to do, in a sentence or two."""
    count: int
    examples: Sequence[tuple[str, str]]
    """The first few things that it is about: a name and a remark for each."""
    command: str
    """The command that leads there in a shell."""
    place: Place
    target: object
    """What to go to in that place."""


MOST_EXAMPLES = 12
