"""Which memory replaced which. A link whose target is not certain is kept as it is written, never guessed."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from weakref import WeakKeyDictionary

from memtui.model.audit import AuditEntry
from memtui.model.memory import Link, Memory
from memtui.model.snapshot import Snapshot
from memtui.text.dates import find_date
from memtui.text.display import folded

_STAMP = re.compile(r"\d{4}-\d\d-\d\d(?:T[\d:-]+Z?)?")
# How many words a title's opening must have to stand for it, with its date and without.
_DATED_OPENING, _UNDATED_OPENING = 2, 4


@dataclass(frozen=True)
class Succession:
    """One end is None if its link leads nowhere."""

    old: Memory | None
    new: Memory | None
    link: Link
    candidates: int = 1
    entry: AuditEntry | None = None

    @property
    def gap(self) -> str:
        """What stands in place of the missing end."""
        if not self.link.name:
            return "no successor is named"
        return (
            f'"{self.link.name}" ({f"could be any of {self.candidates}" if self.candidates else "not found"})'
        )


def _words(title: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", folded(title).removeprefix("decision:")))


class Lineage:
    def __init__(self, snapshot: Snapshot) -> None:
        self._memories = snapshot.memories
        self._after: dict[str, list[Succession]] = {}
        self._before: dict[str, list[Succession]] = {}
        replaced = [record for record in snapshot.context.audit.records.values() if record.successors]
        placed = {snapshot.record_of(memory): memory for memory in self._memories} if replaced else {}
        for record in replaced:
            old, *successors = map(placed.get, (record, *record.successors))
            for new in filter(None, successors if old and old.status.is_retired else ()):
                self._add(Succession(old, new, Link(new.id), entry=record.replaced_in))
        for memory in self._memories:
            for link in memory.superseded_by:
                self._follow(memory, link, forward=True)
            for link in memory.supersedes:
                self._follow(memory, link, forward=False)

    def _add(self, step: Succession) -> None:
        if step.old:
            self._after.setdefault(step.old.ref, []).append(step)
        if step.new:
            self._before.setdefault(step.new.ref, []).append(step)

    def _follow(self, memory: Memory, link: Link, forward: bool) -> None:
        found = self.named(link.name, memory, in_use=forward)
        known = self.successors(memory, True) if forward else self.predecessors(memory, True)
        steps = self.after(memory) if forward else self.before(memory)
        is_renamed = not found and sum(step.entry is not None for step in steps) >= len(
            memory.superseded_by if forward else memory.supersedes
        )
        if is_renamed or {other.ref for other in found} & {other.ref for other in known}:
            return
        other = found[0] if len(found) == 1 else None
        old, new = (memory, other) if forward else (other, memory)
        self._add(Succession(old, new, link, len(found)))

    @cached_property
    def _by_name(self) -> dict[str, list[Memory]]:
        named: dict[str, list[Memory]] = {}
        for memory in self._memories:
            for name in {memory.id, memory.ref, *memory.aliases}:
                named.setdefault(name, []).append(memory)
        return named

    @cached_property
    def _by_first_word(self) -> dict[str, list[tuple[tuple[str, ...], Memory]]]:
        titled: dict[str, list[tuple[tuple[str, ...], Memory]]] = {}
        for memory in self._memories:
            if words := _words(memory.title):
                titled.setdefault(words[0], []).append((words, memory))
        return titled

    def named(self, name: str, source: Memory, in_use: bool) -> list[Memory]:
        """All that `name` could mean, when `source` says it. `in_use` settles an id that was used twice."""
        if found := [memory for memory in self._by_name.get(name, ()) if memory.ref != source.ref]:
            return [memory for memory in found if memory.is_archived != in_use] or found
        stamp = _STAMP.match(name)
        day, words = (
            find_date(stamp[0]) if stamp else None,
            _words(name[stamp.end() if stamp else 0 :].lstrip(": ")),
        )
        titled = [
            (title, memory)
            for title, memory in (self._by_first_word.get(words[0], ()) if words else ())
            if memory.ref != source.ref and day in (None, memory.created)
        ]
        found = [memory for title, memory in titled if title == words]
        if not found:
            shortest = _DATED_OPENING if day else _UNDATED_OPENING
            pairs = ((min(len(title), len(words)), title, memory) for title, memory in titled)
            found = [
                m for length, title, m in pairs if length >= shortest and title[:length] == words[:length]
            ]
        found = [memory for memory in found if memory.layer is source.layer] or found
        # A union merge leaves the same entry twice; that is no ambiguity.
        return list(
            {memory.hash: memory for memory in sorted(found, key=lambda m: not m.is_archived)}.values()
        )

    def after(self, memory: Memory) -> Sequence[Succession]:
        return self._after.get(memory.ref, ())

    def before(self, memory: Memory) -> Sequence[Succession]:
        return self._before.get(memory.ref, ())

    def successors(self, memory: Memory, in_part: bool = False) -> list[Memory]:
        return [step.new for step in self.after(memory) if step.new and (in_part or not step.link.in_part)]

    def predecessors(self, memory: Memory, in_part: bool = False) -> list[Memory]:
        return [step.old for step in self.before(memory) if step.old and (in_part or not step.link.in_part)]

    def descendants(self, memory: Memory) -> list[Memory]:
        return list(_reach(memory, self.successors))[1:]

    def latest(self, memory: Memory) -> list[Memory]:
        """What stands in its place today."""
        return [later for later in self.descendants(memory) if not self.successors(later)]

    def chain(self, memory: Memory) -> list[Memory]:
        """All that is linked to it, each after what it replaced."""
        linked = _reach(memory, lambda m: self.predecessors(m, True) + self.successors(m, True))

        def order(member: Memory) -> tuple[int, date]:
            return len(list(_reach(member, lambda m: self.predecessors(m, True)))), member.created or date.min

        return sorted(linked, key=order)


def _reach(start: Memory, neighbours: Callable[[Memory], list[Memory]]) -> Iterator[Memory]:
    """Files edited by hand can link in a circle."""
    waiting, seen = [start], {start.ref}
    for memory in waiting:
        yield memory
        for other in neighbours(memory):
            if other.ref not in seen:
                seen.add(other.ref)
                waiting.append(other)


_KNOWN: WeakKeyDictionary[Snapshot, Lineage] = WeakKeyDictionary()


def lineage_of(snapshot: Snapshot) -> Lineage:
    if snapshot not in _KNOWN:
        _KNOWN[snapshot] = Lineage(snapshot)
    return _KNOWN[snapshot]
