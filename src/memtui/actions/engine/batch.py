"""What every ruling on one or many memories starts with."""

from collections.abc import Sequence

from memtui.actions.engine import gates
from memtui.actions.engine.plan import named
from memtui.actions.engine.staging import Staging
from memtui.model.memory import Memory
from memtui.queries.lookup import find_memory


def find_memories(staging: Staging, names: Sequence[str], expect: Sequence[str] = ()) -> list[Memory]:
    """Each once. `expect` has the hash of each as it was reviewed."""
    found = [find_memory(staging.base, name) for name in names]
    for memory, pin in zip(found, expect, strict=False):
        staging.check(gates.pin_gate(memory.hash, pin), label(memory, found))
    memories = list({memory.ref: memory for memory in found}.values())
    staging.reviewed += [memory.hash for memory in memories]
    staging.needs_confirmation |= len(memories) > 1
    return memories


def label(memory: Memory, batch: Sequence[Memory]) -> str:
    """For a line of the checklist."""
    return memory.title if len(batch) > 1 else ""


def titles(memories: Sequence[Memory]) -> str:
    return named([memory.title for memory in memories], "memory", "memories")
