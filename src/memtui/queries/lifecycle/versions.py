"""A memory's past: the chain that it is part of, and the texts that it has had."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from memtui.errors import Conflict, NotFound
from memtui.layouts.registry import detect_layouts
from memtui.model.audit import AuditEntry
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.ports import Unreadable
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.lineage import Succession, lineage_of
from memtui.queries.lookup import find_item
from memtui.snapshot.reading import read_text
from memtui.text.content import Text
from memtui.text.outline import Outline
from memtui.text.patch.apply import apply_diff

COMMITS_READ = 30
_UNRECORDED = "edited outside memtui"


@dataclass(frozen=True)
class Version:
    name: str
    """What `memtui diff` calls it."""
    title: str
    text: str | None
    """None for the far end of a link that leads nowhere."""
    day: date | None = None
    who: str = ""
    why: str = ""
    what: str = ""
    memory: Memory | None = None
    follows: str = ""
    """The name of the version that it is best compared with."""
    is_policy: bool = False


def chain_of(snapshot: Snapshot, memory: Memory) -> list[Version]:
    """Oldest first. Empty if it replaces nothing and nothing replaces it."""
    lineage = lineage_of(snapshot)
    versions = []
    for member in lineage.chain(memory):
        before = lineage.before(member)
        versions += [_gap(member, step, "said to be replaced") for step in before if not step.old]
        entry = next((step.entry for step in before if step.entry), None)
        is_part = any(step.link.in_part for step in before if step.old)
        versions.append(
            Version(
                member.ref,
                member.title,
                member.text,
                entry.time.date() if entry else member.created,
                entry.actor_name if entry else member.author,
                (entry and entry.reason) or Outline(member.body).reason(),
                member.status + (", replaces a part" if is_part else ""),
                member,
                next((step.old.ref for step in before if step.old), ""),
                member.layer is Layer.POLICY,
            )
        )
        versions += [
            _gap(member, step, "said to replace it") for step in lineage.after(member) if not step.new
        ]
    return versions if len(versions) > 1 else []


def _gap(member: Memory, step: Succession, what: str) -> Version:
    return Version(f"{member.ref} {step.gap}", step.gap, None, what=what + " in part" * step.link.in_part)


@dataclass(frozen=True)
class _Sighting:
    time: datetime
    memory: Memory
    who: str
    why: str
    what: str


def history_of(snapshot: Snapshot, memory: Memory) -> list[Version]:
    """Each text that it has had, oldest first, from the audit log and from git. `ID@1` is the first."""
    past = _Past(snapshot, memory)
    sightings = sorted([*reversed(list(past.audited())), *past.committed()], key=lambda seen: seen.time)
    sightings.append(_Sighting(snapshot.context.now, memory, "", "", _UNRECORDED))
    versions: list[Version] = []
    previous = None
    for seen in sightings:
        if previous is None or seen.memory.hash != previous.hash:
            is_first_known = previous is None and not seen.who
            versions.append(
                Version(
                    f"{memory.id}@{len(versions) + 1}",
                    seen.memory.title,
                    seen.memory.text,
                    seen.memory.created if is_first_known else seen.time.date() if seen.who else None,
                    seen.memory.author if is_first_known else seen.who,
                    seen.why,
                    "written" if is_first_known else seen.what,
                    follows=versions[-1].name if versions else "",
                    is_policy=seen.memory.layer is Layer.POLICY,
                )
            )
        previous = seen.memory
    return versions


class _Past:
    def __init__(self, snapshot: Snapshot, memory: Memory) -> None:
        self._context = snapshot.context
        self._layouts = detect_layouts(snapshot.context)
        self._memory = memory
        record = snapshot.record_of(memory)
        subjects = [s for e in record.entries for s in e.subjects if s.id in record.ids] if record else []
        self._ids = {memory.id, *(record.ids if record else ())}
        self._paths = {memory.path, *(s.path for s in subjects), *(s.old_path for s in subjects)} - {""}

    def _find(self, path: str, text: Text | None) -> Memory | None:
        parsed_file = read_text(self._layouts, path, text)
        found = [
            *parsed_file.memories,
            *(proposal.subject for proposal in parsed_file.proposals if proposal.subject),
        ]
        whole = (memory for memory in found if not memory.is_entry)
        titled = (memory for memory in found if memory.citation == self._memory.citation)
        return next((m for m in found if m.id in self._ids), None) or next(whole, None) or next(titled, None)

    def audited(self) -> Iterator[_Sighting]:
        """Newest first: the log's diffs are inverted one by one, for as long as they fit."""
        files: dict[str, Text | None] = {}
        for path in self._paths:
            try:
                files[path] = self._context.files.read(path)
            except Unreadable:
                continue
        for entry in reversed(self._context.audit.entries):
            diffs = [diff for diff in entry.files if diff.path in self._paths]
            subject = (
                next((s for s in entry.subjects if {s.id, s.old_id} & self._ids), None) if diffs else None
            )
            if subject:
                after = self._find(subject.path, files.get(subject.path))
                text = self._context.audit.text_of(subject.text_sha256)
                if after and after.hash != subject.text_sha256:  # someone has edited it since
                    after = None
                after = after or self._find(subject.path, Text(text) if text else None)
            for diff in diffs:
                try:
                    was = Text(diff.whole_text or "") if diff.verb == "removed" else None
                    is_change = diff.verb == "changed" and diff.hunks is not None
                    files[diff.path] = apply_diff(diff.inverted(), files.get(diff.path)) if is_change else was
                except Conflict:
                    files[diff.path] = None
            if subject:
                yield from self._around(entry, after, subject.old_path or subject.path, files)

    def _around(
        self, entry: AuditEntry, after: Memory | None, old_path: str, files: dict[str, Text | None]
    ) -> Iterator[_Sighting]:
        if after:
            yield _Sighting(entry.time, after, entry.actor_name, entry.reason, entry.action)
        if before := self._find(old_path, files.get(old_path)):
            yield _Sighting(entry.time, before, "", "", _UNRECORDED)

    def committed(self) -> Iterator[_Sighting]:
        history = self._context.history
        for path in sorted(self._paths):
            for commit in reversed(history.commits(path, COMMITS_READ)):
                if found := self._find(path, history.text_at(commit, path)):
                    yield _Sighting(commit.time, found, commit.author, commit.subject, f"commit {commit.sha}")


def find_version(snapshot: Snapshot, name: str) -> Version:
    """A memory or a proposal as it is, or with `@N`, the Nth text that a memory has had."""
    stem, _, number = name.rpartition("@")
    if stem and number.isdecimal() and name not in snapshot.by_ref:
        item = find_item(snapshot, stem)
        versions = history_of(snapshot, item) if isinstance(item, Memory) else []
        if not 1 <= int(number) <= len(versions):
            raise NotFound(f"{stem} has no version {number}; `memtui history {stem}` lists them")
        return versions[int(number) - 1]
    item = find_item(snapshot, name)
    shown = item.subject or item if isinstance(item, Proposal) else item
    memory = shown if isinstance(shown, Memory) else None
    return Version(
        shown.id,
        shown.title,
        shown.text,
        memory=memory,
        is_policy=bool(memory and memory.layer is Layer.POLICY),
    )
