"""How near a profile is to each of its ceilings."""

from collections import Counter
from dataclasses import dataclass
from heapq import nlargest

from memtui.model.caps import Unit
from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot

_FACT_KINDS = ("", "note", "fact", "lesson")


@dataclass(frozen=True)
class Usage:
    name: str
    """Its key in the config."""
    label: str
    amount: int
    limit: int
    is_near: bool
    about: str = ""
    """The file or the workstream that comes nearest."""

    @property
    def is_over(self) -> bool:
        return self.amount > self.limit

    @property
    def state(self) -> str:
        return "over" if self.is_over else "near" if self.is_near else "ok"


def is_topic(memory: Memory) -> bool:
    """A file of its own in a workstream, about one thing."""
    is_own_file = memory.layer is Layer.WORKSTREAM and not memory.is_entry and not memory.is_fixed_in_place
    return is_own_file and memory.status is Status.ACTIVE and memory.kind in _FACT_KINDS


def word_count(memory: Memory) -> int:
    return len(memory.body.split())


def index_limit(profile: Profile) -> int:
    """A loader's own cap counts too, if it is the lower."""
    limits = [cap.amount for cap in profile.caps if cap.unit is Unit.LINES] + [profile.ceilings.index_lines]
    return min(filter(None, limits), default=0)


def usages(snapshot: Snapshot, profile: Profile) -> list[Usage]:
    """Those ceilings that are on, and that the profile has anything to count against."""
    ceilings, near = profile.ceilings, snapshot.context.config.budgets.warn_percent
    topics = [memory for memory in snapshot.memories if profile.sees(memory) and is_topic(memory)]
    [(workstream, count)] = Counter(memory.workstream for memory in topics).most_common(1) or [("", 0)]
    longest = max(nlargest(20, topics, key=lambda memory: len(memory.body)), key=word_count, default=None)
    rules = [file for file in profile.files if file.layer is Layer.POLICY]
    rows = [
        ("tokens", "always-loaded tokens", profile.tokens, profile.limit, ""),
        ("rule_bytes", "bytes of rules", sum(file.bytes for file in rules), ceilings.rule_bytes, ""),
        ("index_lines", "index lines", profile.index_lines, index_limit(profile), ""),
        ("topic_files", "topic files", count, ceilings.topic_files, workstream),
        (
            "fact_words",
            "words in a fact",
            longest and word_count(longest),
            ceilings.fact_words,
            longest and longest.path,
        ),
    ]
    return [
        Usage(name, label, amount, limit, 100 * amount >= near * limit, about or "")
        for name, label, amount, limit, about in rows
        if amount and limit
    ]
