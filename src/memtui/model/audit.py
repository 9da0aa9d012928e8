"""The audit log: its entries, their order, and which of them have not been undone."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from memtui.frozen import frozen
from memtui.model.audit_names import MEANINGS, ORDINARY, UNDO, Meaning
from memtui.model.audit_texts import LoggedTexts, TextSources
from memtui.model.change import NO_MARK, Mark, Subject
from memtui.model.finding import Finding
from memtui.model.memory import Memory
from memtui.model.paths import AUDIT, BOOKMARKS
from memtui.text.diff import FileDiff

PRIVATE_NAME = "private:"
"""The prefix of the name that stands in for a private file in the shared log."""


@frozen
class AuditEntry:
    id: str
    time: datetime
    actor: str
    action: str
    summary: str
    reason: str = ""
    subjects: tuple[Subject, ...] = ()
    files: tuple[FileDiff, ...] = ()
    """They hold only the lines that the entry stores. `AuditLog.diffs` has moved text and context too."""
    folders: tuple[str, ...] = ()
    """The folders that the change created."""
    overrides: tuple[str, ...] = ()
    undoes: str = ""
    parents: tuple[str, ...] = ()
    hash: str = ""
    path: str = ""
    damage: str = ""
    """What was edited, if the entry no longer matches its hash."""
    redacted: tuple[str, ...] = ()
    """The digests of this entry's parts that a redaction has removed."""
    voids: tuple[str, ...] = ()
    """For a redaction, the digests of the parts that it removed from other entries."""
    scope: str = ""
    """The workstream that was reviewed or closed as a whole."""
    kept: tuple[FileDiff, ...] = ()
    """Texts that were reviewed, and that the entry stores though no file changed."""
    private_paths: frozenset[str] = frozenset()
    attestations: tuple[Subject, ...] = ()
    """One for each policy or decision that it makes, changes or retires. See `model/approvals.py`."""
    signature: str = ""
    confirmed: str = ""
    """Set if the actor might have been an agent, and said on a terminal that they were not."""

    @property
    def meaning(self) -> Meaning:
        return MEANINGS.get(self.action, ORDINARY)

    @property
    def is_undo(self) -> bool:
        return self.action == UNDO

    @property
    def is_shared(self) -> bool:
        """False for a change to private files alone, whose entry is not in the repository."""
        return self.path.startswith(AUDIT + "/")

    @property
    def actor_email(self) -> str:
        return self.actor.rpartition(" <")[2].removesuffix(">").casefold()

    @property
    def actor_name(self) -> str:
        return self.actor.partition(" <")[0]

    @property
    def has_private_text(self) -> bool:
        paths = {*self.private_paths, *(diff.path for diff in self.files + self.kept if diff.private)}
        return any(not path.startswith(BOOKMARKS) for path in paths)

    @property
    def public_names(self) -> list[str]:
        return [subject.path for subject in self.subjects if subject.path not in self.private_paths]

    @property
    def public_summary(self) -> str:
        """The summary that may be shared. The real one quotes a title, which may be private."""
        if not self.has_private_text:
            return self.summary
        return f"{self.action.capitalize()} {next(iter(self.public_names), 'a private memory')}"

    def concerns(self, names: set[str]) -> bool:
        """Tell whether one of its subjects has, had or was proposed under one of these ids."""
        ids = {name for subject in self.subjects for name in (subject.id, subject.old_id, subject.proposal)}
        return not names.isdisjoint(ids - {""})


@dataclass(eq=False)
class AuditRecord:
    """What the audit log says about one memory, followed through its moves."""

    subject: Subject
    """The memory as the latest entry left it."""
    ids: set[str] = field(default_factory=set)
    marks: dict[str, str] = field(default_factory=dict)
    entries: list[AuditEntry] = field(default_factory=list)
    successors: list["AuditRecord"] = field(default_factory=list)
    replaced_in: AuditEntry | None = None

    def add(self, entry: AuditEntry, subject: Subject) -> None:
        self.subject = subject
        self.ids |= {subject.id, subject.old_id} - {""}
        self.marks |= subject.marks
        self.entries.append(entry)

    def count(self, mark: Mark) -> int:
        """Return the number that a mark holds, or 0."""
        written = self.marks.get(mark, "")
        return int(written) if written.isdecimal() else 0


class AuditLog:
    """All the entries, oldest first. An entry comes after its parents, whatever the clocks said."""

    def __init__(
        self,
        entries: Iterable[AuditEntry] = (),
        unreadable: Iterable[Finding] = (),
        sources: TextSources | None = None,
    ) -> None:
        self.entries = tuple(_after_parents(list(entries)))
        self.unreadable = tuple(unreadable)
        self.by_id = {entry.id: entry for entry in self.entries}
        self._texts = LoggedTexts(self.by_id, sources or TextSources())

    def with_pending(self, entry: AuditEntry) -> "AuditLog":
        """Return the log with one more entry, which is not written yet and has no diffs."""
        log = AuditLog([*self.entries, entry])
        log._texts = self._texts
        return log

    @cached_property
    def heads(self) -> tuple[str, ...]:
        """The hashes of the entries that no other entry names as a parent."""
        return _heads(self.entries)

    @cached_property
    def shared_heads(self) -> tuple[str, ...]:
        """The heads as another clone would find them."""
        return _heads([entry for entry in self.entries if entry.is_shared])

    @cached_property
    def positions(self) -> Mapping[str, int]:
        """Each entry's place in `entries`, by its hash."""
        return {entry.hash: position for position, entry in enumerate(self.entries)}

    def origin(self, entry: AuditEntry) -> AuditEntry:
        """Return the change that an undo or a redo is about. Any other entry is its own origin."""
        return self._origins[entry.id]

    def latest(self, entry: AuditEntry) -> AuditEntry:
        """Return the newest of a change and its undos and redos. Inverting that one toggles the change."""
        return self._latest[self.origin(entry).id]

    def is_undone(self, entry: AuditEntry) -> bool:
        return not entry.undoes and self.latest(entry).is_undo

    def about(self, name: str) -> list[AuditEntry]:
        """List the entries about one memory, under every id that it has had."""
        names = {name}
        renames = [
            {subject.id, subject.old_id} - {""} for entry in self.entries for subject in entry.subjects
        ]
        for ids in renames + renames[::-1]:  # forward to its later ids, then back to its earlier ones
            if ids & names:
                names |= ids
        return [entry for entry in self.entries if entry.concerns(names)]

    @cached_property
    def in_effect(self) -> tuple[AuditEntry, ...]:
        """The changes that are intact and have not been undone. Undos and redos are left out."""
        return tuple(
            entry for entry in self.entries if not (entry.undoes or entry.damage or self.is_undone(entry))
        )

    @cached_property
    def records(self) -> Mapping[tuple[str, str], AuditRecord]:
        """Each memory's record, by the (path, id) at which the log last saw it."""
        records: dict[tuple[str, str], AuditRecord] = {}
        for entry in self.in_effect:
            # Every subject leaves its old place first, since a successor can take its predecessor's id.
            moved = [records.pop((subject.old_path, subject.old_id), None) for subject in entry.subjects]
            updated = []
            for subject, moved_record in zip(entry.subjects, moved, strict=True):
                key = (subject.path, subject.id)
                record = moved_record or records.get(key) or AuditRecord(subject)
                record.add(entry, subject)
                records[key] = record
                updated.append((subject, record))
            _link_successors(entry, updated)
        return records

    def record_of(self, memory: Memory) -> AuditRecord | None:
        """Find a memory's record by its id, or else by its text, since a section's id can change."""
        record = self.records.get((memory.path, memory.id))
        if record or not memory.is_entry or not self.records:
            return record
        record = self._records_by_text.get((memory.path, memory.hash))
        if record or not memory.is_block:
            return record
        return self._record_before_move(memory)

    def _record_before_move(self, block: Memory) -> AuditRecord | None:
        """Find the record that a block got while its memory had another id or path."""
        of_holder = self.record_of(block.holder)
        own_name = block.id.removeprefix(block.holder.id)
        for holder_id in sorted(of_holder.ids) if of_holder else ():
            record = self._records_by_id.get(holder_id + own_name)
            if record:
                return record
        return None

    @cached_property
    def _records_by_id(self) -> dict[str, AuditRecord]:
        return {record.subject.id: record for record in self.records.values()}

    @cached_property
    def _records_by_text(self) -> dict[tuple[str, str], AuditRecord]:
        return {(record.subject.path, record.subject.text_sha256): record for record in self.records.values()}

    def chain(self, entry: AuditEntry) -> list[AuditEntry]:
        """List an entry, the one that it undoes or redoes, and so on back to the first change."""
        return [self.by_id[earlier.id] for earlier in self._texts.chain(entry)]

    def diffs(self, entry: AuditEntry, asks_git: bool = False) -> tuple[FileDiff, ...]:
        """Return the entry's diffs with the text that it only names. One that lacks some stays `short`."""
        return self._texts.diffs(entry, asks_git)

    def text_of(self, text_sha256: str) -> str | None:
        """Return the text with this hash, if some entry stores all of it or says where it is."""
        for entry, diff in self._whole_files.get(text_sha256, ()):
            text = self._texts.whole_text(entry, diff)
            if text is not None:
                return text
        return None

    def shares(self, text_sha256: str) -> bool:
        """Tell whether the shared log stores this text, so that every clone has it."""
        return any(not diff.private and not diff.short for _, diff in self._whole_files.get(text_sha256, ()))

    @cached_property
    def _whole_files(self) -> dict[str | None, list[tuple[AuditEntry, FileDiff]]]:
        """The diffs of whole texts, by the text's hash. Those that hold it come first, then kept ones."""
        whole = [
            (entry, diff)
            for entry in reversed(self.entries)
            for diff in entry.files + entry.kept
            if diff.hunks is not None and diff.verb != "changed"
        ]
        whole.sort(key=lambda pair: (bool(pair[1].short), not pair[1].kept))
        by_hash: dict[str | None, list[tuple[AuditEntry, FileDiff]]] = {}
        for entry, diff in whole:
            by_hash.setdefault(diff.after_sha256 or diff.before_sha256, []).append((entry, diff))
        return by_hash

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


def _heads(entries: Sequence[AuditEntry]) -> tuple[str, ...]:
    cited = {parent for entry in entries for parent in entry.parents}
    return tuple(sorted({entry.hash for entry in entries} - cited))


def _link_successors(entry: AuditEntry, updated: list[tuple[Subject, AuditRecord]]) -> None:
    """Point each superseded record at the records whose `replaces` mark has the same number."""
    for subject, record in updated:
        number = subject.marks.get(Mark.REPLACED)
        if number:
            record.successors = [new for other, new in updated if other.marks.get(Mark.REPLACES) == number]
            record.replaced_in = None if number == NO_MARK else entry


def _after_parents(entries: list[AuditEntry]) -> Iterator[AuditEntry]:
    """Yield the entries by time, but each after its parents."""
    # A private entry names the shared ones before it, but no shared one names it. So it wins a tie.
    entries.sort(key=lambda entry: (entry.time, entry.is_shared, entry.id))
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
