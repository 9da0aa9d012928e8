"""What has happened in a workstream since its owner last marked it reviewed."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from memtui.insight.chores import find_workstream
from memtui.insight.similarity import most_alike
from memtui.markdown.frontmatter import read_header
from memtui.markdown.outline import Outline
from memtui.model.audit import AuditEntry
from memtui.model.change import Subject
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.model.text import with_lf

MARK = "review"
_SAME_ENTRY = 70


class Event(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    REMOVED = "removed"
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class Difference:
    event: Event
    id: str
    title: str
    was: Subject | None
    before: str | None
    """None if it is new, or its reviewed text is private to another clone."""
    memory: Memory | None
    """As it is now. For one that was removed, where it went, if that is known."""

    @property
    def after(self) -> str:
        return self.memory.text if self.memory and self.event is not Event.REMOVED else ""

    @property
    def kind(self) -> str:
        return self.memory.kind if self.memory else ""


@dataclass(frozen=True)
class Review:
    workstream: str
    mark: AuditEntry | None
    differences: tuple[Difference, ...]
    """The state first, changed or not; the logs last."""
    hash: str
    """Pins every text that a mark would vouch for."""

    @property
    def changes(self) -> list[Difference]:
        return [difference for difference in self.differences if difference.event is not Event.UNCHANGED]


def last_mark(snapshot: Snapshot, workstream: str) -> AuditEntry | None:
    marks = (entry for entry in reversed(snapshot.setting.audit.in_effect) if entry.action == MARK)
    return next((entry for entry in marks if entry.scope.casefold() == workstream.casefold()), None)


def unreviewed_count(snapshot: Snapshot, workstream: str, members: Iterable[Memory]) -> int | None:
    """Quick, and blind to removals. None if it has never been reviewed."""
    mark = last_mark(snapshot, workstream)
    seen = {subject.text_sha256 for subject in mark.subjects} if mark else set()
    return sum(memory.hash not in seen for memory in members) if mark else None


def review_of(snapshot: Snapshot, name: str) -> Review:
    workstream = find_workstream(snapshot, name)
    members, mark = snapshot.members(workstream), last_mark(snapshot, workstream)
    found = list(differences(snapshot, mark.subjects if mark else (), members))
    readers = [p for p in snapshot.profiles if p.name.partition(":")[2].casefold() == workstream.casefold()]
    shared_states = [
        Difference(Event.UNCHANGED, m.id, m.title, None, m.text, m)
        for m in snapshot.memories
        if m.kind == "state" and m not in members and any(reader.loads(m.path) for reader in readers)
    ]
    shown = shared_states + [d for d in found if d.event is not Event.UNCHANGED or d.kind == "state"]
    shown.sort(key=lambda difference: (difference.kind != "state", difference.kind == "log"))
    digest = hashlib.sha256("".join(sorted(memory.hash for memory in members)).encode()).hexdigest()
    return Review(workstream, mark, tuple(shown), digest)


def differences(
    snapshot: Snapshot, seen: Sequence[Subject], members: Sequence[Memory]
) -> Iterator[Difference]:
    """A memory is known again by its id, else by its text, else (a retitled entry) by likeness."""
    log, left = snapshot.setting.audit, dict(enumerate(seen))
    matched: dict[str, Subject] = {}
    for key in ("id", "text_sha256"):
        positions = {getattr(subject, key): position for position, subject in left.items()}
        for memory in members:
            position = positions.pop(memory.id if key == "id" else memory.hash, None)
            if position is not None and memory.ref not in matched:
                matched[memory.ref] = left.pop(position)
    for memory in members:
        if memory.is_entry and memory.ref not in matched:
            near = [position for position, subject in left.items() if subject.path == memory.path]
            texts = [log.text_of(left[position].text_sha256) or "" for position in near]
            if alike := most_alike(memory.text, texts, _SAME_ENTRY):
                matched[memory.ref] = left.pop(near[alike[0]])
        was = matched.get(memory.ref)
        event = (
            Event.ADDED if not was else Event.UNCHANGED if was.text_sha256 == memory.hash else Event.CHANGED
        )
        yield Difference(
            event, memory.id, memory.title, was, log.text_of(was.text_sha256) if was else None, memory
        )
    for was in left.values():
        text, went = log.text_of(was.text_sha256), _whereabouts(snapshot, was)
        title = went.title if went else Outline(text[read_header(text).body_start :]).title() if text else ""
        yield Difference(Event.REMOVED, was.id, title or was.id, was, text, went)


def _whereabouts(snapshot: Snapshot, was: Subject) -> Memory | None:
    for memory in snapshot.memories:
        record = snapshot.record_of(memory)
        if was.id in (record.ids if record else (memory.id,)) or memory.hash == was.text_sha256:
            return memory
    return None


def who_made(snapshot: Snapshot, mark: AuditEntry | None, difference: Difference) -> str:
    """The audit log knows best, then a new memory's own byline, then git. It may ask git, so it is slow."""
    memory, was = difference.memory, difference.was
    if difference.event is Event.UNCHANGED:
        return ""
    record = snapshot.record_of(memory) if memory else None
    for entry in reversed(record.entries if record and memory else ()):
        if mark and entry.id == mark.id:
            break
        if memory and entry.files and any(subject.text_sha256 == memory.hash for subject in entry.subjects):
            return f"{entry.actor_name} ({entry.action})"
    if memory and memory.author and difference.event is Event.ADDED:
        return memory.author
    path = was.path if was else memory.path if memory else ""
    commits = snapshot.setting.history.commits(path, 1)
    if commits and (not mark or commits[0].time >= mark.time):
        committed = snapshot.setting.history.text_at(commits[0], path)
        content = with_lf(committed.content) if committed else ""
        if with_lf(difference.after) in content and (
            difference.after or with_lf(difference.before or "") not in content
        ):
            return f"{commits[0].author} (commit {commits[0].sha})"
    return f"unknown; its author is {memory.author}" if memory and memory.author else "unknown"
