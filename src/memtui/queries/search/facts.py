"""What a table of memories shows, sorts by and filters by. The app and `memtui list` share it."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from functools import cached_property

from memtui.frozen import frozen
from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.model.sessions import Sessions
from memtui.model.snapshot import Snapshot
from memtui.queries.evidence.dates import Dates, Stamp
from memtui.queries.search.sorting import Sort, sorted_by
from memtui.text.work_status import stated_status

NUMERIC_COLUMNS = ("tokens", "changed", "opened")
"""These sort from the largest or the latest, unless the person reverses the order."""
COLUMNS = ("title", "type", "author", "status", *NUMERIC_COLUMNS)
"""Each is the name of a method of `Facts`."""


@frozen
class Facts:
    """A method for each column. It returns None or "" for what is not known."""

    snapshot: Snapshot
    dates: Mapping[str, Dates]
    """By each memory's `ref`. It may lack any."""
    sessions: Sessions

    def title(self, memory: Memory) -> str:
        return memory.title

    def tokens(self, memory: Memory) -> int:
        return memory.tokens

    def type(self, memory: Memory) -> str:
        """Return the type that its own tool gives it, or else its kind."""
        return memory.other_keys.get("type") or memory.kind

    def last_change(self, memory: Memory) -> Stamp | None:
        dates = self.dates.get(memory.ref)
        return dates.changed if dates else None

    def changed(self, memory: Memory) -> date | None:
        change = self.last_change(memory)
        return change.day if change else None

    def age_in_days(self, memory: Memory) -> int | None:
        day = self.changed(memory)
        return (self.snapshot.context.today - day).days if day else None

    def opened(self, memory: Memory) -> tuple[int, int] | None:
        """Return its rank by use, if any session could have opened it."""
        return self.sessions.rank(memory) if self.sessions.fraction(memory) else None

    def author(self, memory: Memory) -> str:
        """Return the author that it names, or else who committed it first."""
        return memory.author or self.committer(memory)

    def committer(self, memory: Memory) -> str:
        dates = self.dates.get(memory.ref)
        if not dates or not dates.written:
            return ""
        return next(iter(dates.written.authors), "")

    def status(self, memory: Memory) -> str:
        """Return the most urgent thing to say of it. A memory that is simply in use has nothing."""
        dates = self.dates.get(memory.ref) or Dates()
        return marked_status(memory, self.snapshot.context.today, dates) or self.work(memory)

    def work(self, memory: Memory) -> str:
        """Return "open" or "done" for a note whose title or description labels its work so."""
        if memory.layer not in (Layer.WORKSTREAM, Layer.SCRATCH) or memory.kind not in ("", "note"):
            return ""
        return stated_status(f"{memory.title}. {memory.description}")

    def is_unreachable(self, memory: Memory) -> bool:
        return memory.ref in self._unreachable

    @cached_property
    def _unreachable(self) -> frozenset[str]:
        from memtui.queries.reach.readers import unreachable_refs  # slow to import, and seldom needed

        return unreachable_refs(self.snapshot)

    def value_of(self, column: str) -> Callable[[Memory], object]:
        method: Callable[[Memory], object] = getattr(self, column)
        return method

    def in_order(self, memories: Iterable[Memory], sort: Sort) -> list[Memory]:
        return sorted_by(memories, self.value_of(sort.column), sort.descending)


def marked_status(memory: Memory, today: date, dates: Dates) -> str:
    """Return the most urgent thing that its header and its dates say of a memory, or ""."""
    if memory.doubted:
        return "doubted"
    if memory.status is not Status.ACTIVE:
        return memory.status.value
    if memory.expires == today:
        return "last day"
    if memory.is_due(today):
        return "review due"
    if memory.pinned:
        return "pinned"
    if dates.doubt and not memory.verified:
        return "date?"
    return ""
