"""Compare memories with what they were at an earlier time, and find who changed them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from enum import StrEnum
from operator import attrgetter
from typing import Self

from memtui.frozen import frozen
from memtui.model.audit import AuditEntry
from memtui.model.memory import Memory
from memtui.model.ports import Commit
from memtui.model.snapshot import Snapshot
from memtui.queries.similarity.scores import most_alike
from memtui.text.content import with_lf

UNKNOWN = "unknown"
_SAME_ENTRY_SCORE = 70


class Event(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    REMOVED = "removed"
    UNCHANGED = "unchanged"


@frozen
class SeenMemory:
    """A memory as it was at the earlier time."""

    id: str
    path: str
    layer: str
    hash: str
    title: str
    text: str | None

    @classmethod
    def of(cls, memory: Memory) -> Self:
        return cls(
            id=memory.id,
            path=memory.path,
            layer=memory.layer.value,
            hash=memory.hash,
            title=memory.title,
            text=memory.text,
        )


@frozen
class Difference:
    event: Event
    was: SeenMemory | None
    memory: Memory | None
    """The memory now. If it was removed, this is the memory in its new place, where that is known."""

    @property
    def _named(self) -> SeenMemory | Memory:
        """The version that gives the difference its id and its path."""
        if self.memory and self.event is not Event.REMOVED:
            return self.memory
        assert self.was
        return self.was

    @property
    def id(self) -> str:
        return self._named.id

    @property
    def path(self) -> str:
        return self._named.path

    @property
    def title(self) -> str:
        return self.memory.title if self.memory else self._named.title

    @property
    def before(self) -> str | None:
        """The earlier text. None if the memory is new, or that text was not kept."""
        return self.was.text if self.was else None

    @property
    def after(self) -> str:
        return self.memory.text if self.memory and self.event is not Event.REMOVED else ""

    @property
    def kind(self) -> str:
        return self.memory.kind if self.memory else ""


def differences(
    snapshot: Snapshot, seen: Sequence[SeenMemory], members: Sequence[Memory]
) -> Iterator[Difference]:
    """Pair each memory with its earlier version in `seen`, and yield what happened to each.

    They are paired by id, or else by text. An entry with a new title is paired by similarity.
    """
    unpaired = dict(enumerate(seen))
    matches = _take_exact_matches(unpaired, members)
    for place, memory in enumerate(members):
        earlier = matches.get(place)
        if not earlier and memory.is_entry:
            earlier = _take_similar_entry(unpaired, memory)
        if not earlier:
            yield Difference(Event.ADDED, None, memory)
        elif earlier.hash == memory.hash and earlier.layer == memory.layer:
            yield Difference(Event.UNCHANGED, earlier, memory)
        else:
            yield Difference(Event.CHANGED, earlier, memory)
    if unpaired:
        in_store = _by_hash_and_id(snapshot)
        for earlier in unpaired.values():
            yield Difference(Event.REMOVED, earlier, in_store.get(earlier.hash) or in_store.get(earlier.id))


def _take_exact_matches(unpaired: dict[int, SeenMemory], members: Sequence[Memory]) -> dict[int, SeenMemory]:
    """Remove the versions that match a memory from `unpaired`, and return them by its place in `members`.

    A ref would not do, since a note shares it with any other text that stands for its whole file.
    """
    matches: dict[int, SeenMemory] = {}
    for key in (attrgetter("path", "id"), attrgetter("id"), attrgetter("hash")):
        positions = {key(earlier): position for position, earlier in unpaired.items()}
        for place, memory in enumerate(members):
            if place not in matches and key(memory) in positions:
                position = positions.pop(key(memory))
                matches[place] = unpaired.pop(position)
    return matches


def _take_similar_entry(unpaired: dict[int, SeenMemory], entry: Memory) -> SeenMemory | None:
    """Remove the most similar entry of the same file from `unpaired`, and return it."""
    positions = [position for position, earlier in unpaired.items() if earlier.path == entry.path]
    texts = [unpaired[position].text or "" for position in positions]
    match = most_alike(entry.text, texts, _SAME_ENTRY_SCORE)
    if not match:
        return None
    return unpaired.pop(positions[match[0]])


def _by_hash_and_id(snapshot: Snapshot) -> dict[str, Memory]:
    """Return every memory by its hash, its id, and the ids that it had before."""
    memories: dict[str, Memory] = {}
    for memory in snapshot.memories:
        names = [memory.hash, memory.id]
        record = snapshot.record_of(memory)
        if record:
            names += record.ids
        memories |= dict.fromkeys(names, memory)
    return memories


class Attribution:
    """Finds who made a change: from the audit log, a new memory's byline, or git, which is slow."""

    def __init__(self, snapshot: Snapshot, since: datetime | None) -> None:
        self._snapshot = snapshot
        self._since = since
        self._last_commits: dict[str, Sequence[Commit]] = {}

    def of(self, difference: Difference) -> tuple[str, str]:
        """Return who made the change, and how that is known."""
        if difference.event is Event.UNCHANGED:
            return "", ""
        entry = self.audit_entry_of(difference.memory)
        if entry:
            return entry.actor_name, entry.action
        author = difference.memory.author if difference.memory else ""
        if author and difference.event is Event.ADDED:
            return author, ""
        commit = self.commit_of(difference)
        if commit:
            return commit.author, f"commit {commit.sha}"
        if author:
            return UNKNOWN, f"its author is {author}"
        return UNKNOWN, ""

    def describe(self, difference: Difference) -> str:
        who, how = self.of(difference)
        return f"{who} ({how})" if how else who

    def commit_of(self, difference: Difference) -> Commit | None:
        """Return the file's last commit, if it is recent and has the change in it."""
        path = difference.path
        if path not in self._last_commits:
            self._last_commits[path] = self._snapshot.context.history.commits(path, 1)
        for commit in self._last_commits[path]:
            if self._is_recent(commit.time) and self._has_change(commit, difference):
                return commit
        return None

    def _has_change(self, commit: Commit, difference: Difference) -> bool:
        text = self._snapshot.context.history.text_at(commit, difference.path)
        content = with_lf(text.content) + "\n" if text else ""
        if difference.after:
            return with_lf(difference.after) in content
        return with_lf(difference.before or "") not in content

    def audit_entry_of(self, memory: Memory | None) -> AuditEntry | None:
        """Return the last recent entry that touched the memory's file, if it wrote the current text."""
        if not memory:
            return None
        record = self._snapshot.record_of(memory)
        if not record:
            return None
        for entry in reversed(record.entries):
            if self._is_recent(entry.time) and any(file.path == memory.path for file in entry.files):
                wrote_current_text = any(subject.text_sha256 == memory.hash for subject in entry.subjects)
                return entry if wrote_current_text else None
        return None

    def _is_recent(self, time: datetime) -> bool:
        return self._since is None or time >= self._since
