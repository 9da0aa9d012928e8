"""Promote or demote memories directly, with no proposal."""

from dataclasses import field

from memtui.actions.engine import layer_gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import describe_memories, find_memories, label
from memtui.actions.engine.moving import MoveOptions
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.succession import stage_move_and_supersede
from memtui.errors import UsageError
from memtui.frozen import frozen
from memtui.model.audit_names import PROMOTE
from memtui.model.layer import Direction, Layer
from memtui.snapshot.blocks import retitled
from memtui.text.display import one_line


@frozen
class Move(Intent):
    names: tuple[str, ...]
    to: Layer
    options: MoveOptions = field(default_factory=MoveOptions)
    expect: tuple[str, ...] = ()
    """The hash of each memory as it was reviewed."""
    direction: Direction | None = None
    """The direction that the person asked for, if they gave one."""
    title: str = ""
    """For one block, the title that it gets as a memory."""

    audit = AuditAction(PROMOTE, other_names=("demote",))

    def stage(self, staging: Staging) -> Outcome:
        memories = find_memories(staging, self.names, self.expect)
        olds = find_memories(staging, self.options.justification.supersedes)
        if one_line(self.title) and len(memories) == 1 and memories[0].is_block:
            memories = [retitled(memories[0], one_line(self.title))]
        if olds and len(memories) > 1:
            raise UsageError("only one memory at a time can move and supersede; see `memtui split`")
        for memory in memories:
            about = label(memory, memories)
            staging.check(layer_gates.direction_gate(memory, self.to, self.direction), about)
        if self.to is Layer.POLICY:
            staging.require_confirmation()
        for memory in memories:
            about = label(memory, memories)
            stage_move_and_supersede(staging, memory, self.to, self.options, olds, about=about)
        what = describe_memories(memories)
        if all(memory.layer.rank > self.to.rank for memory in memories):
            return Outcome(f"Demote {what} to {self.to}", self.options.reason, audit_name="demote")
        return Outcome(f"Promote {what} to {self.to}", self.options.reason)
