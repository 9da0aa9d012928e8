"""The audit log as data: entries, their order, and which of them are in effect."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from memtui.model.change import Subject
from memtui.model.diff import FileDiff
from memtui.model.memory import Finding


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

    @property
    def actor_name(self) -> str:
        return self.actor.partition(" <")[0]

    @property
    def public_summary(self) -> str:
        """The summary quotes a title, which is private if any of the text is."""
        if not any(file.private for file in self.files):
            return self.summary
        return " ".join([self.action.capitalize(), *(subject.path for subject in self.subjects[:1])])

    def concerns(self, names: set[str]) -> bool:
        return any(names & ({s.id, s.old_id, s.proposal} - {""}) for s in self.subjects)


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
        return next((e for e in mine if e.action not in ("undo", "init") and self.latest(e) is e), None)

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
    def agreed_always(self) -> frozenset[tuple[str, str]]:
        """The (path, id) of each memory that a person has agreed may always load."""
        agreed: set[tuple[str, str]] = set()
        for entry in self.entries:
            if entry.undoes or entry.damage or self.is_undone(entry):
                continue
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
