"""Measure how near a profile is to each of its size limits, which the config calls ceilings."""

from collections import Counter
from heapq import nlargest

from memtui.frozen import frozen
from memtui.model.caps import Unit
from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot

_FACT_KINDS = ("", "note", "fact", "lesson")


@frozen
class Usage:
    """How much of one ceiling a profile uses."""

    name: str
    """Its key in the config."""
    label: str
    amount: int
    limit: int
    is_near: bool
    about: str = ""
    """The file or the workstream that is nearest to the ceiling."""

    @property
    def is_over(self) -> bool:
        return self.amount > self.limit

    @property
    def state(self) -> str:
        if self.is_over:
            return "over"
        return "near" if self.is_near else "ok"


def is_topic(memory: Memory) -> bool:
    """Tell whether a memory is a workstream file in use that is about one thing."""
    is_own_file = memory.layer is Layer.WORKSTREAM and not memory.is_entry and not memory.is_fixed_in_place
    return is_own_file and memory.status is Status.ACTIVE and memory.kind in _FACT_KINDS


def word_count(memory: Memory) -> int:
    return len(memory.body.split())


def index_limit(profile: Profile) -> int:
    """Return the lower of the config's limit on index lines and the tool's own, or 0 if there is none."""
    limits = [cap.amount for cap in profile.caps if cap.unit is Unit.LINES] + [profile.ceilings.index_lines]
    return min((limit for limit in limits if limit), default=0)


def usages(snapshot: Snapshot, profile: Profile) -> list[Usage]:
    """Return the usage of each ceiling that is switched on and that the profile has anything to count for."""
    ceilings = profile.ceilings
    warn_percent = snapshot.context.config.budgets.warn_percent
    result = []

    def add(name: str, label: str, amount: int | None, limit: int | None, about: str = "") -> None:
        if amount and limit:
            is_near = 100 * amount >= warn_percent * limit
            result.append(Usage(name, label, amount=amount, limit=limit, is_near=is_near, about=about))

    own_files = [file for file in profile.files if not file.is_vendors]
    rule_bytes = sum(file.bytes for file in own_files if file.layer is Layer.POLICY)
    add("tokens", "always-loaded tokens", profile.tokens, profile.limit)
    add("rule_bytes", "bytes of rules", rule_bytes, ceilings.rule_bytes)
    add("index_lines", "index lines", profile.index_lines, index_limit(profile))
    topics = [memory for memory in snapshot.memories if profile.sees(memory) and is_topic(memory)]
    if topics:
        [(workstream, count)] = Counter(memory.workstream for memory in topics).most_common(1)
        add("topic_files", "topic files", count, ceilings.topic_files, about=workstream)
        # Counting words is slow, so count only in the largest texts.
        longest = max(nlargest(20, topics, key=lambda memory: len(memory.body)), key=word_count)
        add("fact_words", "words in a fact", word_count(longest), ceilings.fact_words, about=longest.path)
    return result
