"""What has happened in a workstream since its owner last marked it reviewed."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from memtui.model.audit import AuditEntry
from memtui.model.change import Subject
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.differences import Difference, Event, SeenMemory, differences
from memtui.queries.lifecycle.tidy import find_workstream
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline

MARK = "review"


@dataclass(frozen=True)
class Review:
    workstream: str
    mark: AuditEntry | None
    differences: tuple[Difference, ...]
    """The state first, changed or not; the logs last."""
    hash: str
    """Pins every text that a mark would vouch for."""

    @property
    def since(self) -> datetime | None:
        return self.mark.time if self.mark else None

    @property
    def changes(self) -> list[Difference]:
        return [difference for difference in self.differences if difference.event is not Event.UNCHANGED]


def last_mark(snapshot: Snapshot, workstream: str) -> AuditEntry | None:
    marks = (entry for entry in reversed(snapshot.context.audit.in_effect) if entry.action == MARK)
    return next((entry for entry in marks if entry.scope.casefold() == workstream.casefold()), None)


def unreviewed_count(snapshot: Snapshot, workstream: str, members: Iterable[Memory]) -> int | None:
    """Quick, and blind to removals. None if it has never been reviewed."""
    mark = last_mark(snapshot, workstream)
    seen = {subject.text_sha256 for subject in mark.subjects} if mark else set()
    return sum(memory.hash not in seen for memory in members) if mark else None


def review_of(snapshot: Snapshot, name: str) -> Review:
    workstream = find_workstream(snapshot, name)
    members, mark = snapshot.members(workstream), last_mark(snapshot, workstream)
    found = list(differences(snapshot, [_seen(snapshot, s) for s in mark.subjects] if mark else (), members))
    readers = [p for p in snapshot.profiles if p.name.partition(":")[2].casefold() == workstream.casefold()]
    shared_states = [
        Difference(Event.UNCHANGED, SeenMemory.of(m), m)
        for m in snapshot.memories
        if m.kind == "state" and m not in members and any(reader.loads(m.path) for reader in readers)
    ]
    shown = shared_states + [d for d in found if d.event is not Event.UNCHANGED or d.kind == "state"]
    shown.sort(key=lambda difference: (difference.kind != "state", difference.kind == "log"))
    digest = hashlib.sha256("".join(sorted(memory.hash for memory in members)).encode()).hexdigest()
    return Review(workstream, mark, tuple(shown), digest)


def _seen(snapshot: Snapshot, subject: Subject) -> SeenMemory:
    text = snapshot.context.audit.text_of(subject.text_sha256)
    title = Outline(text[read_header(text).body_start :]).title() if text else ""
    return SeenMemory(subject.id, subject.path, subject.layer, subject.text_sha256, title or subject.id, text)
