"""Change how a memory loads, and where its line stands in an index."""

from dataclasses import dataclass

from memtui.actions.engine import gates
from memtui.actions.engine.batch import find_memories, label, titles
from memtui.actions.engine.open_proposals import carry_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.archive import record_arrival
from memtui.errors import UsageError
from memtui.layouts.protocol import SEE, Archiver, Place
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.queries.lookup import find_memory, store_name
from memtui.text.content import Text, line_end, split_lines, with_line_end
from memtui.text.display import quoted


@dataclass(frozen=True)
class SetLoad(Intent):
    names: tuple[str, ...]
    load: Load
    reason: str = ""

    def stage(self, staging: Staging) -> Outcome:
        memories = find_memories(staging, self.names)
        for memory in memories:
            stage_load(staging, memory, self.load, label(memory, memories))
        how = "at every start" if self.load is Load.ALWAYS else "on demand"
        return Outcome("load", f"Load {titles(memories)} {how}", self.reason)


def stage_load(staging: Staging, memory: Memory, load: Load, about: str = "") -> None:
    archiver = staging.layout(memory.layout).archiver
    objection = gates.why_load_is_fixed(archiver, memory, load)
    staging.check(gates.change_gates(staging, memory, objection), about)
    if objection:
        return
    staging.needs_confirmation |= memory.layer is Layer.POLICY
    if load is Load.ALWAYS:
        staging.check(gates.secret_gate(memory.text, f"{memory.path}:"), about)
    if (text := archiver.with_load(memory, load)) is not None:
        amended = staging.memory_at(staging.rewrite(memory, text))
        staging.record(amended, memory, agree_always=load is Load.ALWAYS)
        carry_proposals(staging, memory, amended)
        return
    place = (
        _bring_back(staging, archiver, memory)
        if load is Load.ALWAYS
        else _set_aside(staging, archiver, memory)
    )
    carry_proposals(staging, memory, record_arrival(staging, memory, place))


def _set_aside(staging: Staging, archiver: Archiver, memory: Memory) -> Place:
    path = staging.workspace.free_path(archiver.on_demand_path(memory))
    source = staging.workspace.read(memory.path)
    staging.workspace.put(path, Text(memory.text, source.encoding if source else "utf-8"))
    staging.workspace.rewrite(memory, with_line_end(archiver.pointer(memory, path), line_end(memory.text)))
    return Place(path)


def _bring_back(staging: Staging, archiver: Archiver, memory: Memory) -> Place:
    workspace, home = staging.workspace, archiver.loaded_home(memory)
    workspace.remove(memory)
    for number, line in enumerate(split_lines(workspace.content(home)), 1):
        if line.rstrip().endswith(SEE + memory.path):
            workspace.replace_lines(home, number, 1, memory.text.removesuffix("\n") + "\n")
            return Place(home, number, memory.text)
    return archiver.reinstate(home, memory.text, workspace)


@dataclass(frozen=True)
class RaiseLine(Intent):
    name: str
    """A memory, or an index as PATH:LINE."""
    reason: str = ""

    def stage(self, staging: Staging) -> Outcome:
        path, _, number = store_name(staging.base, self.name).rpartition(":")
        index = next((m for m in staging.base.by_path.get(path, ()) if m.layer is Layer.INDEX), None)
        line = int(number) if index and number.isdecimal() else 0
        memory = index if index and line else find_memory(staging.base, self.name)
        if memory.layer is Layer.INDEX and not line:
            raise UsageError(f"name a memory, or a line of the index as {memory.path}:LINE")
        staging.reviewed.append(memory.hash)
        staging.check(gates.change_gates(staging, memory))
        staging.layout(memory.layout).raise_line(memory, line, staging.workspace)
        raised = staging.memory_at(Place(memory.path))
        staging.record(raised, memory)
        carry_proposals(staging, memory, raised)
        what = f"line {line} of {memory.path}" if line else f"the index line of {quoted(memory.title)}"
        return Outcome("raise", f"Move {what} up", self.reason)
