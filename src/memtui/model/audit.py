"""The audit log as data: entries, their order, and which of them are in effect."""

import heapq
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from memtui.model.change import NO_MARK, Mark, Subject
from memtui.model.finding import Finding
from memtui.model.memory import Memory
from memtui.model.paths import BOOKMARKS
from memtui.text.diff import FileDiff

PRIVATE_NAME = "private:"
"""How the name of a private file starts, in a clone that does not have it."""


@dataclass(frozen=True)
class AuditEntry:
    id: str
    time: datetime
    actor: str
    action: str
    summary: str
    reason: str = ""
    subjects: tuple[Subject, ...] = ()
    files: tuple[FileDiff, ...] = ()
    folders: tuple[str, ...] = ()
    """Those that the change created."""
    overrides: tuple[str, ...] = ()
    undoes: str = ""
    parents: tuple[str, ...] = ()
    hash: str = ""
    path: str = ""
    damage: str = ""
    """Set if the entry no longer matches its hash."""
    redacted: tuple[str, ...] = ()
    """The digests whose text has been taken out."""
    voids: tuple[str, ...] = ()
    """The digests that this entry allows to be taken out of others."""
    scope: str = ""
    kept: tuple[FileDiff, ...] = ()
    private_paths: frozenset[str] = frozenset()
    attestations: tuple[Subject, ...] = ()
    """Each policy or decision that it makes, changes or retires. See `model/approvals.py`."""
    signature: str = ""
    confirmed: str = ""
    """Set if the actor might have been an agent, and said on a terminal that they were not."""

    @property
    def actor_email(self) -> str:
        return self.actor.rpartition(" <")[2].removesuffix(">").casefold()

    @property
    def actor_name(self) -> str:
        return self.actor.partition(" <")[0]

    @property
    def has_private_text(self) -> bool:
        diffs = self.files + self.kept
        return any(
            not path.startswith(BOOKMARKS)
            for path in (*self.private_paths, *(d.path for d in diffs if d.private))
        )

    @property
    def public_names(self) -> list[str]:
        return [subject.path for subject in self.subjects if subject.path not in self.private_paths]

    @property
    def public_summary(self) -> str:
        """The summary quotes a title, which is private if any of the text is."""
        if not self.has_private_text:
            return self.summary
        return f"{self.action.capitalize()} {next(iter(self.public_names), 'a private memory')}"

    def concerns(self, names: set[str]) -> bool:
        return any(names & ({s.id, s.old_id, s.proposal} - {""}) for s in self.subjects)


@dataclass(eq=False)
class AuditRecord:
    """What the entries in effect say of one memory, followed through its moves."""

    subject: Subject
    """As it was last seen."""
    ids: set[str] = field(default_factory=set)
    marks: dict[str, str] = field(default_factory=dict)
    entries: list[AuditEntry] = field(default_factory=list)
    successors: list["AuditRecord"] = field(default_factory=list)
    replaced_in: AuditEntry | None = None

    def count(self, mark: Mark) -> int:
        written = self.marks.get(mark, "")
        return int(written) if written.isdecimal() else 0


class AuditLog:
    """Oldest first. An entry follows its parents, whatever the clocks said."""

    def __init__(self, entries: Iterable[AuditEntry] = (), unreadable: Iterable[Finding] = ()) -> None:
        self.entries = tuple(_after_parents(list(entries)))
        self.unreadable = tuple(unreadable)
        self.by_id = {entry.id: entry for entry in self.entries}

    @cached_property
    def heads(self) -> tuple[str, ...]:
        cited = {parent for entry in self.entries for parent in entry.parents}
        return tuple(sorted({entry.hash for entry in self.entries} - cited))

    def origin(self, entry: AuditEntry) -> AuditEntry:
        """The change that an undo or a redo is about; any other entry is its own origin."""
        return self._origins[entry.id]

    def latest(self, entry: AuditEntry) -> AuditEntry:
        """The newest of a change and its undos and redos. Inverting that one toggles the change."""
        return self._latest[self.origin(entry).id]

    def is_undone(self, entry: AuditEntry) -> bool:
        return not entry.undoes and self.latest(entry).action == "undo"

    def next_undo(self, actor: str) -> AuditEntry | None:
        """Only the actor's own, so that an undo after a pull leaves a colleague's work alone."""
        mine = (entry for entry in reversed(self.entries) if entry.actor == actor)
        return next(
            (e for e in mine if e.action not in ("undo", "init", "redact") and self.latest(e) is e), None
        )

    def next_redo(self, actor: str) -> AuditEntry | None:
        for entry in reversed(self.entries):
            if entry.actor != actor:
                continue
            if not entry.undoes:
                break
            if entry.action == "undo" and self.latest(entry) is entry:
                return entry
        return None

    def about(self, name: str) -> list[AuditEntry]:
        """The entries on one memory, followed through every change of its id."""
        names = {name}
        aliases = [{s.id, s.old_id} - {""} for entry in self.entries for s in entry.subjects]
        for alias in aliases + aliases[::-1]:
            if alias & names:
                names |= alias
        return [entry for entry in self.entries if entry.concerns(names)]

    @cached_property
    def in_effect(self) -> tuple[AuditEntry, ...]:
        return tuple(e for e in self.entries if not (e.undoes or e.damage or self.is_undone(e)))

    @cached_property
    def records(self) -> Mapping[tuple[str, str], AuditRecord]:
        """By the (path, id) at which each memory was last seen."""
        records: dict[tuple[str, str], AuditRecord] = {}
        for entry in self.in_effect:
            # All leave before any arrives, since a successor can take over its predecessor's id.
            moved = [records.pop((s.old_path, s.old_id), None) for s in entry.subjects]
            touched = []
            for subject, record in zip(entry.subjects, moved, strict=True):
                key = (subject.path, subject.id)
                record = records[key] = record or records.get(key) or AuditRecord(subject)
                record.subject = subject
                record.ids |= {subject.id, subject.old_id} - {""}
                record.marks |= subject.marks
                record.entries.append(entry)
                touched.append((subject.marks, record))
            for marks, record in touched:
                if pair := marks.get(Mark.REPLACED):
                    record.successors = [r for m, r in touched if m.get(Mark.REPLACES) == pair]
                    record.replaced_in = None if pair == NO_MARK else entry
        return records

    def record_of(self, memory: Memory) -> AuditRecord | None:
        """An entry's id changes when another takes its title, so it is also known by its text."""
        record = self.records.get((memory.path, memory.id))
        if record or not memory.is_entry or not self.records:
            return record
        return self._records_by_text.get((memory.path, memory.hash))

    @cached_property
    def _records_by_text(self) -> dict[tuple[str, str], AuditRecord]:
        return {(record.subject.path, record.subject.text_sha256): record for record in self.records.values()}

    def text_of(self, text_sha256: str) -> str | None:
        """A text that some entry holds whole."""
        diff = self._whole_files.get(text_sha256)
        return diff.whole_text if diff else None

    def shares(self, text_sha256: str) -> bool:
        """Whether every clone has that text."""
        return text_sha256 in self._whole_files and not self._whole_files[text_sha256].private

    @cached_property
    def _whole_files(self) -> dict[str | None, FileDiff]:
        diffs = [
            d for e in self.entries for d in e.files + e.kept if d.hunks is not None and d.verb != "changed"
        ]
        return {d.after_sha256 or d.before_sha256: d for d in sorted(diffs, key=lambda d: not d.private)}

    @cached_property
    def agreed_always(self) -> frozenset[tuple[str, str]]:
        """The (path, id) of each memory that a person has agreed may always load."""
        agreed: set[tuple[str, str]] = set()
        for entry in self.in_effect:
            for subject in entry.subjects:
                agreed -= {(subject.old_path, subject.old_id), (subject.path, subject.id)}
                if subject.always:
                    agreed.add((subject.path, subject.id))
        return frozenset(agreed)

    @cached_property
    def _origins(self) -> dict[str, AuditEntry]:
        origins: dict[str, AuditEntry] = {}
        for entry in self.entries:
            origins[entry.id] = origins.get(entry.undoes, entry)
        return origins

    @cached_property
    def _latest(self) -> dict[str, AuditEntry]:
        return {self.origin(entry).id: entry for entry in self.entries}


def _after_parents(entries: list[AuditEntry]) -> Iterator[AuditEntry]:
    entries.sort(key=lambda entry: (entry.time, entry.id))
    known = {entry.hash for entry in entries}
    waiting = [set(entry.parents) & known for entry in entries]
    children: dict[str, list[int]] = {}
    for position, parents in enumerate(waiting):
        for parent in parents:
            children.setdefault(parent, []).append(position)
    ready = [position for position, parents in enumerate(waiting) if not parents]
    while ready:
        entry = entries[heapq.heappop(ready)]
        yield entry
        for child in children.pop(entry.hash, ()):
            waiting[child].discard(entry.hash)
            if not waiting[child]:
                heapq.heappush(ready, child)
    # Only edited entries can form a cycle; they are still listed.
    yield from (entry for entry, parents in zip(entries, waiting, strict=True) if parents)
