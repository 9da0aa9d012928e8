"""Filter memories, and put them in the order in which they are listed."""

from collections.abc import Iterable

from memtui.frozen import frozen
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.queries.search.facts import Facts
from memtui.text.display import counted


@frozen
class Filter:
    """Which memories to list. An empty field matches every memory."""

    layer: Layer | None = None
    workstream: str = ""
    author: str = ""
    status: Status | None = None
    load: Load | None = None
    type: str = ""
    committer: str = ""
    work: str = ""
    older_than: int | None = None
    """In days since its last change. A memory with no date is neither older nor newer."""
    newer_than: int | None = None
    min_tokens: int | None = None
    max_tokens: int | None = None
    unreachable: bool = False

    def __str__(self) -> str:
        words = [self.layer, self.workstream, self.author, self.status, self.load]
        words += [self.type, self.committer, self.work]
        if self.older_than is not None:
            words.append(f"older than {counted(self.older_than, 'day')}")
        if self.newer_than is not None:
            words.append(f"newer than {counted(self.newer_than, 'day')}")
        if self.min_tokens is not None:
            words.append(f"{self.min_tokens:,} tokens or more")
        if self.max_tokens is not None:
            words.append(f"{self.max_tokens:,} tokens or fewer")
        if self.unreachable:
            words.append("unreachable")
        return " · ".join(filter(None, words))

    def select(self, facts: Facts, memories: Iterable[Memory]) -> list[Memory]:
        if self == Filter():
            return list(memories)
        return [memory for memory in memories if self._matches(facts, memory)]

    def _matches(self, facts: Facts, memory: Memory) -> bool:
        return (
            self.layer in (None, memory.layer)
            and self.status in (None, memory.status)
            and self.load in (None, memory.load)
            and (not self.workstream or self.workstream.casefold() == memory.workstream.casefold())
            and (not self.author or self.author.casefold() == memory.author.casefold())
            and (not self.type or self.type.casefold() == facts.type(memory).casefold())
            and (not self.committer or self.committer.casefold() == facts.committer(memory).casefold())
            and (not self.work or self.work == facts.work(memory))
            and (self.min_tokens is None or memory.tokens >= self.min_tokens)
            and (self.max_tokens is None or memory.tokens <= self.max_tokens)
            and (not self.unreachable or facts.is_unreachable(memory))
            and (not self.needs_dates or self._matches_age(facts.age_in_days(memory)))
        )

    def _matches_age(self, days: int | None) -> bool:
        if self.older_than is not None and (days is None or days <= self.older_than):
            return False
        return self.newer_than is None or (days is not None and days <= self.newer_than)

    @property
    def needs_dates(self) -> bool:
        return self.older_than is not None or self.newer_than is not None or bool(self.committer)

    @property
    def wants_retired(self) -> bool:
        return self.load is Load.ARCHIVE or (self.status is not None and self.status.is_retired)


def in_reading_order(memories: Iterable[Memory]) -> list[Memory]:
    """Sort by layer, highest first, then by workstream. Archived memories come last in their layer."""

    def key(memory: Memory) -> tuple[int, bool, str, bool]:
        group = memory.workstream if memory.layer is not Layer.DECISION else ""
        return (-memory.layer.rank, memory.is_archived, group, memory.load is not Load.ALWAYS)

    return sorted(memories, key=key)
