"""What a person rules on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from memtui.model.layer import BY_REVIEW, RETIRED, Layer, Load, Status
from memtui.text.content import text_sha256
from memtui.text.display import folded
from memtui.text.tokens import estimate_tokens


@dataclass(frozen=True)
class Link:
    """How one memory names another that it replaces, or that replaces it."""

    name: str
    """An id, a path, or a title with its date. Empty if the text names none."""
    in_part: bool = False


@dataclass(frozen=True)
class Use:
    """An agent applied a memory, and it held or it proved wrong."""

    id: str
    memory: str
    agent: str
    day: date | None
    workstream: str = ""
    project: str = ""
    failed: bool = False
    note: str = ""

    @property
    def place(self) -> str:
        return "/".join(filter(None, [self.project, self.workstream]))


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
    pinned: bool = False
    """It never expires, and a tidy leaves it alone."""
    due: date | None = None
    """When it needs another look: its review date, or the day on which a state goes stale."""
    supersedes: tuple[Link, ...] = ()
    superseded_by: tuple[Link, ...] = ()
    uses: tuple[Use, ...] = ()
    doubted: bool = False
    """It has failed too often since it was last confirmed."""
    sources: tuple[str, ...] = ()
    enforced_by: str = ""
    other_keys: Mapping[str, str] = field(default_factory=dict, compare=False)
    aliases: tuple[str, ...] = ()
    """Other names by which its layout's links call it."""
    portable_text: str = ""
    """Its text less the title and its layout's own metadata, where that is more than a header."""
    rule_text: str = ""
    """What a policy made from it would say, where that is less than the whole."""
    own_provenance: bool = False
    """Another tool wrote the file, so the file is the source."""
    is_fixed_in_place: bool = False
    """Its tool needs the file where it is: a promotion copies it, and it cannot be demoted."""
    topics: tuple[str, ...] = ()
    """The topics, or globs of files, for which it loads."""
    loads_by_kind: bool = False
    """A lesson or a state with no `load` of its own, which its readers get at start-up."""
    is_directive: bool = False
    """A person's own instruction."""
    boundary_doubt: str = ""
    """For an entry, why it may start or end elsewhere."""
    asks_always: bool = False
    """It says `load: always` outside the policies, which counts only once a person agrees."""

    @property
    def is_entry(self) -> bool:
        return self.line_count is not None

    @property
    def ref(self) -> str:
        """A name for it that no other memory has, even where ids clash."""
        return self.id if self.is_entry else self.path

    @property
    def is_archived(self) -> bool:
        """In an archive. An entry that is only marked as superseded still loads."""
        return self.status in RETIRED and self.load is Load.ARCHIVE

    @property
    def is_essential(self) -> bool:
        """Its tool does not work without it, so it can be rewritten but not archived."""
        return self.is_fixed_in_place and (self.layer is Layer.POLICY or self.load is Load.ALWAYS)

    @property
    def citation(self) -> str:
        """A name for it that a person can read, and that outlives a move to an archive."""
        return (f"{self.created}: " if self.created else "") + self.title.replace('"', "'")

    @property
    def failures(self) -> int:
        return sum(use.failed for use in self.uses)

    @property
    def witnesses(self) -> list[tuple[str, str]]:
        """Each agent for which it held, with each place."""
        return sorted({(use.agent.casefold(), use.place.casefold()) for use in self.uses if not use.failed})

    @property
    def loads_at_start(self) -> bool:
        return self.load is Load.ALWAYS or (self.loads_by_kind and self.load is Load.ON_DEMAND)

    def caution(self, today: date) -> str:
        """Why a reader should verify it first; empty if there is no need."""
        return "doubted" if self.doubted else "review due" if self.is_due(today) else ""

    def is_due(self, today: date) -> bool:
        return self.status is Status.ACTIVE and self.due is not None and self.due <= today

    @cached_property
    def hash(self) -> str:
        return text_sha256(self.text)

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.text)

    @cached_property
    def folded_text(self) -> str:
        return folded(self.text)


def enforcement_path(enforced_by: str) -> str:
    """The file that it names, less a test's name or a line. Empty if it names none in the store."""
    path = re.split(r"::|#|:\d+$", enforced_by.replace("\\", "/"))[0].removeprefix("./").rstrip("/")
    return "" if {"", ".", ".."} & set(path.split("/")) or path.lower() == BY_REVIEW else path


FEEDBACK = "feedback"


def is_feedback(memory: Memory) -> bool:
    """A correction that a person gave an agent, as another tool files it."""
    return FEEDBACK in (memory.other_keys.get("type"), memory.workstream) and memory.own_provenance
