"""The audit log: its entries, their order, and which of them have not been undone."""

import heapq
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

from memtui.model.audit_entry import PRIVATE_NAME, AuditEntry
from memtui.model.audit_records import AuditRecord, Records, records_after
from memtui.model.audit_texts import LoggedTexts, TextSources
from memtui.model.finding import Finding
from memtui.model.memory import Memory
from memtui.text.diff import FileDiff

__all__ = ["PRIVATE_NAME", "AuditEntry", "AuditLog", "AuditRecord"]

_State = TypeVar("_State")
_Step = Callable[[_State, Sequence[AuditEntry]], _State]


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
        self._replayed: dict[Hashable, tuple[int, Any]] = {}

    def with_sources(self, sources: TextSources) -> "AuditLog":
        """Return the same log for a later look at the files."""
        log = copy(self)
        log._texts = LoggedTexts(self.by_id, sources)
        return log

    def with_pending(self, entry: AuditEntry) -> "AuditLog":
        """Return the log with one more entry, which is not written yet and has no diffs."""
        log = AuditLog()
        log.entries = (*self.entries, entry)
        log.by_id = {**self.by_id, entry.id: entry}
        log._texts = self._texts
        log.carry_on_from(self)
        return log

    def carry_on_from(self, earlier: "AuditLog") -> None:
        """Take over what `replay` found in an earlier log, if this one only adds changes to it."""
        count = len(earlier.entries)
        starts_alike = count <= len(self.entries) and all(map(operator.is_, self.entries, earlier.entries))
        if starts_alike and not any(entry.undoes for entry in self.entries[count:]):
            self._replayed = dict(earlier._replayed)

    def replay(self, name: Hashable, start: _State, step: _Step[_State]) -> _State:
        """Return `step(start, entries)`, going on from the last result that has this name.

        `step` must return a new state, and leave the one that it is given as it is.
        """
        state: _State
        count, state = self._replayed.get(name, (0, start))
        if count < len(self.entries):
            state = step(state, self.entries[count:])
            self._replayed[name] = (len(self.entries), state)
        return state

    def replay_in_effect(self, name: Hashable, start: _State, step: _Step[_State]) -> _State:
        """Like `replay`, with only the changes that are in effect."""
        return self.replay(name, start, lambda state, entries: step(state, self._those_in_effect(entries)))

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
        return self._origins.get(entry.id) or self.by_id[entry.id]

    def latest(self, entry: AuditEntry) -> AuditEntry:
        """Return the newest of a change and its undos and redos. Inverting that one toggles the change."""
        origin = self.origin(entry)
        return self._latest.get(origin.id, origin)

    def is_undone(self, entry: AuditEntry) -> bool:
        return not entry.undoes and self.latest(entry).is_undo

    def about(self, name: str) -> list[AuditEntry]:
        """List the entries about one memory, under every id that it has had."""
        names = {name}
        subjects = (subject for entry in self.entries for subject in entry.subjects)
        renames = [
            {each.id, each.old_id} for each in subjects if each.id and each.old_id not in ("", each.id)
        ]
        for ids in renames + renames[::-1]:  # forward to its later ids, then back to its earlier ones
            if ids & names:
                names |= ids
        return [entry for entry in self.entries if entry.concerns(names)]

    @cached_property
    def in_effect(self) -> tuple[AuditEntry, ...]:
        """The changes that are intact and have not been undone. Undos and redos are left out."""
        return tuple(self._those_in_effect(self.entries))

    def _those_in_effect(self, entries: Iterable[AuditEntry]) -> list[AuditEntry]:
        undone = {entry_id for entry_id, latest in self._latest.items() if latest.is_undo}
        return [entry for entry in entries if not (entry.undoes or entry.damage or entry.id in undone)]

    @cached_property
    def records(self) -> Records:
        return self.replay_in_effect("records", {}, records_after)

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
        return self._texts.chain(entry)

    def diffs(self, entry: AuditEntry, asks_git: bool = False) -> tuple[FileDiff, ...]:
        """Return the entry's diffs with moved text filled in. One whose text is not found stays `short`."""
        return self._texts.diffs(entry, asks_git)

    def text_of(self, text_sha256: str) -> str | None:
        """Return the text with this hash, if some entry stores all of it or says where it is."""
        named = []
        for entry, diff in self._whole_files(text_sha256):
            if not diff.short:
                return diff.whole_text
            named.append((entry, diff))
        for entry, diff in sorted(named, key=lambda pair: not pair[1].kept):
            text = self._texts.whole_text(entry, diff)
            if text is not None:
                return text
        return None

    def shares(self, text_sha256: str) -> bool:
        """Tell whether the shared log stores this text, so that every clone has it."""
        return any(not diff.private and not diff.short for _, diff in self._whole_files(text_sha256))

    def entries_with_text(self, text_sha256: str) -> Sequence[AuditEntry]:
        """List the entries that changed a file from or to this text, or kept it. The oldest comes first."""
        start: dict[str, list[AuditEntry]] = {}
        return self.replay("texts", start, _index_by_text).get(text_sha256, ())

    def _whole_files(self, text_sha256: str) -> Iterator[tuple[AuditEntry, FileDiff]]:
        """Yield the diffs that create, remove or keep all of this text, newest first."""
        for entry in reversed(self.entries_with_text(text_sha256)):
            for diff in entry.files + entry.kept:
                is_whole = diff.hunks is not None and diff.verb != "changed"
                if is_whole and text_sha256 in (diff.after_sha256, diff.before_sha256):
                    yield entry, diff

    @cached_property
    def agreed_always(self) -> frozenset[tuple[str, str]]:
        """The (path, id) of each memory that a person has agreed may always load."""
        agreed: set[tuple[str, str]] = set()
        for entry in self.in_effect:
            for subject in entry.subjects:
                if agreed:
                    agreed -= {(subject.old_path, subject.old_id), (subject.path, subject.id)}
                if subject.always:
                    agreed.add((subject.path, subject.id))
        return frozenset(agreed)

    @cached_property
    def _origins(self) -> dict[str, AuditEntry]:
        """The change that each undo or redo is about."""
        origins: dict[str, AuditEntry] = {}
        for entry in self.entries:
            if entry.undoes and entry.undoes in self.by_id:
                origins[entry.id] = origins.get(entry.undoes) or self.by_id[entry.undoes]
        return origins

    @cached_property
    def _latest(self) -> dict[str, AuditEntry]:
        """The last undo or redo of each change that has any."""
        return {origin.id: self.by_id[entry_id] for entry_id, origin in self._origins.items()}


def _index_by_text(
    earlier: dict[str, list[AuditEntry]], entries: Sequence[AuditEntry]
) -> dict[str, list[AuditEntry]]:
    added: dict[str, list[AuditEntry]] = {}
    for entry in entries:
        for sha256 in entry.text_hashes:
            added.setdefault(sha256, []).append(entry)
    if not earlier:
        return added
    return earlier | {sha256: earlier.get(sha256, []) + found for sha256, found in added.items()}


def _heads(entries: Sequence[AuditEntry]) -> tuple[str, ...]:
    cited = {parent for entry in entries for parent in entry.parents}
    return tuple(sorted({entry.hash for entry in entries} - cited))


def _after_parents(entries: list[AuditEntry]) -> Iterator[AuditEntry]:
    """Yield the entries by time, but each after its parents."""
    # A private entry names the shared ones before it, but no shared one names it. So it wins a tie.
    entries.sort(key=lambda entry: (entry.time, entry.is_shared, entry.id))
    to_come = {entry.hash for entry in entries}
    waiting: dict[str, list[int]] = {}
    for position, entry in enumerate(entries):
        if not waiting and to_come.isdisjoint(entry.parents):  # as for nearly every entry
            to_come.discard(entry.hash)
            yield entry
            continue
        ready = [position]
        while ready:
            first = heapq.heappop(ready)
            entry = entries[first]
            if not to_come.isdisjoint(entry.parents):
                waiting.setdefault(min(to_come.intersection(entry.parents)), []).append(first)
                continue
            yield entry
            to_come.discard(entry.hash)
            for child in waiting.pop(entry.hash, ()):
                heapq.heappush(ready, child)
    # Only edited entries can form a cycle; they are still listed.
    yield from (entries[position] for position in sorted(chain.from_iterable(waiting.values())))
