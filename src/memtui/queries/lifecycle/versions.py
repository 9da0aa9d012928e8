"""List a memory's past: the memories that it replaced or was replaced by, and its earlier texts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime

from memtui.errors import NotFound
from memtui.frozen import frozen
from memtui.layouts.registry import layouts_of
from memtui.model.audit import AuditEntry
from memtui.model.audit_texts import text_before
from memtui.model.change import Subject
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.ports import Unreadable
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.lineage import Lineage, Succession, lineage_of
from memtui.queries.lookup import find_item
from memtui.snapshot.reading import read_text
from memtui.text.content import Text
from memtui.text.reasons import labelled_why

_MAX_COMMITS_READ = 30
_OUTSIDE_EDIT = "edited outside memtui"


@frozen
class Version:
    name: str
    """What `memtui diff` calls it."""
    title: str
    text: str | None
    """None if this stands for the missing target of a link."""
    day: date | None = None
    who: str = ""
    why: str = ""
    what: str = ""
    """What happened, such as "approve" or "superseded"."""
    memory: Memory | None = None
    follows: str = ""
    """The name of the version that it is best compared with."""
    is_policy: bool = False


def chain_of(snapshot: Snapshot, memory: Memory) -> list[Version]:
    """Return the memories that supersede links join to this one, oldest first. Empty if there are none."""
    lineage = lineage_of(snapshot)
    versions = []
    for member in lineage.chain(memory):
        for step in lineage.before(member):
            if not step.old:
                versions.append(_missing_version(member, step, "said to be replaced"))
        versions.append(_chain_version(lineage, member))
        for step in lineage.after(member):
            if not step.new:
                versions.append(_missing_version(member, step, "said to replace it"))
    return versions if len(versions) > 1 else []


def _chain_version(lineage: Lineage, memory: Memory) -> Version:
    steps = lineage.before(memory)
    status = str(memory.status)
    if any(step.old and step.link.in_part for step in steps):
        status += ", replaces a part"
    version = Version(
        name=memory.ref,
        title=memory.title,
        text=memory.text,
        day=memory.created,
        who=memory.author,
        why=labelled_why(memory.body),
        what=status,
        memory=memory,
        follows=next((step.old.ref for step in steps if step.old), ""),
        is_policy=memory.layer is Layer.POLICY,
    )
    entry = next((step.entry for step in steps if step.entry), None)
    if entry:
        return replace(version, day=entry.time.date(), who=entry.actor_name, why=entry.reason or version.why)
    return version


def _missing_version(member: Memory, step: Succession, what: str) -> Version:
    if step.link.in_part:
        what += " in part"
    return Version(f"{member.ref} {step.gap}", step.gap, None, what=what)


@frozen
class _Revision:
    """A memory's text at one time. `who` is empty if nothing records who wrote it."""

    time: datetime
    memory: Memory
    who: str = ""
    why: str = ""
    what: str = _OUTSIDE_EDIT


def history_of(snapshot: Snapshot, memory: Memory) -> list[Version]:
    """Return each text that a memory has had, from the audit log and git. The oldest is named `ID@1`."""
    reader = _RevisionReader(snapshot, memory)
    revisions = [*reversed(reader.from_audit_log()), *reader.from_git()]
    revisions.sort(key=lambda revision: revision.time)
    revisions.append(_Revision(snapshot.context.now, memory))
    versions: list[Version] = []
    previous_hash = None
    for revision in revisions:
        if revision.memory.hash != previous_hash:
            versions.append(_numbered_version(memory.id, revision, versions))
        previous_hash = revision.memory.hash
    return versions


def _numbered_version(memory_id: str, revision: _Revision, earlier: Sequence[Version]) -> Version:
    memory = revision.memory
    version = Version(
        name=f"{memory_id}@{len(earlier) + 1}",
        title=memory.title,
        text=memory.text,
        day=revision.time.date() if revision.who else None,
        who=revision.who,
        why=revision.why,
        what=revision.what,
        is_policy=memory.layer is Layer.POLICY,
    )
    if earlier:
        return replace(version, follows=earlier[-1].name)
    if not revision.who:  # nothing records the first text, so take the memory's own date and author
        return replace(version, day=memory.created, who=memory.author, what="written")
    return version


class _RevisionReader:
    """Reads one memory's earlier texts, under every id and path that it has had."""

    def __init__(self, snapshot: Snapshot, memory: Memory) -> None:
        self._context = snapshot.context
        self._layouts = layouts_of(snapshot)
        self._citation = memory.citation
        self._ids = {memory.id}
        self._paths = {memory.path}
        record = snapshot.record_of(memory)
        if record:
            self._ids.update(record.ids)
            for entry in record.entries:
                for subject in entry.subjects:
                    if subject.id in record.ids:
                        self._paths.update((subject.path, subject.old_path))
        self._paths.discard("")

    def from_git(self) -> Iterator[_Revision]:
        history = self._context.history
        for path in sorted(self._paths):
            for commit in reversed(history.commits(path, _MAX_COMMITS_READ)):
                memory = self._find_in(path, history.text_at(commit, path))
                if memory:
                    yield _Revision(
                        commit.time, memory, commit.author, commit.subject, f"commit {commit.sha}"
                    )

    def from_audit_log(self) -> list[_Revision]:
        """Return the text after and before each audit entry, newest first, by undoing the diffs in turn."""
        files = self._current_files()
        revisions = []
        for entry in reversed(self._context.audit.entries):
            if not any(diff.path in self._paths for diff in entry.files):
                continue
            diffs = [diff for diff in self._context.audit.diffs(entry) if diff.path in self._paths]
            files_after = dict(files)
            for diff in diffs:
                files[diff.path] = text_before(diff, files.get(diff.path))
            subject = self._subject_in(entry)
            if not subject:
                continue
            after = self._as_written(subject, files_after.get(subject.path))
            if after:
                revisions.append(_Revision(entry.time, after, entry.actor_name, entry.reason, entry.action))
            old_path = subject.old_path or subject.path
            before = self._find_in(old_path, files.get(old_path))
            if before:
                revisions.append(_Revision(entry.time, before))
        return revisions

    def _current_files(self) -> dict[str, Text | None]:
        files = {}
        for path in self._paths:
            with suppress(Unreadable):
                files[path] = self._context.files.read(path)
        return files

    def _subject_in(self, entry: AuditEntry) -> Subject | None:
        for subject in entry.subjects:
            if subject.id in self._ids or subject.old_id in self._ids:
                return subject
        return None

    def _as_written(self, subject: Subject, file_text: Text | None) -> Memory | None:
        """Return the memory as an audit entry left it. If it was edited since, use the log's copy."""
        memory = self._find_in(subject.path, file_text)
        if memory and memory.hash == subject.text_sha256:
            return memory
        logged_text = self._context.audit.text_of(subject.text_sha256)
        return self._find_in(subject.path, Text(logged_text) if logged_text else None)

    def _find_in(self, path: str, text: Text | None) -> Memory | None:
        """Find the memory in one text of a file: by its id, as the whole file, or by its date and title."""
        parsed_file = read_text(self._layouts, path, text)
        memories = list(parsed_file.memories)
        memories += [proposal.subject for proposal in parsed_file.proposals if proposal.subject]
        matches = (
            [memory for memory in memories if memory.id in self._ids]
            or [memory for memory in memories if not memory.is_entry]
            or [memory for memory in memories if memory.citation == self._citation]
        )
        return matches[0] if matches else None


def find_version(snapshot: Snapshot, name: str) -> Version:
    """Find a memory or a proposal as it is now, or with `NAME@N`, the Nth text that a memory has had."""
    base_name, _, number = name.rpartition("@")
    if base_name and number.isdecimal() and name not in snapshot.by_ref:
        item = find_item(snapshot, base_name)
        versions = history_of(snapshot, item) if isinstance(item, Memory) else []
        if not 1 <= int(number) <= len(versions):
            raise NotFound(f"{base_name} has no version {number}; `memtui history {base_name}` lists them")
        return versions[int(number) - 1]
    item = find_item(snapshot, name)
    if isinstance(item, Proposal):
        if not item.subject:
            return Version(item.id, item.title, item.text)
        item = item.subject
    return Version(item.id, item.title, item.text, memory=item, is_policy=item.layer is Layer.POLICY)
