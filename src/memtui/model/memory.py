"""Memories, proposals, and what is wrong with them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from functools import cached_property

from memtui.model.text import folded, text_sha256
from memtui.model.tokens import estimate_tokens


class Layer(StrEnum):
    POLICY = "policy"
    DECISION = "decision"
    WORKSTREAM = "workstream"
    SCRATCH = "scratch"
    INDEX = "index"

    @property
    def rank(self) -> int:
        """Higher wins. The index is outside the ladder, and ranks last."""
        return LADDER.index(self) if self in LADDER else -1


LADDER = (Layer.SCRATCH, Layer.WORKSTREAM, Layer.DECISION, Layer.POLICY)


class Load(StrEnum):
    ALWAYS = "always"
    ON_DEMAND = "on-demand"
    ARCHIVE = "archive"
    NEVER = "never"


class Status(StrEnum):
    ACTIVE = "active"
    EXPIRED = "expired"
    SUPERSEDED = "superseded"
    ARCHIVED = "archived"

    @property
    def is_retired(self) -> bool:
        return self in (Status.SUPERSEDED, Status.ARCHIVED)


@dataclass(frozen=True)
class Memory:
    """A whole file, or one entry in a file of many."""

    id: str
    title: str
    layer: Layer
    layout: str
    path: str
    text: str
    """Exactly as on disk, frontmatter and line ends included."""
    body: str
    """The text less its frontmatter."""
    load: Load
    status: Status = Status.ACTIVE
    line: int = 1
    line_count: int | None = None
    """How many lines an entry spans; None for a whole file."""
    workstream: str = ""
    author: str = ""
    description: str = ""
    kind: str = ""
    created: date | None = None
    verified: date | None = None
    review: date | None = None
    expires: date | None = None
    sources: tuple[str, ...] = ()
    enforced_by: str = ""
    other_keys: Mapping[str, str] = field(default_factory=dict, compare=False)
    own_provenance: bool = False
    """Another tool wrote the file, so the file is the source."""
    anchored: bool = False
    """Its tool needs the file where it is: a promotion copies it, and it cannot be demoted."""
    asks_always: bool = False
    """It says `load: always` outside the policies, which counts only once a person agrees."""

    @property
    def is_entry(self) -> bool:
        return self.line_count is not None

    @property
    def ref(self) -> str:
        """A name for it that no other memory has, even where ids clash."""
        return self.id if self.is_entry else self.path

    @cached_property
    def hash(self) -> str:
        return text_sha256(self.text)

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.text)

    @cached_property
    def folded_text(self) -> str:
        return folded(self.text)


@dataclass(frozen=True)
class Grounds:
    """What a proposer or a reviewer supplies for the gates."""

    workstream: str = ""
    sources: tuple[str, ...] = ()
    why: str = ""
    enforced_by: str = ""

    def over(self, earlier: "Grounds") -> "Grounds":
        return Grounds(
            self.workstream or earlier.workstream,
            tuple(dict.fromkeys(earlier.sources + self.sources)),
            self.why or earlier.why,
            self.enforced_by or earlier.enforced_by,
        )


class ProposalKind(StrEnum):
    MOVE = "move"
    """A file that asks for an existing memory to move."""
    SUBMISSION = "submission"
    """A file in another tool's inbox, which is itself the text to be filed."""
    LOAD = "load"
    """Derived from a memory that asks to be loaded always."""


@dataclass(frozen=True)
class Proposal:
    id: str
    kind: ProposalKind
    title: str
    layout: str
    path: str
    text: str
    to: Layer | None
    subject: Memory | None = None
    subject_name: str = ""
    subject_sha256: str = ""
    author: str = ""
    created: date | None = None
    grounds: Grounds = Grounds()
    held: bool = False
    fault: str = ""
    """Why it cannot be approved as it stands, with the mend."""

    @cached_property
    def hash(self) -> str:
        """Pins all that a reviewer reads: the request, and the memory that it moves."""
        own = text_sha256(self.text)
        if self.kind is ProposalKind.MOVE and self.subject:
            return text_sha256(own + self.subject.hash)
        return own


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

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"
