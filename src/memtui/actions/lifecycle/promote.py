"""Move memories between layers, up or down, at a person's word."""

from dataclasses import dataclass, field

from memtui.actions.engine import gates
from memtui.actions.engine.batch import find_memories, label, titles
from memtui.actions.engine.moving import MoveOptions
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.supersede import stage_rise
from memtui.errors import UsageError
from memtui.model.layer import Direction, Layer


@dataclass(frozen=True)
class Move(Intent):
    names: tuple[str, ...]
    to: Layer
    options: MoveOptions = field(default_factory=MoveOptions)
    expect: tuple[str, ...] = ()
    """The hash of each memory as it was reviewed."""
    direction: Direction | None = None
    """The way that the person asked for, if they said."""

    def stage(self, staging: Staging) -> Outcome:
        memories = find_memories(staging, self.names, self.expect)
        olds = find_memories(staging, self.options.justification.supersedes)
        if olds and len(memories) > 1:
            raise UsageError("only one memory at a time can move and supersede; see `memtui split`")
        for memory in memories:
            staging.check(gates.direction_gate(memory, self.to, self.direction), label(memory, memories))
        staging.needs_confirmation |= self.to is Layer.POLICY
        for memory in memories:
            stage_rise(staging, memory, self.to, self.options, olds, about=label(memory, memories))
        action = "demote" if all(memory.layer.rank > self.to.rank for memory in memories) else "promote"
        return Outcome(action, f"{action.capitalize()} {titles(memories)} to {self.to}", self.options.reason)
