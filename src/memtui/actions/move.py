"""Move memories between layers: up or down, at a person's word."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from memtui.actions import cautions, gates
from memtui.actions.plan import Intent, Outcome, named
from memtui.actions.staging import Staging
from memtui.insight.lookup import find_memory
from memtui.layouts.protocol import Draft
from memtui.markdown.frontmatter import set_keys
from memtui.markdown.outline import Outline
from memtui.model.change import Check
from memtui.model.memory import Grounds, Layer, Load, Memory, Proposal, ProposalKind
from memtui.model.text import line_end


@dataclass(frozen=True)
class Ruling:
    """What a reviewer adds to a move."""

    grounds: Grounds = field(default_factory=Grounds)
    reason: str = ""
    override: bool = False
    load: Load | None = None

    def grounds_over(self, proposed: Grounds) -> Grounds:
        """The reviewer's reason serves as the why, unless it is the reason for an override."""
        grounds = self.grounds.over(proposed)
        return grounds if self.override else replace(grounds, why=grounds.why or self.reason.strip())


@dataclass(frozen=True)
class Move(Intent):
    names: tuple[str, ...]
    to: Layer
    ruling: Ruling = field(default_factory=Ruling)
    expect: tuple[str, ...] = ()
    """The hash of each memory as it was reviewed."""

    def stage(self, staging: Staging) -> Outcome:
        found = [find_memory(staging.base, name) for name in self.names]
        pins = dict(zip((memory.ref for memory in found), self.expect, strict=False))
        memories = list({memory.ref: memory for memory in found}.values())
        staging.needs_confirmation = self.to is Layer.POLICY or len(memories) > 1
        for memory in memories:
            staging.reviewed.append(memory.hash)
            about = memory.title if len(memories) > 1 else ""
            staging.check(gates.pin_gate(memory.hash, pins.get(memory.ref, "")), about)
            stage_move(staging, _as_staged(staging, memory), self.to, self.ruling, about=about)
        is_demotion = all(memory.layer.rank > self.to.rank for memory in memories)
        action = "demote" if is_demotion else "promote"
        what = named([memory.title for memory in memories], "memory", "memories")
        return Outcome(action, f"{action.capitalize()} {what} to {self.to}", self.ruling.reason)


def _as_staged(staging: Staging, memory: Memory) -> Memory:
    """An entry's line and id can change when one of its neighbours leaves."""
    if not memory.is_entry:
        return memory
    return next(
        (m for m in staging.snapshot().readings[memory.path].memories if m.text == memory.text), memory
    )


def settle_grounds(staging: Staging, memory: Memory, to: Layer, grounds: Grounds) -> Grounds:
    if to is not Layer.WORKSTREAM or grounds.workstream:
        return grounds
    return replace(
        grounds, workstream=memory.workstream or staging.layout(memory.layout).own_workstream(memory)
    )


def review_move(
    staging: Staging, memory: Memory, to: Layer, grounds: Grounds, is_submission: bool = False
) -> Iterator[Check]:
    """The part of the checklist that is quick enough to work out for a whole queue."""
    if no_route := gates.route_gate(memory, to, grounds.workstream, is_submission):
        yield no_route
        return
    yield from gates.move_gates(staging.setting, staging.actor, memory, to, grounds)
    if to.rank > memory.layer.rank:
        yield from cautions.about_text(staging.base, memory)


def stage_move(
    staging: Staging,
    memory: Memory,
    to: Layer,
    ruling: Ruling,
    proposal: Proposal | None = None,
    about: str = "",
) -> None:
    """The move is staged even if a gate blocks it, so that the reviewer sees the diff."""
    is_submission = proposal is not None and proposal.kind is ProposalKind.SUBMISSION
    grounds = settle_grounds(
        staging, memory, to, ruling.grounds_over(proposal.grounds if proposal else Grounds())
    )
    checks = list(review_move(staging, memory, to, grounds, is_submission))
    staging.check(gates.overridden(checks, ruling.reason) if ruling.override else checks, about)
    is_nowhere = to is Layer.WORKSTREAM and not grounds.workstream
    if is_nowhere or gates.route_gate(memory, to, grounds.workstream, is_submission):
        return
    if to.rank > memory.layer.rank:
        staging.check(cautions.about_likeness(staging.base, memory), about)
    # What is turned down as a decision is filed to be looked up, not to be read at every start.
    load = ruling.load or (Load.ON_DEMAND if is_submission and to is Layer.WORKSTREAM else None)
    author = memory.author or (proposal and proposal.author) or staging.actor.name
    draft = Draft(
        memory.title, _body_less_title(memory), to, author, _unsaid(memory, to, grounds), load, memory
    )
    home = staging.home_for(draft)
    staging.offers |= home.options(draft)
    if memory.own_provenance and (memory.anchored or home.name != memory.layout):
        sources = (*draft.grounds.sources, f"file:{memory.path}")
        draft = replace(draft, grounds=replace(draft.grounds, sources=sources))
    place = home.place(draft, staging.workspace)
    moved = staging.memory_at(home, place)
    if not memory.anchored and memory.path not in staging.workspace.moves:
        staging.layout(memory.layout).remove(memory, staging.workspace)
    staging.moves.append((memory, moved))
    staging.record(moved, None if memory.anchored else memory, proposal, ruling.load is Load.ALWAYS)
    carry_proposals(staging, memory, moved, granted=to)


def _body_less_title(memory: Memory) -> str:
    outline = Outline(memory.body)
    heading = outline.title_heading()
    return "\n".join(outline.lines[heading.index + 1 if heading else 0 :]).strip("\n")


def _unsaid(memory: Memory, to: Layer, grounds: Grounds) -> Grounds:
    """The grounds that the memory does not yet carry, and that its new layer has a use for."""
    needs_why = to.rank >= Layer.DECISION.rank and not gates.stated_reason(memory)
    return Grounds(
        grounds.workstream,
        tuple(source for source in grounds.sources if source not in memory.sources),
        grounds.why if needs_why else "",
        grounds.enforced_by if grounds.enforced_by != memory.enforced_by else "",
    )


def carry_proposals(staging: Staging, old: Memory, new: Memory, granted: Layer | None = None) -> None:
    """Close the requests that a person's change has granted, and point the others at the new text."""
    for proposal in staging.base.proposals:
        subject, content = proposal.subject, staging.workspace.content(proposal.path)
        if proposal.kind is not ProposalKind.MOVE or not subject or not content:
            continue
        if subject.id != old.id or subject.path != old.path:
            continue
        if (
            granted
            and proposal.to
            and (proposal.to is granted or old.layer.rank < proposal.to.rank < granted.rank)
        ):
            staging.workspace.put(proposal.path, None)
        elif not old.anchored or not granted:
            keys = {"subject": new.id, "subject_sha256": new.hash}
            staging.workspace.write(proposal.path, set_keys(content, keys, line_end(content)))
