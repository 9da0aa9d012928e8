"""Ask for a move. The gates are met when a person rules on it."""

import secrets
from dataclasses import dataclass, field

from memtui.actions import gates
from memtui.actions.plan import Intent, Outcome, quoted
from memtui.actions.staging import Staging
from memtui.insight.lookup import find_memory
from memtui.layouts.native.proposals import read_proposal, spell_proposal
from memtui.model.config import PROPOSALS
from memtui.model.memory import Grounds, Layer
from memtui.model.text import Text


@dataclass(frozen=True)
class Propose(Intent):
    name: str
    to: Layer
    grounds: Grounds = field(default_factory=Grounds)
    id: str = field(default_factory=lambda: f"p-{secrets.token_hex(4)}")
    """Random, so that two branches never make the same file."""

    open_to_agents = True

    def stage(self, staging: Staging) -> Outcome:
        memory = find_memory(staging.base, self.name)
        staging.reviewed.append(memory.hash)
        staging.check(filter(None, [gates.route_gate(memory, self.to, self.grounds.workstream)]))
        author = staging.actor.name
        text = spell_proposal(memory, self.to, author, self.grounds, staging.setting.today)
        staging.check(gates.secret_gate(text, "the proposal, line "))
        path = f"{PROPOSALS}/{self.id}.md"
        staging.workspace.write(path, text)
        staging.record(memory, proposal=read_proposal(path, Text(text)).proposals[0])
        return Outcome("propose", f"Propose {quoted(memory.title)} as {self.to}", created=self.id)
