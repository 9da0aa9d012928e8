"""The native layout: what loads, and where a memory goes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Self

from memtui.errors import Refused
from memtui.layouts.inbox.incidents import INCIDENTS, read_incident
from memtui.layouts.inbox.messages import read_inbox_file
from memtui.layouts.inbox.new_message import INBOX
from memtui.layouts.inbox.tasks import TASKS, read_task
from memtui.layouts.native.archiver import Keys, NativeArchiver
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
from memtui.layouts.native.proposals import read_proposal
from memtui.layouts.native.start_up import StartUp
from memtui.layouts.native.uses import read_use
from memtui.layouts.protocol import Draft, Layout, Place, carried_keys, differing, is_readme
from memtui.layouts.workspace import Workspace
from memtui.model.config import StateLocation
from memtui.model.finding import OUTSIDE_FOLDER, Finding
from memtui.model.inbox import WorkItem
from memtui.model.layer import Layer, Load, Status
from memtui.model.lifecycle import days_after, lasting_dates
from memtui.model.memory import Memory
from memtui.model.paths import (
    CONFIG_PATH,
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
from memtui.text.display import one_line
from memtui.text.frontmatter import set_keys
from memtui.text.splice import append_block, slug

KEEP_FILE = ".gitkeep"


class NativeLayout(Layout):
    name = NAME
    markers = (f"{HOME}/",)
    is_primary = weighs_memories = True

    def __init__(self, context: StoreContext) -> None:
        super().__init__(context)
        self.folder = context.config.folder
        self.index_path = f"{self.folder}/{INDEX}"

    @classmethod
    def marks(cls, context: StoreContext) -> bool:
        return context.files.exists(HOME)

    @classmethod
    def detect(cls, context: StoreContext) -> Self:
        return cls(context)

    @property
    def folders(self) -> Sequence[str]:
        return (*self._bases, PROPOSALS, USES, PRIVATE_PROPOSALS, PRIVATE_USES)

    @cached_property
    def _bases(self) -> list[str]:
        return list(dict.fromkeys([self.folder, self.context.folder_for(INBOX), PRIVATE_NATIVE_FOLDER]))

    @cached_property
    def archiver(self) -> NativeArchiver:
        return NativeArchiver(self.context)

    def likely_paths(self, name: str) -> Sequence[str]:
        stems = {name, name.rpartition("/")[2]}
        return [
            f"{base}/{folder}/{stem}.md"
            for base in self._bases
            for folder in (*LAYER_FOLDERS.values(), INCIDENTS, TASKS)
            for stem in stems
        ]

    @property
    def is_fallback(self) -> bool:
        return not self.context.config.names_folder

    def claims(self, path: str) -> bool:
        base = base_of(path, self.folder)
        name, within = path.rpartition("/")[2], path.removeprefix(base + "/")
        if base == STATE_FOLDER and within.removeprefix(ARCHIVE + "/").partition("/")[0] not in STATE_PARTS:
            return False  # nothing on the state branch is reviewed, so nothing there may govern
        if base == PRIVATE_NATIVE_FOLDER and not within.startswith(ARCHIVE + "/"):
            return False
        if name.startswith(".") or name.endswith(("~", ".swp", ".orig")):
            return False
        if within != path and within.startswith(INBOX + "/"):  # whatever it is called, it is shown
            return True
        if path.startswith(PROPOSAL_FOLDERS + USE_FOLDERS):
            is_inside = not is_readme(name)
        else:
            is_about_folder = is_readme(name) and within.rpartition("/")[0] in ("", INCIDENTS, TASKS)
            is_inside = within != path and not is_about_folder
        return is_inside and name.lower().endswith(".md")

    def read(self, path: str, text: Text) -> ParsedFile:
        if path.startswith(PROPOSAL_FOLDERS):
            return read_proposal(path, text)
        if path.startswith(USE_FOLDERS):
            return read_use(path, text)
        base = base_of(path, self.folder)
        top, _, within = path.removeprefix(base + "/").partition("/")
        if top == INBOX:
            return read_inbox_file(path, within, text)
        if top in (INCIDENTS, TASKS):
            return (read_incident if top == INCIDENTS else read_task)(path, text)
        return read_memory(base, path, text, self.context.today, self.context.config.lifecycle.scratch_days)

    def findings(self) -> Iterable[Finding]:
        if not self.is_fallback and not self.context.files.exists(self.folder):
            message = f"there is no folder called {self.folder}; correct `folder`, or run `memtui init`"
            yield Finding("bad-config", CONFIG_PATH, 1, message)
        is_asked = any(finding.rule == OUTSIDE_FOLDER for finding in self.context.findings)
        if (
            self.context.config.state != StateLocation()
            and not self.context.files.exists(STATE)
            and not is_asked
        ):
            if self.context.config.state.repo:
                advice = "correct state.repo, or `memtui allow` its folder"
            else:
                advice = "run `memtui init --state-branch`"
            message = f"what agents write is kept apart, and is not checked out here; {advice}"
            yield Finding("bad-config", CONFIG_PATH, 1, message)
        if not self.is_fallback:
            message = f"this file is not read, because the config names {self.folder}/; run `memtui init`"
            left = self.context.files.walk(FALLBACK_FOLDER)
            yield from (Finding("orphan", path, 1, message) for path in left if path.endswith(".md"))

    def profiles(self, memories: Sequence[Memory], work_items: Sequence[WorkItem]) -> Iterable[Profile]:
        start_up = StartUp(self.context, memories, work_items, self._index_cap)
        if start_up.groups or not self.is_fallback:
            yield from (self._profile(start_up, workstream) for workstream in ("", *start_up.workstreams))

    def profile_for(
        self, memories: Sequence[Memory], work_items: Sequence[WorkItem], workstream: str, agent: str
    ) -> Profile:
        """The workstream need have no memory yet."""
        return self._profile(StartUp(self.context, memories, work_items, self._index_cap), workstream, agent)

    def _profile(self, start_up: StartUp, workstream: str, agent: str = "") -> Profile:
        index = start_up.index(workstream)
        cut = (Cut(self.index_path, position + 1, index.lines[position]) for position in index.folded)
        profile = self.profile(
            NAME + (workstream and f":{workstream}"), start_up.files(index, workstream, agent), cut
        )
        return replace(
            profile, index_lines=index.needed, workstreams=frozenset({workstream}) if workstream else None
        )

    @property
    def _index_cap(self) -> int:
        return self.ceilings.index_lines or 0

    def index_of(self, memory: Memory) -> str:
        return self.index_path if is_in_index_file(memory) else ""

    def raise_line(self, memory: Memory, line: int, workspace: Workspace) -> None:
        if not is_indexed(memory):
            raise Refused("the index is generated, and lists no scratch; raise a memory that it can list")
        if is_at_top(memory):
            raise Refused("it is at the top of its group already")
        workspace.write(memory.path, set_keys(memory.text, dict([TOP]), line_end(memory.text)))

    def workstreams(self) -> Iterable[str]:
        name = LAYER_FOLDERS[Layer.WORKSTREAM]
        folder = f"{self.context.folder_for(name)}/{name}"
        inside = (path.removeprefix(folder + "/") for path in self.context.files.walk(folder))
        return {path.partition("/")[0] for path in inside if "/" in path}

    def destinations(self, draft: Draft) -> Sequence[str]:
        return (NAME,)

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        folder = self.folder_of(draft.layer, draft.justification.workstream, workspace)
        origin = draft.origin
        if origin and origin.layout == NAME:
            path = workspace.free_path(f"{folder}/{origin.path.rpartition('/')[2]}")
            workspace.move(origin.path, path)
            content, keys = origin.text, self._keys_after_move(draft, origin)
        else:
            path = self._new_path(folder, slug(draft.title), workspace)
            content, keys = (
                append_block(f"# {one_line(draft.title)}\n", draft.body, "\n"),
                self._new_keys(draft),
            )
            content = content.rstrip("\n") + "\n"
        end = line_end(content)
        if draft.justification.why:
            content = append_block(content, f"Why: {one_line(draft.justification.why)}", end)
        workspace.write(path, set_keys(content, keys, end))
        return Place(path)

    def folder_of(self, layer: Layer, workstream: str, workspace: Workspace) -> str:
        folder = f"{self.context.folder_for(LAYER_FOLDERS[layer])}/{LAYER_FOLDERS[layer]}"
        return (
            f"{folder}/{self._workstream_folder(folder, workstream, workspace)}"
            if layer is Layer.WORKSTREAM
            else folder
        )

    def _new_path(self, folder: str, stem: str, workspace: Workspace) -> str:
        """Its name is its id, so it must differ from those in the other layers and in the archive too."""
        own = folder.removeprefix(base_of(folder, self.folder) + "/")
        layers = [own] if "/" in own else LAYER_FOLDERS.values()
        folders = [
            f"{base}/{archiver}{layer}"
            for base in self._bases
            for layer in layers
            for archiver in ("", ARCHIVE + "/")
        ]
        names = (f"{stem}.md" if number == 1 else f"{stem}-{number}.md" for number in count(1))
        return next(f"{folder}/{n}" for n in names if not any(workspace.exists(f"{f}/{n}") for f in folders))

    def _workstream_folder(self, parent: str, name: str, workspace: Workspace) -> str:
        is_plain = name.isprintable() and not {"/", "\\", ":"} & set(name) and not name.startswith(".")
        return (
            name if is_plain and (workspace.exists(f"{parent}/{name}") or name == slug(name)) else slug(name)
        )

    def _new_keys(self, draft: Draft) -> Keys:
        origin = draft.origin
        created = origin.created if origin and origin.created else self.context.today
        keys: Keys = {**draft.keys, "author": draft.author, "created": str(created)}
        keys["sources"] = list(
            dict.fromkeys([*(origin.sources if origin else ()), *draft.justification.sources])
        )
        if origin:
            keys = {"description": origin.description, **keys, **carried_keys(origin)}
            keys |= {mark.value: value for mark, value in lasting_dates(origin).items()}
            keys["supersedes"] = [link.name for link in origin.supersedes if not link.in_part]
        return keys | self._layer_keys(draft)

    def _keys_after_move(self, draft: Draft, origin: Memory) -> Keys:
        keys: Keys = {"id": origin.id}
        if not origin.author:
            keys["author"] = draft.author
        if draft.justification.sources:
            keys["sources"] = [*origin.sources, *draft.justification.sources]
        if origin.status is Status.EXPIRED or (origin.layer is Layer.SCRATCH and origin.expires):
            keys["expires"] = None
        if origin.layer is Layer.POLICY and origin.load is Load.ALWAYS:
            keys["load"] = None
        return keys | self._layer_keys(draft)

    def _layer_keys(self, draft: Draft) -> Keys:
        keys: Keys = {}
        if draft.justification.enforced_by:
            keys["enforced_by"] = draft.justification.enforced_by
        if draft.load:
            is_default = draft.load is (Load.ALWAYS if draft.layer is Layer.POLICY else Load.ON_DEMAND)
            keys["load"] = None if is_default else draft.load.value
        if draft.layer is Layer.SCRATCH and draft.origin:  # or an old memory would expire on arrival
            keys["expires"] = str(days_after(self.context.today, self.context.config.lifecycle.scratch_days))
        return keys

    def hold(self, proposal: Proposal, held: bool, workspace: Workspace) -> str:
        keys = {"held": str(self.context.today) if held else None}
        workspace.write(proposal.path, set_keys(proposal.text, keys, line_end(proposal.text)))
        return proposal.path

    def finish(self, before: Sequence[Memory], after: Sequence[Memory], workspace: Workspace) -> None:
        removed = self._removed(workspace)
        # Git takes an emptied folder for a renamed one, and would merge other branches' files after it.
        for folder in sorted({path.rpartition("/")[0] for path in removed}):
            if not workspace.walk(folder):
                workspace.put(f"{folder}/{KEEP_FILE}", Text(""))
        old, new = differing(before, after)
        if pointer_facts(old) != pointer_facts(new):
            self.regenerate(after, workspace)

    def _removed(self, workspace: Workspace) -> list[str]:
        return [edit.path for edit in workspace.edits() if edit.after is None and self.claims(edit.path)]

    def regenerate(self, memories: Sequence[Memory], workspace: Workspace) -> None:
        # Until `init`, no agent reads an index file, and one would only make merges conflict in .memtui/.
        if workspace.exists(self.index_path) or (
            not self.is_fallback and any(map(is_in_index_file, memories))
        ):
            arrived = set(workspace.moves.values())
            listed = pointer_facts([memory for memory in memories if memory.path in arrived])
            moves = {
                old: new if (new := workspace.moves.get(old)) in listed else None
                for old in self._removed(workspace)
            }
            existing = workspace.content(self.index_path)
            memories = self._without_private(memories)
            workspace.write(
                self.index_path, rewrite_index(existing, self.folder, memories, moves, self._index_cap)
            )

    def _without_private(self, memories: Sequence[Memory]) -> Sequence[Memory]:
        """Leave out the memories whose titles a shared index file would publish."""
        listed = [memory for memory in memories if is_in_index_file(memory)]
        # Git is asked about all of a large store only if the index would name something private.
        named = [memory.path for memory in named_in_index(self.folder, listed, self._index_cap)]
        private = self.context.surely_private_files([self.index_path, *named])
        if not private or self.index_path in private:
            return memories
        private = self.context.surely_private_files([memory.path for memory in listed])
        return [memory for memory in memories if memory.path not in private]

    def scaffold(self, workspace: Workspace) -> None:
        """Make the folders, and bring in what was kept under `.memtui/` until now."""
        for path in workspace.walk(FALLBACK_FOLDER):
            destination = self.folder + path.removeprefix(FALLBACK_FOLDER)
            if self.is_generated(destination) and workspace.exists(destination):
                workspace.put(path, None)
            else:
                workspace.move(path, workspace.free_path(destination))
        for folder in LAYER_FOLDERS.values():
            if not workspace.walk(f"{self.folder}/{folder}"):
                workspace.put(f"{self.folder}/{folder}/{KEEP_FILE}", Text(""))
        if not workspace.exists(self.index_path):
            workspace.write(self.index_path, INDEX_TITLE)

    def is_generated(self, path: str) -> bool:
        return path == self.index_path or path.endswith("/" + KEEP_FILE)
