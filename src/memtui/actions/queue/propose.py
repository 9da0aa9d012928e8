"""Ask for a move. The gates are met when a person rules on it."""

import secrets
from dataclasses import dataclass, field, replace

from memtui.actions.engine import gates
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.supersede import highest_layer
from memtui.errors import Refused, UsageError
from memtui.layouts.native.proposals import format_proposal, read_proposal
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.paths import PRIVATE_PROPOSALS, PROPOSALS
from memtui.model.proposal import Justification
from memtui.queries.lifecycle.availability import why_not_in_use
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.lookup import find_memory
from memtui.text.content import Text, with_lf
from memtui.text.display import quoted
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline


def new_proposal_id() -> str:
    """Random, so that two branches never make the same file."""
    return f"p-{secrets.token_hex(4)}"


def stage_proposal(
    staging: Staging, name: str, memory: Memory, to: Layer, justification: Justification, new_text: str = ""
) -> None:
    text = format_proposal(memory, to, staging.actor.name, justification, staging.context.today, new_text)
    staging.check(gates.secret_gate(text, "the proposal, line "))
    staging.name_workstream(justification.workstream)
    # A proposal names its memories, and may hold their text, so it is as private as they are.
    superseded = [find_memory(staging.base, name).path for name in justification.supersedes]
    is_private = bool(staging.context.private_files([memory.path, *superseded]))
    path = f"{PRIVATE_PROPOSALS if is_private else PROPOSALS}/{name}.md"
    staging.workspace.write(path, text)
    staging.record(memory, proposal=read_proposal(path, Text(text)).proposals[0])


@dataclass(frozen=True)
class Propose(Intent):
    name: str
    to: Layer | None
    justification: Justification = field(default_factory=Justification)
    id: str = field(default_factory=new_proposal_id)
    text: str = ""
    """For an edit. With no header of its own, it keeps the memory's."""

    open_to_agents = True

    @property
    def mentions(self) -> tuple[str, ...]:
        return (self.name, *self.justification.supersedes)

    def stage(self, staging: Staging) -> Outcome:
        memory, *olds = (find_memory(staging.base, name) for name in self.mentions)
        if self.text.strip():
            return self._stage_edit(staging, memory, bool(olds) or self.to not in (None, memory.layer))
        if not self.to and not olds:
            raise UsageError("give a layer to move it to, a new text, or a memory that it supersedes")
        to = self.to or highest_layer([memory, *olds])
        justification = replace(self.justification, supersedes=tuple(old.id for old in olds))
        staging.reviewed.append(memory.hash)
        if not olds or to is not memory.layer:
            staging.check(filter(None, [gates.route_gate(memory, to, justification.workstream)]))
        for old in olds:
            staging.check(gates.succession_gates(lineage_of(staging.base), old, memory, to))
        stage_proposal(staging, self.id, memory, to, justification)
        return Outcome("propose", f"Propose {quoted(memory.title)} as {to}", created=self.id)

    def _stage_edit(self, staging: Staging, memory: Memory, also_moves: bool) -> Outcome:
        if also_moves:
            raise UsageError("propose an edit or a move, but not both at once")
        if objection := why_not_in_use(memory):
            raise Refused(objection)
        text = with_lf(self.text).rstrip("\n") + "\n"
        header, heading = with_lf(memory.text.removesuffix(memory.body)), Outline(memory.body).title_heading()
        if not read_header(text).body_start:
            text = (
                header
                + (
                    ""
                    if not heading or text.startswith("#")
                    else f"{'#' * heading.level} {heading.title}\n\n"
                )
                + text
            )
        if text == with_lf(memory.text):
            raise Refused("that is its text already")
        staging.reviewed.append(memory.hash)
        stage_proposal(staging, self.id, memory, memory.layer, self.justification, text)
        return Outcome("propose", f"Propose an edit of {quoted(memory.title)}", created=self.id)
