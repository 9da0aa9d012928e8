"""What a layout must know: how to read a store, what loads, and where and how a memory is written."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

from memtui.layouts.workspace import Workspace
from memtui.markdown.outline import Outline
from memtui.model.change import Mark
from memtui.model.memory import Finding, Grounds, Layer, Load, Memory, Proposal
from memtui.model.profile import Profile
from memtui.model.snapshot import Reading, Setting
from memtui.model.text import Text


@dataclass(frozen=True)
class Draft:
    """A memory on its way into a layer."""

    title: str
    body: str
    """With LF ends, and without the title."""
    layer: Layer
    author: str
    grounds: Grounds = field(default_factory=Grounds)
    """Only what the text does not say already."""
    load: Load | None = None
    """None for the layer's usual one."""
    origin: Memory | None = None
    layout: str = ""
    """The one that it should stay in, if it has no origin."""
    keys: Mapping[str, str] = field(default_factory=dict)
    """Such as `kind`, for a layout that has a header to put them in."""


@dataclass(frozen=True)
class Place:
    path: str
    line: int = 1
    text: str = ""
    """Finds an entry after later edits have moved it to another line."""


class Shelf(ABC):
    """How a layout retires a memory and brings it back, and what it can say about one in its own files."""

    spells_dates: ClassVar[bool] = False
    """If not, the audit log keeps them."""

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

    @abstractmethod
    def month_file(self, log: Memory, month: str) -> str:
        """The archive file into which a daily log is rolled."""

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
    """Folders whose presence makes a folder a store."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting

    @classmethod
    @abstractmethod
    def detect(cls, setting: Setting) -> Self | None: ...

    @property
    @abstractmethod
    def folders(self) -> Sequence[str]:
        """Those to scan and to watch."""

    @property
    @abstractmethod
    def shelf(self) -> Shelf: ...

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
    def read(self, path: str, text: Text) -> Reading:
        """May depend on the config, the date and `folders`, but on no other file: it is cached."""

    @abstractmethod
    def profiles(self, memories: Sequence[Memory]) -> Iterable[Profile]: ...

    def findings(self) -> Iterable[Finding]:
        """About the store as a whole."""
        return ()

    def own_workstream(self, memory: Memory) -> str:
        """The workstream that a memory outside that layer would belong in; empty if it is not known."""
        return ""

    @abstractmethod
    def accepts(self, draft: Draft) -> bool: ...

    def options(self, draft: Draft) -> set[str]:
        """Which of `workstream` and `load` would change where or how the draft is written."""
        return {"load"} if draft.layer is Layer.WORKSTREAM else set()

    @abstractmethod
    def place(self, draft: Draft, workspace: Workspace) -> Place:
        """Write the draft. A layout may move the origin's own file; otherwise the caller removes it."""

    @abstractmethod
    def remove(self, memory: Memory, workspace: Workspace) -> None: ...

    @abstractmethod
    def hold(self, proposal: Proposal, held: bool, workspace: Workspace) -> str:
        """Set one of this layout's proposals aside, or bring it back. Returns its new path."""

    def mailbox(self, proposal: Proposal) -> str:
        """The file in which the proposal's author would read a reply; empty if there is none."""
        return ""

    def spell_reply(self, message: str, sender: str) -> str:
        return f"{message} — {sender}"

    def finish(self, before: Sequence[Memory] | None, after: Sequence[Memory], workspace: Workspace) -> None:  # noqa: B027
        """Bring generated files up to date, if the Change bears on them or `before` is None."""

    def is_generated(self, path: str) -> bool:
        return False

    def why_locked(self, path: str) -> str:
        """Why a write to `path` would not reach the agents; empty if it would."""
        return ""

    def cautions(self, path: str, before: str, after: Text) -> Iterable[str]:
        """What the layout's own tool may do to a file that has grown."""
        return ()

    def limit_for(self, profile: str) -> int:
        budgets = self.setting.config.budgets
        return budgets.profiles.get(profile, budgets.tokens)


def fence_findings(path: str, outline: Outline, lines_above: int = 0) -> list[Finding]:
    message = "this code fence is never closed; add a line of {} where the code ends"
    return [
        Finding("unreadable", path, lines_above + index + 1, message.format(marker))
        for index, marker in outline.unclosed_fences
    ]
