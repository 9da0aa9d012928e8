"""Change how a memory loads, and where its line is in an index."""

from memtui.actions.budget.aside import Aside, stage_asides, stage_bring_back
from memtui.actions.budget.fold import record_rewritten
from memtui.actions.budget.unfold import stage_unfold
from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import describe_memories, find_memories, label
from memtui.actions.engine.open_proposals import update_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.archive import record_move
from memtui.errors import UsageError
from memtui.frozen import frozen
from memtui.layouts.archiver import Archiver
from memtui.model.hubs import is_hub_note
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.queries.lifecycle.availability import why_not_in_use
from memtui.queries.lookup import find_memory, store_name
from memtui.text.display import quoted


@frozen
class SetLoad(Intent):
    names: tuple[str, ...]
    load: Load
    reason: str = ""

    audit = AuditAction("load")

    def stage(self, staging: Staging) -> Outcome:
        memories = find_memories(staging, self.names)
        for memory in memories:
            stage_load(staging, memory, self.load, label(memory, memories))
        how = "at every start" if self.load is Load.ALWAYS else "on demand"
        return Outcome(f"Load {describe_memories(memories)} {how}", self.reason)


def stage_load(staging: Staging, memory: Memory, load: Load, about: str = "") -> None:
    archiver = staging.layout(memory.layout).archiver
    objection = _why_load_is_fixed(archiver, memory, load)
    staging.check(gates.change_gates(staging, memory, objection), about)
    if objection:
        return
    if memory.layer is Layer.POLICY:
        staging.require_confirmation()
    if load is Load.ALWAYS:
        staging.check(gates.secret_gate(memory.text, f"{memory.path}:"), about)
    text = staging.archiver(memory).with_load(memory, load)
    if text is not None:
        amended = staging.memory_at(staging.rewrite(memory, text))
        staging.entry.record(amended, memory, agree_always=load is Load.ALWAYS)
        update_proposals(staging, memory, amended)
    elif load is not Load.ALWAYS:
        stage_asides(staging, [Aside(memories=[memory])])
    elif is_hub_note(memory) and _comes_from_an_index(staging, memory):
        stage_unfold(staging, memory)
    else:
        moved = record_move(staging, memory, stage_bring_back(staging, memory))
        update_proposals(staging, memory, moved)


def _comes_from_an_index(staging: Staging, note: Memory) -> bool:
    home = staging.layout(note.layout).archiver.start_up_file_of(note)
    return any(memory.layer is Layer.INDEX for memory in staging.base.by_path.get(home, ()))


def _why_load_is_fixed(archiver: Archiver, memory: Memory, load: Load) -> str:
    """Say why the memory cannot be given that load, or return ""."""
    if why_not_in_use(memory):
        return why_not_in_use(memory)
    if memory.status is not Status.ACTIVE:
        return f"it is {memory.status}"
    if memory.load is load and load is Load.ALWAYS:
        return "it loads at every start already"
    if memory.load is load and not memory.loads_at_start:
        return "it loads on demand already"
    if load is Load.ALWAYS:
        other_file = archiver.start_up_file_of(memory)
    else:
        other_file = archiver.on_demand_path(memory, memory.title)
    can_move = other_file and not memory.is_fixed_in_place
    if can_move or (not memory.is_block and archiver.with_load(memory, load) is not None):
        return ""
    advice = "promote it" if load is Load.ALWAYS else "demote, shorten or archive it"
    return f"the place of its file decides how its tool loads it; {advice} instead"


@frozen
class RaiseLine(Intent):
    name: str
    """A memory, or an index as PATH:LINE."""
    reason: str = ""

    audit = AuditAction("raise")

    def stage(self, staging: Staging) -> Outcome:
        memory, line = self._find_line(staging)
        staging.expect_unchanged(memory.hash)
        staging.check(gates.change_gates(staging, memory))
        staging.layout(memory.layout).raise_line(memory, line, staging.workspace)
        record_rewritten(staging, memory)
        what = f"line {line} of {memory.path}" if line else f"the index line of {quoted(memory.title)}"
        return Outcome(f"Move {what} up", self.reason)

    def _find_line(self, staging: Staging) -> tuple[Memory, int]:
        """Return an index and a line of it, or else a memory and 0."""
        path, _, number = store_name(staging.base, self.name).rpartition(":")
        line = int(number) if number.isdecimal() else 0
        for index in staging.base.by_path.get(path, ()):
            if line and index.layer is Layer.INDEX:
                return index, line
        memory = find_memory(staging.base, self.name)
        if memory.layer is Layer.INDEX:
            raise UsageError(f"name a memory, or a line of the index as {memory.path}:LINE")
        return memory, 0
