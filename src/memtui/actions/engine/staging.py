"""What a planner works with while it puts a Change together."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial

from memtui.actions.engine.entry_draft import EntryDraft
from memtui.errors import Refused
from memtui.layouts.archiver import Archiver, Place
from memtui.layouts.file_reader import reader_of
from memtui.layouts.inbox.reader import read_work_items
from memtui.layouts.protocol import Draft, Layout
from memtui.layouts.registry import archiver_of, detect_layouts, layouts_of
from memtui.layouts.workspace import Workspace
from memtui.model.audit import AuditEntry
from memtui.model.audit_names import UNDO
from memtui.model.change import Actor, Check, Verdict
from memtui.model.config import Config
from memtui.model.inbox import WorkItem
from memtui.model.layer import Layer
from memtui.model.memory import Memory, memory_with_line
from memtui.model.snapshot import ParsedFile, Snapshot, StoreContext
from memtui.snapshot.blocks import all_blocks
from memtui.snapshot.parsing import read_path
from memtui.snapshot.reading import Reading, read_files
from memtui.text.blocks.tree import Block
from memtui.text.read_pointers import has_pointer
from memtui.text.splice import slug


class Regenerate(Enum):
    """Which generated files, such as an index, the engine writes after the planner is done."""

    NONE = auto()
    AFFECTED = auto()
    ALL = auto()


@dataclass
class Staged:
    """What a planner has told its Staging. Only the engine reads it."""

    checks: dict[Check, None] = field(default_factory=dict)
    """Used as a set that keeps its order."""
    reviewed: list[str] = field(default_factory=list)
    needs_confirmation: bool = False
    offered_options: set[str] = field(default_factory=set)
    destinations: tuple[str, ...] = ()
    shown_first: set[str] = field(default_factory=set)
    moves: list[tuple[Memory, Memory]] = field(default_factory=list)
    is_rearranged: bool = False
    quoted_paths: set[str] = field(default_factory=set)
    typed_workstreams: set[str] = field(default_factory=set)
    attested_hashes: set[str] = field(default_factory=set)
    regenerate: Regenerate = Regenerate.AFFECTED
    has_foreign_text: bool = False
    drafted_by: dict[str, None] = field(default_factory=dict)
    """Used as a set that keeps its order."""


class Staging:
    """A planner reads `base`, writes files to `workspace`, and names in `entry` what it has changed."""

    updates_links = True

    def __init__(self, base: Snapshot, actor: Actor) -> None:
        self.base = base
        self.actor = actor
        self.workspace = Workspace(base.context.files)
        self.context = self._make_context()
        """Like `base.context`, but with the staged files."""
        self.layouts = layouts_of(base, self.context)
        self.entry = EntryDraft(base)
        self.staged = Staged()
        self._about = ""
        self._last_reading: Reading | None = None
        self._parsed_files: dict[str, ParsedFile] = {}

    def _make_context(self) -> StoreContext:
        context = self.base.context
        return replace(context, files=self.workspace, unshared_answers=context.unshared_answers or {})

    # What the person is shown.

    def check(self, checks: Iterable[Check], about: str = "") -> None:
        """Add lines to the checklist. In a batch, `about` is the title of the item that they are for."""
        for check in checks:
            self.staged.checks[replace(check, about=self._about or about)] = None

    @contextmanager
    def about(self, title: str) -> Iterator[None]:
        """Label all the checks that are added inside, as when one item of a batch runs another planner."""
        self._about = title
        try:
            yield
        finally:
            self._about = ""

    def warn(self, name: str, message: str, about: str = "") -> None:
        self.check([Check(name, Verdict.WARNING, message)], about)

    def advise(self, warnings: Iterator[Check], about: str = "") -> None:
        """Add warnings that are slow to work out. For a row of the queue, the generator is never run."""
        self.check(warnings, about)

    def require_confirmation(self) -> None:
        self.staged.needs_confirmation = True

    def offer(self, option: str) -> None:
        """Tell the fronts of an option that no gate needs, but that would make a difference here."""
        self.staged.offered_options.add(option)

    def show_first(self, path: str) -> None:
        """Put this file's diff at the top of the preview."""
        self.staged.shown_first.add(path)

    def expect_unchanged(self, *hashes: str) -> None:
        """Note what the person reviews. If it differs when the plan is applied, nothing is written."""
        self.staged.reviewed.extend(hashes)

    # What the engine must know for its own checks.

    def note_move(self, old: Memory, new: Memory) -> None:
        self.staged.moves.append((old, new))

    def note_copy(self, source: Memory, new: Memory) -> None:
        """Note that `new` is made from `source`, and is not `source` in another place."""
        self.note_move(replace(source, is_fixed_in_place=True), new)

    def note_rearranged(self) -> None:
        """Note that text which leaves a file may still load, as by an import. The effect says if it does."""
        self.staged.is_rearranged = True

    def note_foreign_text(self, drafted_by: str = "") -> None:
        """Note that an agent wrote the new text, or that a model drafted it, and the person only reads it.

        The checklist then lists what it invents, and the audit entry names a model's draft as one.
        """
        self.staged.has_foreign_text = True
        self.require_confirmation()
        if drafted_by:
            self.staged.drafted_by[drafted_by] = None

    def note_quote(self, path: str) -> None:
        """Note that the Change takes text from a file that it does not change. That file may be private."""
        self.staged.quoted_paths.add(path)

    def note_workstream(self, typed_name: str) -> None:
        """Note a workstream that the Change writes to, so that a typo in its name gets a warning."""
        if typed_name.strip():
            self.staged.typed_workstreams.add(typed_name.strip())

    def attest(self, memory: Memory) -> None:
        """Note that the person has written or read this whole text, so all of it counts as approved."""
        self.staged.attested_hashes.add(memory.hash)

    def regenerate(self, which: Regenerate) -> None:
        self.staged.regenerate = which

    # Writing through the layouts, and reading the result back.

    def layout(self, name: str) -> Layout:
        return next(layout for layout in self.layouts if layout.name == name)

    def archiver(self, memory: Memory) -> Archiver:
        return archiver_of(self.layouts, memory)

    def layout_for(self, path: str) -> Layout | None:
        return reader_of(self.layouts, path)

    def use_config(self, config: Config) -> None:
        """Plan the rest of the Change with the config that it writes."""
        self.context = replace(self.context, config=config)
        self.layouts = detect_layouts(self.context)

    def place(self, draft: Draft) -> tuple[Layout, Place]:
        """Write a draft to the destination that it asks for, or else to the best one."""
        self.note_workstream(draft.justification.workstream)
        destinations = self._destinations(draft)
        into = draft.placement.into or next(iter(destinations))
        if into not in destinations:
            names = ", ".join(destinations)
            raise Refused(f"the {draft.layer} layer has no place called {into} for this; it has: {names}")
        layout = destinations[into]
        draft = replace(draft, placement=replace(draft.placement, into=into))

        # No agent reads the fallback layout until `init`, so it is offered only if there is nothing else.
        offered = tuple(name for name in destinations if name == into or not destinations[name].is_fallback)
        self.staged.destinations = offered
        if len(offered) > 1:
            self.offer("into")
        options = layout.options(draft)
        self.staged.offered_options |= options
        for option, value in (("section", draft.placement.section), ("paths", draft.placement.paths)):
            if value and option not in options:
                message = f"{into} does not use this option; leave it out, or choose another place"
                self.check([Check(option, Verdict.BLOCKED, message, needs=option)])
        return layout, layout.place(draft, self.workspace)

    def _destinations(self, draft: Draft) -> dict[str, Layout]:
        """Map each place for the draft to its layout, best first. A memory stays in its layout if it can."""
        current = draft.origin.layout if draft.origin else draft.layout
        shared = self._layout_with_shared_file(draft, current)
        if shared:
            current = shared.name

        def rank(layout: Layout) -> tuple[bool, ...]:
            return layout.is_fallback, layout.name != current, not layout.is_primary, not layout.is_preferred

        ranked = sorted(self.layouts, key=rank)
        return {name: layout for layout in ranked for name in layout.destinations(draft)}

    def _layout_with_shared_file(self, draft: Draft, current: str) -> Layout | None:
        """Find the layout whose file the draft's own tool loads too, by an import or a link.

        A policy for everyone belongs in that file. One for some paths, or a successor, does not.
        """
        is_for_everyone = not draft.placement.paths and not draft.beside
        if draft.layer is not Layer.POLICY or not is_for_everyone:
            return None
        own = [layout for layout in self.layouts if layout.destinations(draft) and not layout.is_fallback]
        own = [layout for layout in own if layout.name == current or layout.is_primary]
        for layout in self.layouts:
            path = layout.rule_places.shared_file
            if not path:
                continue
            real_path = self.workspace.real(path)
            tools = {profile.layout for profile in self.base.profiles if profile.loads(real_path)}
            if len(tools) > 1 and all(other.name in tools for other in own):
                return layout
        return None

    def rewrite(self, memory: Memory, text: str) -> Place:
        self.workspace.rewrite(memory, text)
        return Place(memory.path, memory.line, text, memory.is_block)

    def remove(self, memories: Sequence[Memory], kept_section: str = "") -> None:
        """Take memories and blocks out of their files, and leave each file tidy.

        The section with the title `kept_section` stays even if it is left empty.
        """
        entries_by_path: dict[str, list[Memory]] = {}
        for memory in memories:
            if memory.is_entry:
                entries_by_path.setdefault(memory.path, []).append(memory)
            else:
                self.workspace.remove(memory)
        for path, entries in entries_by_path.items():
            self.workspace.remove_from(
                path, entries, stays=partial(self._keeps_heading, entries, kept_section)
            )

    def _keeps_heading(self, leaving: Sequence[Memory], kept_section: str, section: Block) -> bool:
        """Tell whether a heading stays when it is left empty: its tool needs it, or another entry has it."""
        if kept_section and slug(section.title) == slug(kept_section):
            return True
        fixed_headings = self.layout(leaving[0].layout).fixed_headings
        if has_pointer(section.title) or section.title.lower() in fixed_headings:
            return True
        owner = memory_with_line(self.parse(leaving[0].path).memories, section.start + 1)
        if owner is None or not owner.is_entry:
            return False
        return not any(self.workspace.line_of(entry) in owner.entry_lines for entry in leaving)

    def write_work_item(self, path: str, content: str) -> WorkItem:
        """Write an incident or a task, and name it in the audit entry."""
        self.workspace.write(path, content)
        item = read_work_items(self.context, path, self.workspace.read(path))[0]
        self.entry.record_work_item(item)
        return item

    def memory_at(self, place: Place) -> Memory:
        """Read back the memory or the block that was staged at that place."""
        real_path = self.workspace.real(place.path)
        path = real_path if self.layout_for(real_path) else place.path
        memories = self.parse(path).memories
        if not memories:
            raise Refused(f"{path} would hold nothing that reads as a memory; give it a heading")
        first_line = place.text.partition("\n")[0]
        if place.is_block:
            holders = [memory for memory in memories if first_line.strip() in memory.text]
            blocks = [block for holder in holders for block in all_blocks(holder)]
            memories = (*(block for block in blocks if first_line.strip() in block.text), *memories)

        same_text = [memory for memory in memories if memory.text == place.text]

        def distance(memory: Memory) -> tuple[bool, int]:
            return not memory.text.startswith(first_line), abs(memory.line - place.line)

        return min(same_text or memories, key=distance)

    def parse(self, path: str) -> ParsedFile:
        """Read one file as it is staged."""
        layout = self.layout_for(path)
        if not layout:
            return ParsedFile(None)
        self._parsed_files[path] = read_path(layout, path, self._parsed_files.get(path))
        return self._parsed_files[path]

    def snapshot(self) -> Snapshot:
        """Read the whole store as it is staged."""
        return self.completed(self._read_memories())

    def _read_memories(self) -> Snapshot:
        if not self.entry.subjects and not self.entry.undoes and not self.workspace.edits():
            return self.base
        log = self.context.audit.with_pending(self._pending_entry())
        context = replace(self.context, audit=log)
        previous = self._last_reading.snapshot if self._last_reading else self.base
        self._last_reading = read_files(context, previous, changed=self.workspace.touched)
        return self._last_reading.snapshot

    def before_and_after(self) -> tuple[Snapshot, Snapshot]:
        """Return the two sides of the Change, for the engine to compare. The second is not `completed`."""
        return self.base, self._read_memories()

    def completed(self, after: Snapshot) -> Snapshot:
        """Add the profiles, proposals and findings to the store that was read last, if it lacks them."""
        if self._last_reading and self._last_reading.snapshot is after:
            return self._last_reading.completed()
        return after

    def _pending_entry(self) -> AuditEntry:
        """Stand in for the entry that is not written yet. Part of a memory's state comes from the log."""
        undone = self.entry.undoes
        return AuditEntry(
            id="pending",
            time=self.context.now,
            actor=str(self.actor),
            action=UNDO if undone and not undone.is_undo else "pending",
            summary="",
            subjects=tuple(self.entry.subjects),
            undoes=undone.id if undone else "",
            parents=self.context.audit.heads,
        )
