"""Propose a move or an edit. The gates of the layers are checked when a person approves it."""

import secrets
from collections.abc import Sequence
from dataclasses import field, replace

from memtui.actions.engine import gates, layer_gates
from memtui.actions.engine.audit_action import AuditAction, NeedsOwner
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused, UsageError
from memtui.frozen import frozen
from memtui.layouts.native.proposals import HeaderKeys, format_proposal, move_keys, read_proposal
from memtui.model.layer import Layer
from memtui.model.memory import Memory, highest_layer
from memtui.model.paths import PRIVATE_PROPOSALS, PROPOSALS
from memtui.model.proposal import Justification, Proposal
from memtui.queries.lifecycle.availability import why_not_in_use
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.lookup import find_memory
from memtui.text.content import Text, with_lf
from memtui.text.display import quoted
from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline


def new_proposal_id() -> str:
    """Return a random id, so that two branches never make the same file."""
    return f"p-{secrets.token_hex(4)}"


@frozen
class Propose(Intent):
    name: str
    to: Layer | None
    justification: Justification = field(default_factory=Justification)
    id: str = field(default_factory=new_proposal_id)
    text: str = ""
    """The new text, for an edit. If it has no header, the memory keeps its own."""

    audit = AuditAction("propose", needs_owner=NeedsOwner.NEVER)
    open_to_agents = True

    @property
    def items_to_read(self) -> tuple[str, ...]:
        return (self.name, *self.justification.supersedes)

    def stage(self, staging: Staging) -> Outcome:
        memory = find_memory(staging.base, self.name)
        olds = [find_memory(staging.base, name) for name in self.justification.supersedes]
        staging.expect_unchanged(memory.hash)
        if not self.text.strip():
            return self._stage_move(staging, memory, olds)
        if olds or self.to not in (None, memory.layer):
            raise UsageError("propose an edit or a move, but not both at once")
        return self._stage_edit(staging, memory)

    def _stage_move(self, staging: Staging, memory: Memory, olds: list[Memory]) -> Outcome:
        if not self.to and not olds:
            raise UsageError("give a layer to move it to, a new text, or a memory that it supersedes")
        to = self.to or highest_layer([memory, *olds])
        justification = replace(self.justification, supersedes=tuple(old.id for old in olds))
        if not olds or to is not memory.layer:
            staging.check(layer_gates.route_gate(memory, to, justification.workstream))
        for old in olds:
            staging.check(layer_gates.succession_gates(lineage_of(staging.base), old, memory, to))
        stage_proposal(staging, self.id, memory, to, justification)
        return Outcome(f"Propose {quoted(memory.title)} as {to}", created=self.id)

    def _stage_edit(self, staging: Staging, memory: Memory) -> Outcome:
        objection = why_not_in_use(memory)
        if objection:
            raise Refused(objection)
        text = _with_header_and_title(self.text, memory)
        if text == with_lf(memory.text):
            raise Refused("that is its text already")
        stage_proposal(staging, self.id, memory, memory.layer, self.justification, text)
        return Outcome(f"Propose an edit of {quoted(memory.title)}", created=self.id)


def _with_header_and_title(typed: str, memory: Memory) -> str:
    """Complete a typed text with the memory's header and title, where it has none of its own."""
    text = with_lf(typed).rstrip("\n") + "\n"
    if read_header(text).body_start:
        return text
    heading = Outline(memory.body).title_heading()
    if heading and not text.startswith("#"):
        text = f"{'#' * heading.level} {heading.title}\n\n{text}"
    header = memory.text.removesuffix(memory.body)
    return with_lf(header) + text


def stage_proposal(
    staging: Staging,
    proposal_id: str,
    memory: Memory,
    to: Layer,
    justification: Justification,
    new_text: str = "",
) -> None:
    """Write a proposal's file, and name the proposal in the audit entry."""
    superseded = [find_memory(staging.base, name) for name in justification.supersedes]
    request = move_keys(memory, to)
    proposal = write_proposal(staging, proposal_id, request, [memory, *superseded], justification, new_text)
    staging.entry.record(memory, proposal=proposal)


def write_proposal(
    staging: Staging,
    proposal_id: str,
    request: HeaderKeys,
    named: Sequence[Memory],
    justification: Justification,
    new_text: str,
) -> Proposal:
    """Write a proposal's file, and return it as it reads."""
    text = format_proposal(request, staging.actor, justification, staging.context.today, new_text)
    staging.check(gates.secret_gate(text, "the proposal, line "))
    staging.note_workstream(justification.workstream)
    # A proposal names its memories, and may hold their text, so it is as private as they are.
    is_private = bool(staging.context.private_files([memory.path for memory in named]))
    folder = PRIVATE_PROPOSALS if is_private else PROPOSALS
    path = f"{folder}/{proposal_id}.md"
    staging.workspace.write(path, text)
    return read_proposal(path, Text(text)).proposals[0]
