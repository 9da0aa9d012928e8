"""Work out which memory replaced which. A link with an unclear target is kept as written."""

import posixpath
import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property
from weakref import WeakKeyDictionary

from memtui.frozen import frozen
from memtui.model.audit import AuditEntry
from memtui.model.memory import Link, Memory
from memtui.model.snapshot import Snapshot
from memtui.text.dates import find_date
from memtui.text.display import folded
from memtui.text.regex import Regex

_STAMP = Regex(r"\d{4}-\d\d-\d\d(?:T[\d:-]+Z?)?")
# A link may give only the first words of a title. It needs fewer if it also gives the date.
_MIN_WORDS_WITH_DATE = 2
_MIN_WORDS_WITHOUT_DATE = 4


@frozen
class Succession:
    """One memory replacing another. One of the two is None if the link leads nowhere."""

    old: Memory | None
    new: Memory | None
    link: Link
    candidates: int = 1
    """How many memories the link could mean."""
    entry: AuditEntry | None = None
    is_guess: bool = False
    """The link and the title only start with the same words. It is shown, but no fix acts on it."""

    @property
    def gap(self) -> str:
        """The words to show in place of the missing memory."""
        if not self.link.name:
            return "no successor is named"
        if self.candidates:
            return f'"{self.link.name}" (could be any of {self.candidates})'
        return f'"{self.link.name}" (not found)'


def _title_words(title: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", folded(title).removeprefix("decision:")))


def _split_name(name: str) -> tuple[date | None, tuple[str, ...]]:
    """Return the date that a link's name starts with, if any, and the words of the title after it."""
    stamp = _STAMP.match(name)
    if not stamp:
        return None, _title_words(name.lstrip(": "))
    return find_date(stamp[0]), _title_words(name[stamp.end() :].lstrip(": "))


def _titles_of(memory: Memory) -> list[str]:
    return [memory.title, memory.own_title] if memory.title != memory.own_title else [memory.title]


def _is_full_name(name: str, memory: Memory) -> bool:
    if name in (memory.id, memory.ref, *memory.aliases):
        return True
    _, words = _split_name(name)
    return words in map(_title_words, _titles_of(memory))


def _meant_by_number(name: str, matches: Sequence[Memory], source: Memory) -> list[Memory]:
    """Keep the records that `source` can mean. Each folder has its own ADR-0001, and the nearest counts."""
    series = source.numbered_in
    in_series = [each for each in matches if name not in each.aliases or each.numbered_in == series]
    folder = posixpath.dirname(source.path)
    beside = [each for each in in_series if posixpath.dirname(each.path) == folder]
    return beside or in_series


class Lineage:
    """Every succession in a store, from the audit log and from the links in the memories."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._memories = (*snapshot.memories, *snapshot.marked_blocks)
        self._after: dict[str, list[Succession]] = {}
        self._before: dict[str, list[Succession]] = {}
        self._add_from_audit_log(snapshot)
        for memory in self._memories:
            for link in memory.superseded_by:
                self._add_link(memory, link, to_successor=True)
            for link in memory.supersedes:
                self._add_link(memory, link, to_successor=False)

    def _add(self, step: Succession) -> None:
        if step.old:
            self._after.setdefault(step.old.ref, []).append(step)
        if step.new:
            self._before.setdefault(step.new.ref, []).append(step)

    def _add_from_audit_log(self, snapshot: Snapshot) -> None:
        replaced = [record for record in snapshot.context.audit.records.values() if record.successors]
        if not replaced:
            return
        by_record = {snapshot.record_of(memory): memory for memory in self._memories}
        for record in replaced:
            old = by_record.get(record)
            if not old or not old.status.is_retired:
                continue
            for successor in record.successors:
                new = by_record.get(successor)
                if new:
                    self._add(Succession(old, new, Link(new.id), entry=record.replaced_in))

    def _add_link(self, memory: Memory, link: Link, to_successor: bool) -> None:
        targets = self.named(link.name, memory, in_use=to_successor)
        if to_successor:
            links, steps = memory.superseded_by, self.after(memory)
            already_linked = self.successors(memory, in_part=True)
        else:
            links, steps = memory.supersedes, self.before(memory)
            already_linked = self.predecessors(memory, in_part=True)
        if {target.ref for target in targets} & {other.ref for other in already_linked}:
            return
        audited_steps = [step for step in steps if step.entry]
        if not targets and len(audited_steps) >= len(links):
            return  # the target was renamed, and the audit log has already given it
        target = targets[0] if len(targets) == 1 else None
        is_guess = target is not None and not _is_full_name(link.name, target)
        if to_successor:
            self._add(Succession(memory, target, link, len(targets), is_guess=is_guess))
        else:
            self._add(Succession(target, memory, link, len(targets), is_guess=is_guess))

    @cached_property
    def _by_name(self) -> dict[str, list[Memory]]:
        by_name: dict[str, list[Memory]] = {}
        for memory in self._memories:
            for name in {memory.id, memory.ref, *memory.aliases}:
                by_name.setdefault(name, []).append(memory)
        return by_name

    @cached_property
    def _by_first_word(self) -> dict[str, list[tuple[tuple[str, ...], Memory]]]:
        by_first_word: dict[str, list[tuple[tuple[str, ...], Memory]]] = {}
        for memory in self._memories:
            for words in filter(None, dict.fromkeys(map(_title_words, _titles_of(memory)))):
                by_first_word.setdefault(words[0], []).append((words, memory))
        return by_first_word

    def named(self, name: str, source: Memory, in_use: bool) -> list[Memory]:
        """Return the memories that a link in `source` could mean.

        If an id was used twice, `in_use` chooses between the memory in use and the archived one.
        """
        matches = [memory for memory in self._by_name.get(name, ()) if memory.ref != source.ref]
        if source.numbered_in:
            matches = _meant_by_number(name, matches, source)
        if matches:
            return [memory for memory in matches if memory.is_archived != in_use] or matches
        matches = self._with_title(name, source)
        matches = [memory for memory in matches if memory.layer is source.layer] or matches
        # A union merge can leave the same entry twice. Count it once, and prefer the copy in use.
        matches.sort(key=lambda memory: not memory.is_archived)
        return list({memory.hash: memory for memory in matches}.values())

    def _with_title(self, name: str, source: Memory) -> list[Memory]:
        """Return the memories with this title, or else the same first words. It may start with a date."""
        day, words = _split_name(name)
        if not words:
            return self._with_stamp(name, source) if day else []
        min_words = _MIN_WORDS_WITH_DATE if day else _MIN_WORDS_WITHOUT_DATE
        same_title = []
        same_start = []
        for title, memory in self._by_first_word.get(words[0], ()):
            if memory.ref == source.ref or (day and day != memory.created):
                continue
            length = min(len(title), len(words))
            if title == words:
                same_title.append(memory)
            elif length >= min_words and title[:length] == words[:length]:
                same_start.append(memory)
        return list({memory.ref: memory for memory in same_title or same_start}.values())

    def _with_stamp(self, stamp: str, source: Memory) -> list[Memory]:
        """Return the entries of the same file whose heading has this date, or this date and time."""
        entries = [memory for memory in self._memories if memory.path == source.path and memory.is_entry]
        others = [entry for entry in entries if entry.ref != source.ref]
        return [entry for entry in others if entry.text.lstrip("# ").startswith(stamp)]

    def after(self, memory: Memory) -> Sequence[Succession]:
        """Return the steps in which the memory is replaced."""
        return self._after.get(memory.ref, ())

    def before(self, memory: Memory) -> Sequence[Succession]:
        """Return the steps in which the memory replaces another."""
        return self._before.get(memory.ref, ())

    def successors(self, memory: Memory, in_part: bool = False) -> list[Memory]:
        """Return the memories that replace it. With `in_part`, also those that replace only a part."""
        return [step.new for step in self.after(memory) if step.new and (in_part or not step.link.in_part)]

    def predecessors(self, memory: Memory, in_part: bool = False) -> list[Memory]:
        """Return the memories that it replaces. With `in_part`, also those that it replaces in part."""
        return [step.old for step in self.before(memory) if step.old and (in_part or not step.link.in_part)]

    def descendants(self, memory: Memory) -> list[Memory]:
        return _reachable(memory, self.successors)[1:]

    def latest(self, memory: Memory) -> list[Memory]:
        """Return the memories that are in its place today."""
        return [later for later in self.descendants(memory) if not self.successors(later)]

    def chain(self, memory: Memory) -> list[Memory]:
        """Return every memory that is linked to it, each one after those that it replaced."""

        def older(member: Memory) -> list[Memory]:
            return self.predecessors(member, in_part=True)

        def linked(member: Memory) -> list[Memory]:
            return older(member) + self.successors(member, in_part=True)

        def order(member: Memory) -> tuple[int, date]:
            return len(_reachable(member, older)), member.created or date.min

        return sorted(_reachable(memory, linked), key=order)


def _reachable(start: Memory, neighbours: Callable[[Memory], list[Memory]]) -> list[Memory]:
    """Return `start` and all that it leads to, each once. Links that were edited by hand can form a loop."""
    memories = [start]
    seen = {start.ref}
    for memory in memories:  # the list grows while it is read
        for other in neighbours(memory):
            if other.ref not in seen:
                seen.add(other.ref)
                memories.append(other)
    return memories


_LINEAGES: WeakKeyDictionary[Snapshot, Lineage] = WeakKeyDictionary()


def lineage_of(snapshot: Snapshot) -> Lineage:
    if snapshot not in _LINEAGES:
        _LINEAGES[snapshot] = Lineage(snapshot)
    return _LINEAGES[snapshot]
