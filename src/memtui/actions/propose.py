"""Ask for a move. The gates are met when a person rules on it."""

import secrets
from dataclasses import dataclass, field, replace

from memtui.actions import gates
from memtui.actions.plan import Intent, Outcome, quoted
from memtui.actions.staging import Staging
from memtui.actions.supersede import highest_layer
from memtui.insight.lineage import lineage_of
from memtui.insight.lookup import find_memory
from memtui.layouts.native.proposals import read_proposal, spell_proposal
from memtui.model.config import PROPOSALS
from memtui.model.errors import UsageError
from memtui.model.memory import Grounds, Layer, Memory
from memtui.model.text import Text


def new_proposal_id() -> str:
    """Random, so that two branches never make the same file."""
    return f"p-{secrets.token_hex(4)}"


def stage_proposal(staging: Staging, name: str, memory: Memory, to: Layer, grounds: Grounds) -> None:
    text = spell_proposal(memory, to, staging.actor.name, grounds, staging.setting.today)
    staging.check(gates.secret_gate(text, "the proposal, line "))
    path = f"{PROPOSALS}/{name}.md"
    staging.workspace.write(path, text)
    staging.record(memory, proposal=read_proposal(path, Text(text)).proposals[0])


@dataclass(frozen=True)
class Propose(Intent):
    name: str
    to: Layer | None
    grounds: Grounds = field(default_factory=Grounds)
    id: str = field(default_factory=new_proposal_id)

    open_to_agents = True

    @property
    def mentions(self) -> tuple[str, ...]:
        return (self.name, *self.grounds.supersedes)

    def stage(self, staging: Staging) -> Outcome:
        memory, *olds = (find_memory(staging.base, name) for name in self.mentions)
        if not self.to and not olds:
            raise UsageError("say where it should go with --to, or what it replaces with --supersedes")
        to = self.to or highest_layer([memory, *olds])
        grounds = replace(self.grounds, supersedes=tuple(old.id for old in olds))
        staging.reviewed.append(memory.hash)
        if not olds or to is not memory.layer:
            staging.check(filter(None, [gates.route_gate(memory, to, grounds.workstream)]))
        for old in olds:
            staging.check(gates.succession_gates(lineage_of(staging.base), old, memory, to))
        stage_proposal(staging, self.id, memory, to, grounds)
        return Outcome("propose", f"Propose {quoted(memory.title)} as {to}", created=self.id)
