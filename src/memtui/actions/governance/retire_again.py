"""Settle retired text that has come back: retire it again, or keep it."""

from dataclasses import dataclass

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import title_or_count
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.queries.governance.returned import find_returned


@dataclass(frozen=True)
class RetireAgain(Intent):
    names: tuple[str, ...]
    """Each is a `ReturnedText.id`."""
    reason: str = ""

    audit = AuditAction("retire-again")

    def stage(self, staging: Staging) -> Outcome:
        items = find_returned(staging.base, self.names)
        memories = [item.memory for item in items if item.memory]
        for memory in memories:
            staging.check(gates.change_gates(staging, memory))
            staging.entry.record(memory)
        staging.remove(memories)
        return Outcome(f"Retire {title_or_count([item.title for item in items], 'text')} again", self.reason)


@dataclass(frozen=True)
class KeepReturned(Intent):
    names: tuple[str, ...]
    """Each is a `ReturnedText.id`."""
    reason: str = ""

    audit = AuditAction("keep")

    def stage(self, staging: Staging) -> Outcome:
        items = find_returned(staging.base, self.names)
        for memory in [item.memory for item in items if item.memory]:
            staging.check(gates.change_gates(staging, memory))
            staging.entry.record(memory)
        return Outcome(f"Keep {title_or_count([item.title for item in items], 'text')}", self.reason)
