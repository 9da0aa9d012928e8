"""One change, as a row of the list, and the list itself."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import field, replace
from datetime import date
from enum import StrEnum
from functools import cached_property

from memtui.errors import NotFound
from memtui.frozen import frozen
from memtui.model.earlier import Earlier
from memtui.model.layer import Layer
from memtui.model.memory import Memory, highest_layer
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.returned import ReturnedText
from memtui.queries.reach.effect import Shift
from memtui.text.content import text_sha256

_KEY_LENGTH = 10


class Happening(StrEnum):
    RETURNED = "returned"
    """A person had retired the text, and it is back."""
    LOST = "lost"
    """A rule no longer loads."""
    REMOVED = "removed"
    CHANGED = "changed"
    MOVED = "moved"
    ADDED = "added"

    @property
    def is_loss(self) -> bool:
        return self in (Happening.LOST, Happening.REMOVED)


@frozen
class LostRule:
    shift: Shift
    readers: tuple[str, ...]
    """The profiles that no longer get it."""
    route: tuple[str, ...]
    """The files by which a reader got it, from one that loads down to its own."""


@frozen
class Authorship:
    who: str = ""
    how: str = ""
    """How `who` is known, such as a commit or an audit action."""
    day: date | None = None
    is_partly_moved: bool = False
    """The person's own fit has moved text out of it, which the row does not show."""


_NOT_ASKED = Authorship()


@frozen(kw_only=True)
class ChangeRow:
    happening: Happening
    title: str
    path: str
    was: Memory | None = None
    """The memory then. None if it is new, or its earlier text is not known."""
    memory: Memory | None = None
    """The memory now, if it is in use."""
    archived: Memory | None = None
    """The copy that an archive has of a removed memory."""
    lost: tuple[LostRule, ...] = ()
    """The rules that no longer load. A LOST row has at least one."""
    returned: ReturnedText | None = None
    is_instruction: bool = False
    """Its file is a note that also instructs agents, as a skill does."""
    by: Authorship = _NOT_ASKED

    @cached_property
    def key(self) -> str:
        """The row's name. It differs once the text changes again."""
        if self.returned:
            parts = [self.returned.id]
        elif self.happening is Happening.LOST:
            parts = [sentence.key for sentence in self.lost[0].shift.passage.sentences]
        else:
            parts = [f"{each.id} {each.hash}" for each in (self.was, self.memory) if each]
        return text_sha256("\n".join([self.happening, self.path, *parts]))[:_KEY_LENGTH]

    @property
    def id(self) -> str:
        """The id of its memory, or else its file."""
        named = self.memory or self.was
        return named.id if named else self.path

    @property
    def layer(self) -> Layer:
        """The higher of its old and new layers, so that demoting a policy is a change to policy."""
        if self.is_instruction:
            return Layer.POLICY
        if self.was and self.memory:
            return highest_layer([self.was, self.memory])
        named = self.memory or self.was
        return named.layer if named else Layer.POLICY

    @property
    def workstream(self) -> str:
        named = self.memory or self.was
        return named.workstream if named else ""

    @property
    def paths(self) -> set[str]:
        """The files that it is about, then and now."""
        paths = {self.path, *(each.path for each in (self.was, self.memory) if each)}
        return paths.union(*(rule.route for rule in self.lost))

    @property
    def before(self) -> str:
        return self.was.text if self.was else ""

    @property
    def after(self) -> str:
        return self.memory.text if self.memory else ""

    @property
    def lacks_earlier_text(self) -> bool:
        return self.happening is Happening.CHANGED and not self.was


@frozen(kw_only=True)
class Changes:
    earlier: Earlier
    before: Snapshot
    after: Snapshot
    rows: Sequence[ChangeRow]
    """Returned text comes first, then lost rules, then the rest from the highest layer down."""
    unreached: Mapping[str, Collection[str]] = field(default_factory=dict)
    """For each changed file, the notes that it alone led to, and that are out of reach now."""

    @property
    def has_authors(self) -> bool:
        return all(row.by is not _NOT_ASKED for row in self.rows)

    def continuing(self, other: "Changes") -> "Changes":
        """Take from another list the authors of the rows that it has too. If it has all, take their order."""
        positions = {row.key: position for position, row in enumerate(other.rows)}
        authors = {row.key: row.by for row in other.rows if row.by is not _NOT_ASKED}
        rows = [replace(row, by=authors[row.key]) if row.key in authors else row for row in self.rows]
        if all(row.key in positions for row in rows):
            rows.sort(key=lambda row: positions[row.key])
            return replace(self, rows=sorted(rows, key=lambda row: (not row.returned, not row.lost)))
        return replace(self, rows=in_order(rows))

    def named(self, names: Sequence[str]) -> list[ChangeRow]:
        """Return the rows with these keys, ids or paths. With no names, return all."""
        keys: set[str] = set()
        for name in names:
            matching = [row for row in self.rows if name in (row.key, row.id, row.path)]
            if not matching:
                raise NotFound(f"no change is called {name}; `memtui changes` lists them")
            keys.update(row.key for row in matching)
        return [row for row in self.rows if row.key in keys or not names]

    def rules_lost_by(self, row: ChangeRow) -> int:
        """Count the lost rules that are a part of a change, or follow from it."""
        count = len(row.lost)
        for other in self.rows:
            if not (other.lost or other.returned):
                break  # the rows with lost rules come first
            if other.happening is Happening.LOST and row.was:
                is_in_it = other.was is not None and other.was.ref == row.was.ref
                if is_in_it or (other.path != row.path and row.path in other.paths):
                    count += len(other.lost)
        return count

    @cached_property
    def lost_rule_count(self) -> int:
        return sum(len(row.lost) for row in self.rows)

    @cached_property
    def returned_count(self) -> int:
        return sum(row.happening is Happening.RETURNED for row in self.rows)


@frozen
class ChangeFilter:
    workstream: str = ""
    layer: str = ""
    author: str = ""
    period: str = ""
    """As it was typed. Empty for the time since the last look."""

    def matches(self, row: ChangeRow) -> bool:
        pairs = ((self.workstream, row.workstream), (self.layer, row.layer), (self.author, row.by.who))
        return all(not wanted or wanted.casefold() == actual.casefold() for wanted, actual in pairs)

    def describe(self) -> str:
        return ", ".join(filter(None, [self.workstream, self.layer, self.author]))


def in_order(rows: Sequence[ChangeRow]) -> list[ChangeRow]:
    """Put returned text first, then lost rules, then each layer. Workstreams go by their latest change."""
    latest: dict[str, int] = {}
    for row in rows:
        group = group_of(row)
        latest[group] = max(latest.get(group, 0), _day_number(row))

    def key(row: ChangeRow) -> tuple[object, ...]:
        if row.returned:
            return (0,)
        if row.lost:
            return (1, -row.lost[0].shift.before.rank)
        # Every agent reads an index at start, so it comes before the notes.
        rank = Layer.DECISION.rank - 0.5 if row.layer is Layer.INDEX else row.layer.rank
        group = group_of(row)
        return (2, -rank, -latest[group], group, -_day_number(row))

    return sorted(rows, key=key)


def group_of(row: ChangeRow) -> str:
    """Name the part of the list in which a row stands: its layer, or in that layer its workstream."""
    if row.returned:
        return Happening.RETURNED
    if row.lost:
        return Happening.LOST
    if row.layer is Layer.WORKSTREAM and row.workstream:
        return f"{row.layer} {row.workstream}"
    return row.layer


def _day_number(row: ChangeRow) -> int:
    return row.by.day.toordinal() if row.by.day else 0
