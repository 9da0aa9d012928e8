"""What a layout must know: how to read a store, what loads, and where and how a memory is written."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import ClassVar, Self

from memtui.errors import Refused
from memtui.layouts.overlay import ExternalFiles
from memtui.layouts.tool_definitions import tool_definitions
from memtui.layouts.workspace import Workspace
from memtui.model.caps import Cap
from memtui.model.change import Mark
from memtui.model.config import DEFAULT_CEILINGS, Ceilings
from memtui.model.finding import Finding
from memtui.model.inbox import WorkItem
from memtui.model.layer import Layer, Load
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.paths import ARCHIVE_FOLDER
from memtui.model.profile import Cut, LoadedFile, Profile
from memtui.model.proposal import Justification, Placement, Proposal
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text.content import Text
from memtui.text.display import one_line, shorten
from memtui.text.outline import Outline

SEE = " — read when needed: "
"""What marks a pointer to an entry that was set aside."""


@dataclass(frozen=True)
class Draft:
    """A memory on its way into a layer."""

    title: str
    body: str
    """With LF ends, and without the title."""
    layer: Layer
    author: str
    justification: Justification = field(default_factory=Justification)
    """Only what the text does not say already."""
    load: Load | None = None
    """None for the layer's usual one."""
    origin: Memory | None = None
    layout: str = ""
    """The one that it should stay in, if it has no origin."""
    keys: Mapping[str, str] = field(default_factory=dict)
    """Such as `kind`, for a layout that has a header to put them in."""
    placement: Placement = field(default_factory=Placement)
    beside: str = ""
    """For a successor, the file of the memory that it replaces."""


@dataclass(frozen=True)
class Place:
    path: str
    line: int = 1
    text: str = ""
    """Finds an entry after later edits have moved it to another line."""


class Archiver(ABC):
    """How a layout retires a memory and brings it back, and what it can say about one in its own files."""

    stores_dates: ClassVar[bool] = False
    """If not, the audit log keeps them."""
    stores_justification: ClassVar[bool] = True
    """The same for sources and enforcement."""
    expects_dates: ClassVar[bool] = False
    """Its entries are usually dated, so one that is not needs a ruling."""
    keeps_records: ClassVar[bool] = False
    """A successor is always a new file, and the old one stays where it is."""

    @abstractmethod
    def archive(self, memory: Memory, successors: Sequence[Memory], workspace: Workspace) -> Place:
        """Copy or move it there, pointing to its successors. The caller removes what stays behind."""

    @abstractmethod
    def restore(self, memory: Memory, workspace: Workspace) -> Place:
        """Copy or move it back, pointing to no successor. The caller removes what stays behind."""

    def reinstate(self, path: str, text: str, workspace: Workspace) -> Place:
        """Put back a text that was taken out of `path`."""
        path = workspace.free_path(path)
        workspace.write(path, text)
        return Place(path)

    def on_demand_path(self, memory: Memory) -> str:
        """The file to which an entry that always loads can be set aside; empty if there is none."""
        return ""

    def pointer(self, memory: Memory, path: str) -> str:
        """The line that takes the place of an entry that is set aside."""
        opening = re.match(r"#+ |[-*+] |", memory.text)
        return f"{(opening and opening[0]) or '- '}{shorten(one_line(memory.title), 70)}{SEE}{path}\n"

    def loaded_home(self, memory: Memory) -> str:
        """For a memory that was set aside, the file that it came from; otherwise empty."""
        return ""

    def with_load(self, memory: Memory, load: Load) -> str | None:
        """Its text with that load; None if its header has no say in it."""
        return None

    def month_file(self, log: Memory, month: str) -> str:
        """The archive file into which a daily log is rolled."""
        return f"{ARCHIVE_FOLDER}/{log.path.rpartition('/')[0]}/{month}.md"

    def cite(self, memory: Memory) -> str:
        return memory.citation

    def with_predecessors(self, memory: Memory, names: Sequence[str]) -> str:
        """Its text, saying that it supersedes these and no others."""
        return memory.text

    def with_dates(self, memory: Memory, dates: Mapping[Mark, str | None]) -> str:
        return memory.text

    def with_doubt(self, memory: Memory, is_doubted: bool) -> str:
        """Its text, as its reader must get it in order to know."""
        return memory.text


class Layout(ABC):
    """An instance lives for one reading of one store."""

    name: ClassVar[str]
    markers: ClassVar[tuple[str, ...]]
    """What a person is told was looked for."""
    personal_globs: ClassVar[tuple[str, ...]] = ()
    """Files that its tool keeps for one person. They are private unless git tracks them."""
    is_primary: ClassVar[bool] = False
    """A store that has it was set up for it, so new memory goes there first."""
    is_preferred: ClassVar[bool] = False
    """Among the others, its destinations come first."""

    default_ceilings: ClassVar[Ceilings] = Ceilings()
    """Where they differ from most layouts'."""
    weighs_memories: ClassVar[bool] = False
    """Its profiles are made from its memories, and not straight from its files."""

    def __init__(self, context: StoreContext) -> None:
        self.context = context

    @classmethod
    def marks(cls, context: StoreContext) -> bool:
        """Whether it makes this folder a store."""
        return cls.detect(context) is not None

    @classmethod
    def read_external_files(cls, context: StoreContext) -> ExternalFiles | None:
        """Its files that are not in the work tree."""
        return None

    @classmethod
    @abstractmethod
    def detect(cls, context: StoreContext) -> Self | None: ...

    @property
    @abstractmethod
    def folders(self) -> Sequence[str]:
        """Those to scan and to watch."""

    @property
    def single_files(self) -> Sequence[str]:
        """Those outside `folders` that it reads if they are there."""
        return ()

    @property
    def cache_key(self) -> object:
        """All that `read` depends on, besides the file, the config and the date."""
        return self.folders

    def paths(self) -> Iterable[str]:
        files = self.context.files
        singles = (path for path in self.single_files if files.exists(path))
        return chain(singles, (path for folder in self.folders for path in files.walk(folder)))

    @property
    @abstractmethod
    def archiver(self) -> Archiver: ...

    def likely_paths(self, name: str) -> Sequence[str]:
        """Where the memory with this id usually is, so that an agent's append need not scan the store."""
        return ()

    @property
    def is_fallback(self) -> bool:
        """It only keeps what the others have no place for."""
        return False

    @abstractmethod
    def claims(self, path: str) -> bool: ...

    @abstractmethod
    def read(self, path: str, text: Text) -> ParsedFile:
        """May depend on the config, the date and `cache_key`, but on no other file: it is cached."""

    @abstractmethod
    def profiles(self, memories: Sequence[Memory], work_items: Sequence[WorkItem]) -> Iterable[Profile]: ...

    def findings(self) -> Iterable[Finding]:
        """About the store as a whole."""
        return ()

    def workstreams(self) -> Iterable[str]:
        """List the workstreams that it has a folder for, without reading their files."""
        return ()

    def own_workstream(self, memory: Memory) -> str:
        """The workstream that a memory outside that layer would belong in; empty if it is not known."""
        return ""

    @abstractmethod
    def destinations(self, draft: Draft) -> Sequence[str]:
        """The names of the places that it has for the draft, the usual one first."""

    def options(self, draft: Draft) -> set[str]:
        """Which of `workstream`, `load`, `section` and `paths` would change how the draft is written."""
        return {"load"} if draft.layer is Layer.WORKSTREAM else set()

    @abstractmethod
    def place(self, draft: Draft, workspace: Workspace) -> Place:
        """Write the draft. A layout may move the origin's own file; otherwise the caller removes it."""

    def hold(self, proposal: Proposal, held: bool, workspace: Workspace) -> str:
        """Set one of this layout's written proposals aside, or bring it back. Returns its new path."""
        return proposal.path

    def with_verdict(self, memory: Memory, is_accepted: bool) -> str:
        """The text of a record that said it was proposed, once a person has ruled."""
        return memory.text

    def mailbox(self, proposal: Proposal) -> str:
        """The file in which the proposal's author would read a reply; empty if there is none."""
        return ""

    def format_reply(self, message: str, sender: str) -> str:
        return f"{message} — {sender}"

    def finish(self, before: Sequence[Memory], after: Sequence[Memory], workspace: Workspace) -> None:  # noqa: B027
        """Bring its index in line with the Change, as the last step of a person's."""

    def regenerate(self, memories: Sequence[Memory], workspace: Workspace) -> None:  # noqa: B027
        """Write its generated files afresh, whatever the Change is."""

    def index_of(self, memory: Memory) -> str:
        """The index that should lead to it; empty if none need."""
        return ""

    def raise_line(self, memory: Memory, line: int, workspace: Workspace) -> None:
        """Move a line of an index up: that line of `memory`, or with 0, the one that points to it."""
        raise Refused(f"{memory.path} has no line in an index")

    def is_generated(self, path: str) -> bool:
        return False

    def why_locked(self, path: str) -> str:
        """Why a write to `path` would not reach the agents; empty if it would."""
        return ""

    def size_warnings(self, path: str, before: str, after: Text) -> Iterable[str]:
        """What the layout's own tool may do to a file that has grown."""
        return ()

    @property
    def ceilings(self) -> Ceilings:
        """The config's for this layout, then its general ones, then the layout's own."""
        budgets = self.context.config.budgets
        general = budgets.over(self.default_ceilings.over(DEFAULT_CEILINGS))
        return budgets.layouts.get(self.name, Ceilings()).over(general)

    def profile(
        self, name: str, files: Iterable[LoadedFile], cut: Iterable[Cut] = (), caps: Iterable[Cap] = ()
    ) -> Profile:
        ceilings = self.ceilings
        limit = self.context.config.budgets.profiles.get(name) or ceilings.tokens or 1
        loaded = (*files, *tool_definitions(self.context, self.name, name))
        return Profile(name, loaded, limit, tuple(cut), None, tuple(caps), self.name, ceilings)


def fence_findings(path: str, outline: Outline, lines_above: int = 0) -> list[Finding]:
    message = "this code fence is never closed; add a line of {} where the code ends"
    return [
        Finding("unreadable", path, lines_above + index + 1, message.format(marker))
        for index, marker in outline.unclosed_fences
    ]


def differing(before: Sequence[Memory], after: Sequence[Memory]) -> tuple[list[Memory], list[Memory]]:
    """Less those that were not even read again."""
    same = set(map(id, before)) & set(map(id, after))
    return [m for m in before if id(m) not in same], [m for m in after if id(m) not in same]


def carried_keys(memory: Memory) -> Mapping[str, str]:
    """The header keys that go with it to another layout. A private file's own bookkeeping does not."""
    return {} if is_outside(memory.path) else memory.other_keys


def is_readme(name: str) -> bool:
    """Tell whether a file of this name only explains its folder."""
    return name.lower().partition(".")[0] == "readme"
