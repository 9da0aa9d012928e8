"""A memory: one note, decision or rule, with all that is known about it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import field
from datetime import date
from functools import cached_property

from memtui.frozen import frozen
from memtui.model.layer import BY_REVIEW, RETIRED, Layer, Load, Status
from memtui.text.blocks.tree import Kind
from memtui.text.content import text_sha256
from memtui.text.display import folded
from memtui.text.tokens import estimate_tokens


@frozen
class Link:
    """A reference to the memory that this one replaces, or that replaces it."""

    name: str
    """An id, a path, or a title with its date. Empty if the text names none."""
    in_part: bool = False


@frozen
class Use:
    """A record that an agent applied a memory, and whether it worked."""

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


class _WithCachedProperties:
    """Gives a class with slots the `__dict__` that `cached_property` needs."""


# With slots, a memory takes a third of the room, and a pass over a large store is quicker.
@frozen(slots=True)
class Memory(_WithCachedProperties):
    """A whole file, or one entry in a file of many."""

    id: str
    title: str
    layer: Layer
    layout: str
    path: str
    text: str
    """The text exactly as it is on disk, with its frontmatter and line ends."""
    body: str
    """The text without its frontmatter."""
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
    origin_session: str = ""
    """The id of the agent's session that its header names as its writer."""
    sources: tuple[str, ...] = ()
    enforced_by: str = ""
    other_keys: Mapping[str, str] = field(default_factory=dict, compare=False)
    aliases: tuple[str, ...] = ()
    """Other names by which its layout's links call it."""
    numbered_in: str = ""
    """For a numbered record, the folder in which its number is unique."""
    portable_text: str = ""
    """Its text without the title and its layout's metadata. Empty if only a header need be removed."""
    rule_text: str = ""
    """The part of it that a policy made from it would keep. Empty if that is all of it."""
    own_provenance: bool = False
    """Another tool wrote the file, so the file itself counts as the memory's source."""
    is_fixed_in_place: bool = False
    """Its tool needs the file where it is: a promotion copies it, and it cannot be demoted."""
    topics: tuple[str, ...] = ()
    """The topics, or globs of files, for which it loads."""
    loads_by_kind: bool = False
    """It is a lesson or a state with no `load` key, so its readers get it at start-up."""
    is_directive: bool = False
    """It records an instruction that a person gave."""
    boundary_doubt: str = ""
    """For an entry, the reason why its first or last line is uncertain."""
    asks_always: bool = False
    """It says `load: always` outside the policies, which counts only once a person agrees."""
    fallback_title: str = ""
    """Set if its file has no real title, so that `title` may be the label that an index gives it."""

    @property
    def is_entry(self) -> bool:
        """Whether it is one of several in its file, and not the whole file."""
        return self.line_count is not None

    @property
    def entry_lines(self) -> range:
        """The numbers of an entry's lines in its file. For a whole file it is empty."""
        return range(self.line, self.line + (self.line_count or 0))

    def has_line(self, line: int) -> bool:
        return not self.is_entry or line in self.entry_lines

    @property
    def is_block(self) -> bool:
        return self.holder is not self

    @property
    def holder(self) -> "Memory":
        """The memory that holds it if it is a block, or else itself."""
        return self

    @property
    def ref(self) -> str:
        """A name for it that no other memory has, even if two have the same id."""
        return self.id if self.is_entry else self.path

    @property
    def own_title(self) -> str:
        """The title that follows from its own file, whatever an index calls it."""
        return self.fallback_title or self.title

    @property
    def is_archived(self) -> bool:
        """Whether it is in an archive. An entry that is only marked as superseded is not, and still loads."""
        return self.status in RETIRED and self.load is Load.ARCHIVE

    @property
    def is_essential(self) -> bool:
        """Whether its tool needs it in order to work, so that it can be edited but not archived."""
        return self.is_fixed_in_place and (self.layer is Layer.POLICY or self.load is Load.ALWAYS)

    @property
    def citation(self) -> str:
        """A readable name for it, which stays the same when it moves to an archive."""
        title = self.own_title.replace('"', "'")
        return f"{self.created}: {title}" if self.created else title

    @property
    def failures(self) -> int:
        return sum(use.failed for use in self.uses)

    @property
    def witnesses(self) -> list[tuple[str, str]]:
        """Each (agent, place) pair for which it has worked."""
        return sorted({(use.agent.casefold(), use.place.casefold()) for use in self.uses if not use.failed})

    @property
    def loads_at_start(self) -> bool:
        return self.load is Load.ALWAYS or (self.loads_by_kind and self.load is Load.ON_DEMAND)

    def reason_to_verify(self, today: date) -> str:
        """Say why a reader should verify it before relying on it, or return ""."""
        if self.doubted:
            return "doubted"
        return "review due" if self.is_due(today) else ""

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


BLOCK_MARK = "~"
"""In a block's id, it stands between its memory's id and its own first words."""


@frozen(kw_only=True)
class MemoryBlock(Memory):
    """A block of a memory, such as a list item or a subsection. Actions treat it as an entry."""

    parent: Memory = field(repr=False)
    shape: Kind
    has_own_title: bool = False
    """If not, its title is only its first words."""
    place: str = ""
    """The name by which a person can give it, such as `notes.md:12`."""

    @property
    def holder(self) -> Memory:
        return self.parent

    @property
    def is_part(self) -> bool:
        """Whether it shares its lines with other text. Its own `text` still ends in a line end."""
        return self.shape in (Kind.ENTRY, Kind.SENTENCE)


def enforcement_path(enforced_by: str) -> str:
    """Return the file that `enforced_by` names, without a test's name or a line number. It may be empty."""
    path = re.split(r"::|#|:\d+$", enforced_by.replace("\\", "/"))[0].removeprefix("./").rstrip("/")
    is_inside_store = {"", ".", ".."}.isdisjoint(path.split("/"))
    return path if is_inside_store and path.lower() != BY_REVIEW else ""


FEEDBACK = "feedback"


def is_feedback(memory: Memory) -> bool:
    """Tell whether it is a correction that a person gave an agent, as another tool files those."""
    return FEEDBACK in (memory.other_keys.get("type"), memory.workstream) and memory.own_provenance


def memory_with_line(memories: Iterable[Memory], line: int) -> Memory | None:
    """Return the one of a file's memories that has this line."""
    for memory in memories:
        if memory.has_line(line):
            return memory
    return None


def highest_layer(memories: Iterable[Memory]) -> Layer:
    return max((memory.layer for memory in memories), key=lambda layer: layer.rank)
