"""A Change while it is being put together."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from memtui.errors import Refused
from memtui.layouts.inbox.reader import read_work_items
from memtui.layouts.protocol import Draft, Layout, Place
from memtui.layouts.registry import detect_layouts
from memtui.layouts.workspace import Workspace
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.change import Actor, Check, Edit, Mark, Subject, Verdict
from memtui.model.config import Config
from memtui.model.inbox import WorkItem
from memtui.model.layer import Load
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal
from memtui.model.snapshot import ParsedFile, Snapshot
from memtui.snapshot.parsing import read_path
from memtui.snapshot.reading import read_store
from memtui.text.content import Text


class Staging:
    def __init__(self, base: Snapshot, actor: Actor) -> None:
        self.base = base
        self.actor = actor
        self.workspace = Workspace(base.context.files)
        self.context = replace(base.context, files=self.workspace)
        self.layouts = detect_layouts(self.context)
        self.checks: list[Check] = []
        self.subjects: list[Subject] = []
        self.reviewed: list[str] = []
        """Hashes of what the person rules on. If a second plan has others, it must be shown again."""
        self.moves: list[tuple[Memory, Memory]] = []
        """Each memory that moved, as it was and as it will be."""
        self.offers: set[str] = set()
        """Options that no gate needs, and that would make a difference here."""
        self.quoted: set[str] = set()
        """The files that the change takes text from without changing them."""
        self.workstreams: set[str] = set()
        """The workstreams that it writes to, as they were typed."""
        self.undoes: AuditEntry | None = None
        self.regenerate = True
        self.needs_confirmation = False
        self.refreshes_all = False
        """Generated files are rewritten even if the Change has no bearing on them."""
        self.aim: tuple[str, int, bool] | None = None
        """A profile, the tokens that it should come under, and whether less will do."""
        self.attested: set[str] = set()
        """The hashes of texts that the person has written or read whole, and so stands behind."""
        self.attestations: list[Subject] = []
        self.extras: dict[str, Any] = {}
        """The rarer fields of the Change, such as a git note."""
        self.scope = ""
        self.destinations: tuple[str, ...] = ()
        self.kept: dict[str, Edit] = {}
        self._last_read = base
        self._parsed_files: dict[str, ParsedFile] = {}
        self._positions: dict[tuple[str, str, str], int] = {}

    def name_workstream(self, name: str) -> None:
        if name.strip():
            self.workstreams.add(name.strip())

    def use_config(self, config: Config) -> None:
        self.context = replace(self.context, config=config)
        self.layouts = detect_layouts(self.context)

    def snapshot(self) -> Snapshot:
        """The store as it will be once all that is staged so far is applied."""
        if not self.subjects and not self.undoes and not self.workspace.edits():
            return self.base
        log = self.context.audit
        pending = AuditEntry(
            "pending",
            self.context.now,
            str(self.actor),
            "undo" if self.undoes and self.undoes.action != "undo" else "pending",
            "",
            subjects=tuple(self.subjects),
            undoes=self.undoes.id if self.undoes else "",
            parents=log.heads,
        )
        context = replace(self.context, audit=AuditLog([*log.entries, pending]))
        self._last_read = read_store(context, self._last_read, changed=self.workspace.touched)
        return self._last_read

    def layout(self, name: str) -> Layout:
        return next(layout for layout in self.layouts if layout.name == name)

    def place(self, draft: Draft) -> tuple[Layout, Place]:
        """A memory stays in its layout if it can, unless that layout was only keeping it for the others."""
        self.name_workstream(draft.justification.workstream)
        own = draft.origin.layout if draft.origin else draft.layout
        ranked = sorted(
            self.layouts,
            key=lambda one: (one.is_fallback, one.name != own, not one.is_primary, not one.is_preferred),
        )
        homes = {name: layout for layout in ranked for name in layout.destinations(draft)}
        into = draft.placement.into or next(iter(homes))
        if into not in homes:
            raise Refused(
                f"the {draft.layer} layer has no place called {into} for this; it has: {', '.join(homes)}"
            )
        home, draft = homes[into], replace(draft, placement=replace(draft.placement, into=into))
        # No agent reads the fallback until `init`, so it is offered only if there is nothing else.
        self.destinations = tuple(name for name in homes if name == into or not homes[name].is_fallback)
        self.offers |= home.options(draft) | ({"into"} if len(self.destinations) > 1 else set())
        for option in ("section", "paths"):
            if getattr(draft.placement, option) and option not in home.options(draft):
                self.check(
                    [
                        Check(
                            option, Verdict.BLOCKED, f"{into} has no use for it; choose another place", option
                        )
                    ]
                )
        return home, home.place(draft, self.workspace)

    def memory_at(self, place: Place) -> Memory:
        real = self.workspace.real(place.path)
        place = replace(place, path=real) if any(layout.claims(real) for layout in self.layouts) else place
        layout = next((layout for layout in self.layouts if layout.claims(place.path)), None)
        if layout:
            self._parsed_files[place.path] = read_path(layout, place.path, self._parsed_files.get(place.path))
        memories = self._parsed_files[place.path].memories if layout else ()
        if not memories:
            raise Refused(f"{place.path} would hold nothing that reads as a memory; give it a heading")
        opening = place.text.partition("\n")[0]
        return min(
            memories,
            key=lambda m: (m.text != place.text, not m.text.startswith(opening), abs(m.line - place.line)),
        )

    def rewrite(self, memory: Memory, text: str) -> Place:
        self.workspace.rewrite(memory, text)
        return Place(memory.path, memory.line, text)

    def keep(self, memory: Memory | WorkItem) -> None:
        """Put its text in the audit entry, unless the log has it already."""
        if not self.context.audit.shares(memory.hash):
            text = (
                memory.text if isinstance(memory, Memory) else memory.text.rstrip("\r\n")
            )  # as it is hashed
            self.kept[memory.hash] = Edit(memory.path, None, Text(text))

    def record(
        self,
        memory: Memory,
        was: Memory | None = None,
        proposal: Proposal | None = None,
        agree_always: bool = False,
        marks: Mapping[Mark, str] = {},
    ) -> None:
        """Name `memory` in the audit entry. If `was` is named there already, the two are one subject."""
        had_agreed = (was or memory).asks_always and (was or memory).load is Load.ALWAYS
        subject = Subject(
            memory.id,
            memory.path,
            memory.layer.value,
            memory.hash,
            always=memory.asks_always and (agree_always or had_agreed),
            proposal=proposal.id if proposal else "",
            author=proposal.author if proposal else "",
            marks={mark.value: value for mark, value in marks.items()},
        )
        position = self._positions.pop((was.path, was.id, was.hash), None) if was else None
        if position is not None:
            earlier = self.subjects[position]
            merged = {**earlier.marks, **subject.marks}
            self.subjects[position] = replace(
                earlier, id=memory.id, path=memory.path, text_sha256=memory.hash, marks=merged
            )
            return
        if was:
            record = self.base.record_of(was)
            old_id = record.subject.id if record else was.id
            if (old_id, was.path) != (memory.id, memory.path):
                subject = replace(subject, old_id=old_id, old_path=was.path, old_layer=was.layer.value)
        self._positions[memory.path, memory.id, memory.hash] = len(self.subjects)
        self.subjects.append(subject)

    def record_work_item(self, work_item: WorkItem, marks: Mapping[Mark, str] = {}) -> None:
        noted = {mark.value: value for mark, value in marks.items() if value}
        self.subjects.append(
            Subject(work_item.id, work_item.path, work_item.noun, work_item.hash, marks=noted)
        )

    def write_work_item(self, path: str, content: str) -> WorkItem:
        self.workspace.write(path, content)
        work_item = read_work_items(self.context, path, self.workspace.read(path))[0]
        self.record_work_item(work_item)
        return work_item

    def record_proposal(self, proposal: Proposal, path: str = "") -> None:
        """Name a proposal that has no memory to show for it; `path` if its file moves."""
        if proposal.subject and not path:
            self.record(proposal.subject, proposal=proposal)
            return
        named = proposal.subject or proposal
        layer = proposal.subject.layer.value if proposal.subject else ""
        subject = Subject(
            named.id, named.path, layer, named.hash, proposal=proposal.id, author=proposal.author
        )
        if path and path != proposal.path:
            moved = read_path(self.layout(proposal.layout), path).proposals[0]
            subject = replace(subject, id=moved.id, path=path, old_id=named.id, old_path=named.path)
        self.subjects.append(subject)

    def check(self, checks: Iterable[Check], about: str = "") -> None:
        self.checks = list(dict.fromkeys([*self.checks, *(replace(check, about=about) for check in checks)]))
