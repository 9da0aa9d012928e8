"""Record that a memory was applied, and whether it worked."""

import secrets
from dataclasses import field
from datetime import UTC

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction, NeedsOwner
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.frozen import frozen
from memtui.layouts.native.uses import format_use
from memtui.model.memory import Memory, Use
from memtui.model.paths import PRIVATE_USES, USES
from memtui.queries.lookup import find_memory
from memtui.text.display import one_line, quoted


@frozen
class RecordUse(Intent):
    name: str
    failed: bool = False
    workstream: str = ""
    project: str = ""
    note: str = ""
    nonce: str = field(default_factory=lambda: secrets.token_hex(4))

    audit = AuditAction("used", needs_owner=NeedsOwner.NEVER)
    open_to_agents = True

    @property
    def items_to_read(self) -> tuple[str, ...]:
        return (self.name,)

    def stage(self, staging: Staging) -> Outcome:
        memory = find_memory(staging.base, self.name)
        use_id = self.write(staging, memory)
        if memory.status.is_retired:
            message = f"it is {memory.status}; `memtui history {memory.id}` shows what became of it"
            staging.warn("status", message)
        staging.entry.record(memory, memory)
        result = "failed" if self.failed else "worked"
        return Outcome(f"Record that {quoted(memory.title)} {result}", created=use_id)

    def write(self, staging: Staging, memory: Memory) -> str:
        """Write the record's file, and return its id."""
        now = staging.context.now
        use = Use(
            id=f"{now.astimezone(UTC):%Y%m%dT%H%M%SZ}-{self.nonce}",
            memory=memory.id,
            agent=staging.actor.name,
            day=now.date(),
            workstream=one_line(self.workstream),
            project=one_line(self.project),
            failed=self.failed,
            note=self.note.strip(),
        )
        text = format_use(use, now)
        staging.check(gates.secret_gate(text, "the record, line "))
        folder = PRIVATE_USES if staging.context.is_private(memory.path) else USES
        staging.workspace.write(f"{folder}/{use.id}.md", text)
        return use.id
