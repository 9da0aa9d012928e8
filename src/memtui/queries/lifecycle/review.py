"""Find what has changed in a workstream since its owner last marked it reviewed."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

from memtui.frozen import frozen
from memtui.model.audit import AuditEntry
from memtui.model.change import Subject
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.differences import Difference, Event, SeenMemory, differences
from memtui.queries.lifecycle.review_marks import last_mark
from memtui.queries.lifecycle.tidy import find_workstream
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline


@frozen
class Review:
    workstream: str
    mark: AuditEntry | None
    """The audit entry of the last review."""
    differences: tuple[Difference, ...]
    """The state comes first, changed or not, and the logs come last."""
    hash: str
    """A hash of every text that the owner would be marking as reviewed."""

    @property
    def since(self) -> datetime | None:
        return self.mark.time if self.mark else None

    @property
    def changes(self) -> list[Difference]:
        return [difference for difference in self.differences if difference.event is not Event.UNCHANGED]


def review_of(snapshot: Snapshot, name: str) -> Review:
    workstream = find_workstream(snapshot, name)
    members = snapshot.members(workstream)
    mark = last_mark(snapshot, workstream)
    reviewed = [_as_reviewed(snapshot, subject) for subject in mark.subjects] if mark else []
    shown = []
    for state in _shared_states(snapshot, workstream, members):
        shown.append(Difference(Event.UNCHANGED, SeenMemory.of(state), state))
    for difference in differences(snapshot, reviewed, members):
        if difference.event is not Event.UNCHANGED or difference.kind == "state":
            shown.append(difference)
    shown.sort(key=lambda difference: (difference.kind != "state", difference.kind == "log"))
    hashes = sorted(memory.hash for memory in members)
    return Review(workstream, mark, tuple(shown), hashlib.sha256("".join(hashes).encode()).hexdigest())


def _shared_states(snapshot: Snapshot, workstream: str, members: Sequence[Memory]) -> list[Memory]:
    """Return the states from outside the workstream that its agent loads."""
    readers = [
        profile
        for profile in snapshot.profiles
        if profile.name.partition(":")[2].casefold() == workstream.casefold()
    ]
    states = [memory for memory in snapshot.memories if memory.kind == "state" and memory not in members]
    return [state for state in states if any(reader.loads(state.path) for reader in readers)]


def _as_reviewed(snapshot: Snapshot, subject: Subject) -> SeenMemory:
    text = snapshot.context.audit.text_of(subject.text_sha256)
    title = Outline(text[read_header(text).body_start :]).title() if text else ""
    return SeenMemory(
        id=subject.id,
        path=subject.path,
        layer=subject.layer,
        hash=subject.text_sha256,
        title=title or subject.id,
        text=text,
    )
