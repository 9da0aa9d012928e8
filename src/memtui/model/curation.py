"""What a proposal asks for if it is not a promotion or an edit: to archive, move, merge or shorten."""

from dataclasses import field, replace
from enum import StrEnum

from memtui.frozen import frozen
from memtui.model.destination import Destination
from memtui.model.memory import Memory
from memtui.text.display import counted, quoted


class CurationAction(StrEnum):
    ARCHIVE = "archive"
    MOVE = "move"
    MERGE = "merge"
    SHORTEN = "shorten"

    @property
    def needs_text(self) -> bool:
        return self in (CurationAction.MERGE, CurationAction.SHORTEN)


class Claim(StrEnum):
    """Why one passage should be archived, and another kept."""

    CONTRADICTION = "contradiction"
    REPEAT = "repeat"


@frozen
class Cited:
    """A memory or a block that a proposal names."""

    id: str
    sha256: str
    """The hash of its text when it was proposed."""
    memory: Memory | None = None
    """As it is now, once the store has been read."""


@frozen
class Curation:
    action: CurationAction
    cited: tuple[Cited, ...]
    destination: Destination = field(default_factory=Destination)
    claim: Claim | None = None
    counterpart: Cited | None = None
    """With a claim, the passage that stays."""

    @property
    def all_cited(self) -> tuple[Cited, ...]:
        return (*self.cited, self.counterpart) if self.counterpart else self.cited

    @property
    def subjects(self) -> list[Memory]:
        """What it changes."""
        return [cited.memory for cited in self.cited if cited.memory]

    @property
    def kept(self) -> Memory | None:
        return self.counterpart.memory if self.counterpart else None

    @property
    def title(self) -> str:
        first = self.cited[0].memory if self.cited else None
        what = quoted(first.title) if first else "a memory"
        if len(self.cited) > 1:
            what += f" and {counted(len(self.cited) - 1, 'other')}"
        if self.claim:
            return f"{self.claim.capitalize()}: {what}"
        return f"{self.action.capitalize()} {what}"

    def keeping_the_other(self) -> "Curation":
        """Return a claim with its two passages in each other's place."""
        assert self.counterpart
        return replace(self, cited=(self.counterpart,), counterpart=self.cited[0])
