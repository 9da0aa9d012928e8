"""The interface of a layout: how to find and read a store, what loads, and where a memory is written."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field
from functools import cached_property
from typing import ClassVar, Self

from memtui.errors import Refused
from memtui.frozen import frozen
from memtui.layouts.archiver import Archiver, Place
from memtui.layouts.file_reader import FileReader
from memtui.layouts.locator import Locator
from memtui.layouts.overlay import ExternalFiles
from memtui.layouts.tool_settings import ToolSettings
from memtui.layouts.workspace import Workspace
from memtui.model.caps import Cap
from memtui.model.config import DEFAULT_CEILINGS, Ceilings
from memtui.model.finding import Finding
from memtui.model.layer import Layer, Load
from memtui.model.machine import is_outside
from memtui.model.memory import Memory, MemoryBlock
from memtui.model.profile import Profile
from memtui.model.proposal import Justification, Placement, Proposal
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text import plain_yaml
from memtui.text.content import Text


@frozen
class Draft:
    """A memory that is about to be written to a layer."""

    title: str
    body: str
    """The text without the title, with LF line ends."""
    layer: Layer
    author: str
    justification: Justification = field(default_factory=Justification)
    """Only what the text does not say already."""
    load: Load | None = None
    """None for the layer's default."""
    origin: Memory | None = None
    """The memory that is being moved or copied, if any."""
    layout: str = ""
    """The layout to prefer, if there is no origin."""
    keys: Mapping[str, str] = field(default_factory=dict)
    """Header keys such as `kind`, for a layout that has a header."""
    placement: Placement = field(default_factory=Placement)
    beside: str = ""
    """For a successor, the file of the memory that it replaces."""
    replaces: Memory | None = None
    """For the only successor of a section, that section. The new one takes its place in the file."""

    @property
    def needs_no_title(self) -> bool:
        """Whether it is one line, item or paragraph, of which a title would only repeat the first words."""
        is_untitled_block = isinstance(self.origin, MemoryBlock) and not self.origin.has_own_title
        return bool(self.placement.line) or is_untitled_block

    @property
    def description(self) -> str:
        """The description that it was given, or else its origin's. It may be empty."""
        inherited = self.origin.description if self.origin else ""
        return self.keys.get("description") or inherited


# The names by which a move is sent to `RulePlaces.user_file` and `RulePlaces.user_rules`
USER_FILE = "user-claude-md"
USER_RULE = "user-claude-rule"


@frozen(kw_only=True)
class RulePlaces:
    """Where a tool looks for instructions, besides its layout's destinations. Each is "" if it has none."""

    skills_folder: str = ""
    nested_file: str = ""
    """The name of the file that it loads when it works in a folder."""
    user_file: str = ""
    """The person's own instructions, for all projects."""
    user_rules: str = ""
    shared_file: str = ""
    """Its file of instructions, if other tools may load that too."""


class Layout(FileReader):
    """One tool's way of keeping memory. `PlainLayout` implements most of this for a simple tool."""

    name: ClassVar[str]

    # Finding the store

    locator: ClassVar[Locator] = Locator()
    personal_globs: ClassVar[tuple[str, ...]] = ()
    """Files that the tool keeps for one person. They are private unless git tracks them."""

    @classmethod
    @abstractmethod
    def detect(cls, context: StoreContext) -> Self | None:
        """Return an instance if the store has this layout."""

    @classmethod
    def makes_store(cls, context: StoreContext) -> bool:
        """Tell whether this layout alone is enough to call the folder a store."""
        return cls.detect(context) is not None

    @classmethod
    def read_external_files(cls, context: StoreContext) -> ExternalFiles | None:
        """Return the layout's files that are not in the work tree, such as those on another branch."""
        return None

    # Reading, besides what FileReader has

    @property
    def cache_key(self) -> object:
        """Everything that `read` depends on, besides the file, the config and the date."""
        return self.folders

    def likely_paths(self, name: str) -> Sequence[str]:
        """Take the path from an id of the form `layout:path#entry`."""
        return [name.removeprefix(f"{self.name}:").partition("#")[0]]

    def add_titles(self, parsed_files: dict[str, ParsedFile]) -> None:
        """Replace each file whose memory gets its title from another file, such as an index."""

    def findings(self) -> Iterable[Finding]:
        """Report the problems that are not in any one file."""
        return ()

    @classmethod
    def misloads(cls, context: StoreContext) -> Iterable[Finding]:
        """Report what the tool does not load as its author meant, each with a `Repair` if it has one.

        Only the health checks call it. What any tool's files can get wrong is in `misloads/`.
        """
        return ()

    @classmethod
    def may_repair(cls, context: StoreContext, path: str) -> bool:
        """Tell whether a `Repair`, or its undo, may write to this outside file, which is not the store's."""
        return False

    def workstreams(self) -> Iterable[str]:
        """List the workstreams that have a folder, without reading their files."""
        return ()

    # What loads at start-up

    caps: ClassVar[tuple[Cap, ...]] = ()
    """The tool's own limits on what it loads."""
    default_ceilings: ClassVar[Ceilings] = Ceilings()
    """memtui's limits, where they differ from those of most layouts."""
    caveat: ClassVar[str] = ""
    """Why its profiles may differ from what the client loads."""
    tool_settings: ClassVar[tuple[ToolSettings, ...]] = ()
    """The settings that change what it loads, and so are policy. A layout that has any has no `markers`."""
    profiles_need_memories: ClassVar[bool] = False
    """`profiles` needs the layout's memories. If not, it reads the files itself, and is given none."""

    def profiles(self, memories: Sequence[Memory]) -> Iterable[Profile]:
        """List what each of the tool's agents gets at start-up. Build each with `build_profile`."""
        return ()

    def absent_profile(self, name: str) -> Profile | None:
        """Return what an agent gets that `profiles` leaves out, because it has no memory of its own."""
        return None

    def defines_agent(self, name: str) -> bool:
        """Tell whether the tool has an agent of this name, whose `absent_profile` can then be asked for."""
        return False

    def cut_subfolders(self) -> Iterable[Profile]:
        """List the profiles of a client started in each subfolder where a cap cuts off text."""
        return ()

    def scoped_files(self, memories: Sequence[Memory]) -> Mapping[str, str]:
        """Return the files that load only for some work, each with words such as "for src/**"."""
        return {
            memory.path: f"for {', '.join(memory.topics)}"
            for memory in memories
            if memory.topics and memory.load is Load.ON_DEMAND and memory.layer is not Layer.SCRATCH
        }

    @cached_property
    def ceilings(self) -> Ceilings:
        """The limits in force: the config's for this layout, else its general ones, else the defaults."""
        budgets = self.context.config.budgets
        general = budgets.over(self.default_ceilings.over(DEFAULT_CEILINGS))
        return budgets.layouts.get(self.name, Ceilings()).over(general)

    # Writing a memory

    is_primary: ClassVar[bool] = False
    """A store that has this layout was set up for it, so new memory goes here first."""
    is_preferred: ClassVar[bool] = False
    """It comes before the other layouts that are not primary."""

    fixed_headings: ClassVar[tuple[str, ...]] = ()
    """The titles, in lower case, of the sections that its agents append to. They stay when they are empty."""

    @property
    def is_fallback(self) -> bool:
        """It takes only the memory that no other layout has a place for."""
        return False

    @property
    def rule_places(self) -> RulePlaces:
        return RulePlaces()

    @property
    @abstractmethod
    def archiver(self) -> Archiver: ...

    @abstractmethod
    def destinations(self, draft: Draft) -> Sequence[str]:
        """Name the places that could take the draft, the default first. `--into` chooses among them."""

    def options(self, draft: Draft) -> set[str]:
        """Return which of `workstream`, `load`, `section` and `paths` would change how it is written."""
        return {"load"} if draft.layer is Layer.WORKSTREAM else set()

    @abstractmethod
    def place(self, draft: Draft, workspace: Workspace) -> Place:
        """Write the draft. A layout may move the origin's own file; otherwise the caller removes it."""

    def prepare_file(self, path: str, workspace: Workspace) -> None:
        """Write what the tool needs before text is added to this file, so that nothing else stops loading."""

    def suggest_workstream(self, memory: Memory) -> str:
        """Suggest a workstream for a memory that moves to that layer, or return ""."""
        return ""

    def why_locked(self, path: str) -> str:
        """Say why memtui must not write to `path`, or return ""."""
        return ""

    def write_warnings(self, path: str, before: str, after: Text) -> Iterable[str]:
        """Warn about a file that a change adds to. For example, the tool may shorten it at its new size."""
        return ()

    # Only for a layout with proposals

    def hold(self, proposal: Proposal, held: bool, workspace: Workspace) -> str:
        """Postpone a proposal, or bring it back. Return its new path."""
        return proposal.path

    def with_review_result(self, memory: Memory, is_accepted: bool) -> str:
        """Return the text of a record whose status was "proposed", once it is approved or rejected."""
        return memory.text

    def mailbox(self, proposal: Proposal) -> str:
        """Return the file in which the proposal's author would read a reply, or "" if there is none."""
        return ""

    def format_reply(self, message: str, sender: str) -> str:
        """Return the text to append to a mailbox."""
        return f"{message} — {sender}"

    # Only for a layout with an index

    def index_of(self, memory: Memory) -> str:
        """Return the index file that should list the memory, or "" if none should."""
        return ""

    def finish(self, before: Sequence[Memory], after: Sequence[Memory], workspace: Workspace) -> None:
        """Update the index for the memories that changed. It is the last step of a person's change."""

    def regenerate(self, memories: Sequence[Memory], workspace: Workspace) -> None:
        """Write the generated files again, even if no memory changed."""

    def raise_line(self, memory: Memory, line: int, workspace: Workspace) -> None:
        """Move a line of an index up: that line of `memory`, or with 0, the line that points to it."""
        raise Refused(f"{memory.path} has no line in an index")


def paths_header(globs: Sequence[str]) -> str:
    """Return the header of a rule that loads only for these files. With no globs, a rule needs none."""
    items = "".join(f"  - {plain_yaml.serialize(glob)}\n" for glob in globs)
    return f"---\npaths:\n{items}---\n\n" if globs else ""


def without_unchanged(before: Sequence[Memory], after: Sequence[Memory]) -> tuple[list[Memory], list[Memory]]:
    """Return both lists without the objects that they share, whose files were not even read again."""
    shared = set(map(id, before)) & set(map(id, after))
    old = [memory for memory in before if id(memory) not in shared]
    new = [memory for memory in after if id(memory) not in shared]
    return old, new


def carried_keys(memory: Memory) -> Mapping[str, str]:
    """Return the header keys that go with a memory to another layout. Those of a private file stay."""
    return {} if is_outside(memory.path) else memory.other_keys
