"""Record that a memory was applied, and whether it held."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC

from memtui.actions.engine import gates
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.layouts.native.uses import format_use
from memtui.model.change import Check, Verdict
from memtui.model.memory import Memory, Use
from memtui.model.paths import PRIVATE_USES, USES
from memtui.queries.lookup import find_memory
from memtui.text.display import one_line, quoted


@dataclass(frozen=True)
class RecordUse(Intent):
    name: str
    failed: bool = False
    workstream: str = ""
    project: str = ""
    note: str = ""
    nonce: str = field(default_factory=lambda: secrets.token_hex(4))

    open_to_agents = True

    @property
    def mentions(self) -> tuple[str, ...]:
        return (self.name,)

    def stage(self, staging: Staging) -> Outcome:
        memory = find_memory(staging.base, self.name)
        name = self.write(staging, memory)
        if memory.status.is_retired:
            message = f"it is {memory.status}; `memtui history {memory.id}` shows what became of it"
            staging.check([Check("status", Verdict.WARNING, message)])
        staging.record(memory, memory)
        summary = f"Record that {quoted(memory.title)} {'failed' if self.failed else 'held'}"
        return Outcome("used", summary, created=name)

    def write(self, staging: Staging, memory: Memory) -> str:
        """Returns its id."""
        now = staging.context.now
        name = f"{now.astimezone(UTC):%Y%m%dT%H%M%SZ}-{self.nonce}"
        place = (one_line(self.workstream), one_line(self.project))
        use = Use(name, memory.id, staging.actor.name, now.date(), *place, self.failed, self.note.strip())
        text = format_use(use, now)
        staging.check(gates.secret_gate(text, "the record, line "))
        folder = PRIVATE_USES if staging.context.is_private(memory.path) else USES
        staging.workspace.write(f"{folder}/{name}.md", text)
        return name
