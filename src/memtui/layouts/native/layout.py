"""The native layout: which files are memtui's own, what loads, and how the index is kept."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

from memtui.errors import Refused
from memtui.layouts.archiver import Place
from memtui.layouts.file_reader import is_hidden_or_backup, is_readme
from memtui.layouts.inbox.reader import InboxReader, work_item_folders
from memtui.layouts.native.archiver import NativeArchiver
from memtui.layouts.native.index import (
    INDEX_TITLE,
    TOP,
    is_at_top,
    is_in_index_file,
    is_indexed,
    named_in_index,
    pointer_facts,
    rewrite_index,
)
from memtui.layouts.native.memories import ARCHIVE, INDEX, LAYER_FOLDERS, NAME, base_of, read_memory
from memtui.layouts.native.placing import base_folders, write_draft
from memtui.layouts.native.proposals import read_proposal
from memtui.layouts.native.start_up import StartUp
from memtui.layouts.native.uses import read_use
from memtui.layouts.profiles import build_profile
from memtui.layouts.protocol import Draft, Layout, without_unchanged
from memtui.layouts.workspace import Workspace
from memtui.model.config import StateLocation
from memtui.model.finding import OUTSIDE_FOLDER, Finding
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.paths import (
    FALLBACK_FOLDER,
    HOME,
    PRIVATE_NATIVE_FOLDER,
    PRIVATE_PROPOSALS,
    PRIVATE_USES,
    PROPOSAL_FOLDERS,
    PROPOSALS,
    STATE,
    STATE_FOLDER,
    STATE_PARTS,
    USE_FOLDERS,
    USES,
)
from memtui.model.profile import Cut, Profile
from memtui.model.proposal import Proposal
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text.content import Text, line_end
from memtui.text.frontmatter import set_keys

_KEEP_FILE = ".gitkeep"


class NativeLayout(Layout):
    name = NAME
    is_primary = True
    profiles_need_memories = True

    def __init__(self, context: StoreContext) -> None:
        super().__init__(context)
        self.folder = context.config.folder
        self.index_path = f"{self.folder}/{INDEX}"
        self._work_item_folders = work_item_folders(context)

    @classmethod
    def makes_store(cls, context: StoreContext) -> bool:
        return context.files.exists(HOME)

    @classmethod
    def detect(cls, context: StoreContext) -> Self:
        """Return an instance for any store, since every store can hold native memory."""
        return cls(context)

    # Reading

    @cached_property
    def folders(self) -> Sequence[str]:
        return (*base_folders(self.context), PROPOSALS, USES, PRIVATE_PROPOSALS, PRIVATE_USES)

    def paths(self) -> Iterable[str]:
        return [path for path in super().paths() if not path.startswith(self._work_item_folders)]

    def likely_paths(self, name: str) -> Sequence[str]:
        stems = {name, name.rpartition("/")[2]}
        bases = base_folders(self.context)
        folders = [f"{base}/{layer}" for base in bases for layer in LAYER_FOLDERS.values()]
        return [f"{folder}/{stem}.md" for folder in folders for stem in stems]

    def claims(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        if is_hidden_or_backup(name) or not name.lower().endswith(".md"):
            return False
        if path.startswith(PROPOSAL_FOLDERS + USE_FOLDERS):
            return not is_readme(name)
        base = base_of(path, self.folder)
        within = path.removeprefix(base + "/")
        if within == path or path.startswith(self._work_item_folders):
            return False
        if base == STATE_FOLDER:  # nothing on the state branch is reviewed, so nothing there may govern
            return within.removeprefix(ARCHIVE + "/").partition("/")[0] in STATE_PARTS
        if base == PRIVATE_NATIVE_FOLDER:
            return within.startswith(ARCHIVE + "/")
        return within != name or not is_readme(name)

    def read(self, path: str, text: Text) -> ParsedFile:
        if path.startswith(PROPOSAL_FOLDERS):
            return read_proposal(path, text)
        if path.startswith(USE_FOLDERS):
            return read_use(path, text)
        base = base_of(path, self.folder)
        return read_memory(base, path, text, self.context.today, self.context.config.lifecycle.scratch_days)

    def is_generated(self, path: str) -> bool:
        return path == self.index_path or path.endswith("/" + _KEEP_FILE)

    def findings(self) -> Iterator[Finding]:
        files = self.context.files
        if not self.is_fallback and not files.exists(self.folder):
            message = f"there is no folder called {self.folder}; correct `folder`, or run `memtui init`"
            yield self.context.config_finding("folder", message)
        yield from self._missing_state()
        if not self.is_fallback:
            message = f"this file is not read, because the config names {self.folder}/; run `memtui init`"
            left_behind = [path for path in files.walk(FALLBACK_FOLDER) if path.endswith(".md")]
            yield from (Finding("orphan", path, 1, message) for path in left_behind)

    def _missing_state(self) -> Iterator[Finding]:
        state = self.context.config.state
        if state == StateLocation() or self.context.files.exists(STATE):
            return
        if any(finding.rule == OUTSIDE_FOLDER for finding in self.context.findings):
            return  # the person is being asked about that folder
        if state.repo:
            advice = "correct state.repo, or `memtui allow` its folder"
        else:
            advice = "run `memtui init --state-branch`"
        message = f"what agents write is kept apart, and is not checked out here; {advice}"
        yield self.context.config_finding("state", message)

    def workstreams(self) -> Iterable[str]:
        name = LAYER_FOLDERS[Layer.WORKSTREAM]
        folder = f"{self.context.folder_for(name)}/{name}"
        inside = (path.removeprefix(folder + "/") for path in self.context.files.walk(folder))
        return {path.partition("/")[0] for path in inside if "/" in path}

    # What loads at start-up

    def profiles(self, memories: Sequence[Memory]) -> Iterable[Profile]:
        start_up = StartUp(self.context, memories, self._max_index_lines)
        if self.is_fallback and not start_up.groups:
            return []
        return [self._profile(start_up, workstream) for workstream in ("", *start_up.workstreams)]

    def profile_for(self, memories: Sequence[Memory], workstream: str) -> Profile:
        """Return the profile of one workstream, which need have no memory yet."""
        return self._profile(StartUp(self.context, memories, self._max_index_lines), workstream)

    def _profile(self, start_up: StartUp, workstream: str) -> Profile:
        index = start_up.index(workstream)
        cut = [Cut(self.index_path, position + 1, index.lines[position]) for position in index.folded]
        name = f"{NAME}:{workstream}" if workstream else NAME
        profile = build_profile(self, name, start_up.files(index, workstream), cut)
        workstreams = frozenset({workstream}) if workstream else None
        return replace(profile, index_lines=index.needed, workstreams=workstreams)

    @property
    def _max_index_lines(self) -> int:
        return self.ceilings.index_lines or 0

    # Writing

    @property
    def is_fallback(self) -> bool:
        return not self.context.config.names_folder

    @cached_property
    def archiver(self) -> NativeArchiver:
        return NativeArchiver(self.context)

    def destinations(self, draft: Draft) -> Sequence[str]:
        return (NAME,)

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        return write_draft(self.context, draft, workspace)

    def hold(self, proposal: Proposal, held: bool, workspace: Workspace) -> str:
        keys = {"held": str(self.context.today) if held else None}
        workspace.write(proposal.path, set_keys(proposal.text, keys, line_end(proposal.text)))
        return proposal.path

    def scaffold(self, workspace: Workspace) -> None:
        """Make the folders, and bring in what was kept under `.memtui/` until now."""
        for path in workspace.walk(FALLBACK_FOLDER):
            destination = self.folder + path.removeprefix(FALLBACK_FOLDER)
            if self.is_generated(destination) and workspace.exists(destination):
                workspace.put(path, None)
            else:
                workspace.move(path, workspace.free_path(destination))
        for folder in LAYER_FOLDERS.values():
            _keep_if_empty(f"{self.folder}/{folder}", workspace)
        if not workspace.exists(self.index_path):
            workspace.write(self.index_path, INDEX_TITLE)

    # The index

    def index_of(self, memory: Memory) -> str:
        return self.index_path if is_in_index_file(memory) else ""

    def raise_line(self, memory: Memory, line: int, workspace: Workspace) -> None:
        if not is_indexed(memory):
            raise Refused("the index is generated, and lists no scratch; raise a memory that it can list")
        if is_at_top(memory):
            raise Refused("it is at the top of its group already")
        workspace.write(memory.path, set_keys(memory.text, dict([TOP]), line_end(memory.text)))

    def finish(self, before: Sequence[Memory], after: Sequence[Memory], workspace: Workspace) -> None:
        # Git takes an emptied folder for a renamed one, and would merge other branches' files after it.
        for folder in sorted({path.rpartition("/")[0] for path in self._removed_paths(workspace)}):
            _keep_if_empty(folder, workspace)
        old, new = without_unchanged(before, after)
        if pointer_facts(old) != pointer_facts(new):
            self.regenerate(after, workspace)

    def regenerate(self, memories: Sequence[Memory], workspace: Workspace) -> None:
        if not self._needs_index_file(memories, workspace):
            return
        existing = workspace.content(self.index_path)
        moves = self._moves_for_index(memories, workspace)
        shared = self._without_private(memories)
        index = rewrite_index(existing, self.folder, shared, moves, self._max_index_lines)
        workspace.write(self.index_path, index)

    def _needs_index_file(self, memories: Sequence[Memory], workspace: Workspace) -> bool:
        if workspace.exists(self.index_path):
            return True
        # Until `init`, no agent reads an index file, and one would only make merges conflict in .memtui/.
        return not self.is_fallback and any(map(is_in_index_file, memories))

    def _moves_for_index(self, memories: Sequence[Memory], workspace: Workspace) -> dict[str, str | None]:
        """Return the new path of each removed file, or None if the index should no longer point to it."""
        destinations = set(workspace.moves.values())
        still_listed = pointer_facts([memory for memory in memories if memory.path in destinations])
        moves = {}
        for old_path in self._removed_paths(workspace):
            new_path = workspace.moves.get(old_path)
            moves[old_path] = new_path if new_path in still_listed else None
        return moves

    def _removed_paths(self, workspace: Workspace) -> list[str]:
        """List the files that the change takes out of this layout's folders, work items included."""
        removed = [edit.path for edit in workspace.edits() if edit.after is None]
        inbox = InboxReader(self.context)
        return [path for path in removed if self.claims(path) or inbox.claims(path)]

    def _without_private(self, memories: Sequence[Memory]) -> Sequence[Memory]:
        """Leave out the memories whose titles a shared index file would publish."""
        listed = [memory for memory in memories if is_in_index_file(memory)]
        # Git is asked about all of a large store only if the index would name something private.
        named = [memory.path for memory in named_in_index(self.folder, listed, self._max_index_lines)]
        private = self.context.surely_private_files([self.index_path, *named])
        if not private or self.index_path in private:
            return memories
        private = self.context.surely_private_files([memory.path for memory in listed])
        return [memory for memory in memories if memory.path not in private]


def _keep_if_empty(folder: str, workspace: Workspace) -> None:
    if not workspace.walk(folder):
        workspace.put(f"{folder}/{_KEEP_FILE}", Text(""))
