"""How memories differ from what they were at some earlier time, and who made them so."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Self

from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.ports import Commit
from memtui.model.snapshot import Snapshot
from memtui.queries.similarity.scores import most_alike
from memtui.text.content import with_lf

UNKNOWN = "unknown"
_SAME_ENTRY = 70


class Event(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    REMOVED = "removed"
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class SeenMemory:
    """A memory as it was."""

    id: str
    path: str
    layer: str
    hash: str
    title: str
    text: str | None

    @classmethod
    def of(cls, memory: Memory) -> Self:
        return cls(memory.id, memory.path, memory.layer.value, memory.hash, memory.title, memory.text)


@dataclass(frozen=True)
class Difference:
    event: Event
    was: SeenMemory | None
    memory: Memory | None
    """As it is now. For one that was removed, where it went, if that is known."""

    @property
    def _named(self) -> SeenMemory | Memory:
        named = self.was if self.event is Event.REMOVED else self.memory or self.was
        assert named
        return named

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
    def layer(self) -> Layer:
        """The higher of where it was and where it is, so that a demoted policy counts as one."""
        layers = (layer for layer in Layer if layer in (self.was and self.was.layer, self._named.layer))
        return next(layers, Layer.SCRATCH)

    @property
    def before(self) -> str | None:
        """None if it is new, or its earlier text is not at hand."""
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
    """A memory is known again by its id, else by its text, else (a retitled entry) by likeness."""
    left = dict(enumerate(seen))
    matched: dict[str, SeenMemory] = {}
    for keys in (("path", "id"), ("id",), ("hash",)):
        positions = {tuple(getattr(was, key) for key in keys): position for position, was in left.items()}
        for memory in (memory for memory in members if memory.ref not in matched):
            position = positions.pop(tuple(getattr(memory, key) for key in keys), None)
            if position is not None:
                matched[memory.ref] = left.pop(position)
    for memory in members:
        if memory.is_entry and memory.ref not in matched:
            near = [position for position, was in left.items() if was.path == memory.path]
            if alike := most_alike(
                memory.text, [left[position].text or "" for position in near], _SAME_ENTRY
            ):
                matched[memory.ref] = left.pop(near[alike[0]])
        was = matched.get(memory.ref)
        is_same = was and (was.hash, was.layer) == (memory.hash, memory.layer)
        yield Difference(
            Event.ADDED if not was else Event.UNCHANGED if is_same else Event.CHANGED, was, memory
        )
    whereabouts = _by_any_name(snapshot) if left else {}
    for was in left.values():
        yield Difference(Event.REMOVED, was, whereabouts.get(was.hash) or whereabouts.get(was.id))


def _by_any_name(snapshot: Snapshot) -> dict[str, Memory]:
    named: dict[str, Memory] = {}
    for memory in snapshot.memories:
        record = snapshot.record_of(memory)
        named |= dict.fromkeys([memory.hash, memory.id, *(record.ids if record else ())], memory)
    return named


class Attribution:
    """The audit log knows best, then a new memory's own byline, then git. It asks git, so it is slow."""

    def __init__(self, snapshot: Snapshot, since: datetime | None) -> None:
        self._snapshot, self._since = snapshot, since
        self._last_commits: dict[str, Sequence[Commit]] = {}

    def of(self, difference: Difference) -> tuple[str, str]:
        """Who, and how that is known."""
        memory = difference.memory
        if difference.event is Event.UNCHANGED:
            return "", ""
        record = self._snapshot.record_of(memory) if memory else None
        for entry in reversed(record.entries if record else ()):
            if (
                memory
                and self._is_recent(entry.time)
                and any(file.path == memory.path for file in entry.files)
            ):
                if any(subject.text_sha256 == memory.hash for subject in entry.subjects):
                    return entry.actor_name, entry.action
                break
        if memory and memory.author and difference.event is Event.ADDED:
            return memory.author, ""
        if commit := self.commit_of(difference):
            return commit.author, f"commit {commit.sha}"
        return UNKNOWN, f"its author is {memory.author}" if memory and memory.author else ""

    def describe(self, difference: Difference) -> str:
        who, how = self.of(difference)
        return who + (how and f" ({how})")

    def _is_recent(self, time: datetime) -> bool:
        return self._since is None or time >= self._since

    def commit_of(self, difference: Difference) -> Commit | None:
        """The file's last commit, if it is recent and has the change in it."""
        history, path = self._snapshot.context.history, difference.path
        if path not in self._last_commits:
            self._last_commits[path] = history.commits(path, 1)
        for commit in self._last_commits[path]:
            text = history.text_at(commit, path) if self._is_recent(commit.time) else None
            content = with_lf(text.content) + "\n" if text else ""
            has_it = (
                with_lf(difference.after) in content
                if difference.after
                else with_lf(difference.before or "") not in content
            )
            if has_it and self._is_recent(commit.time):
                return commit
        return None
