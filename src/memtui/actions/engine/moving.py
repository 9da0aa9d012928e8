"""Stage the arrival of a memory in a layer, through that layer's gates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from memtui.actions.engine import gates, warnings
from memtui.actions.engine.open_proposals import carry_proposals
from memtui.actions.engine.staging import Staging
from memtui.layouts.protocol import Draft, Layout, Place
from memtui.model.change import Check, Mark
from memtui.model.layer import Layer, Load
from memtui.model.lifecycle import lasting_dates
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.proposal import Justification, Placement, Proposal, ProposalKind
from memtui.text.display import one_line, shorten
from memtui.text.outline import Outline


@dataclass(frozen=True)
class MoveOptions:
    """What a reviewer adds to a move."""

    justification: Justification = field(default_factory=Justification)
    reason: str = ""
    override: bool = False
    load: Load | None = None
    placement: Placement = field(default_factory=Placement)

    def justification_over(self, proposed: Justification) -> Justification:
        """The reviewer's reason serves as the why, unless it is the reason for an override."""
        justification = self.justification.over(proposed)
        return (
            justification
            if self.override
            else replace(justification, why=justification.why or self.reason.strip())
        )


class Arrival(NamedTuple):
    place: Place
    marks: dict[Mark, str]


def with_workstream(
    staging: Staging, memory: Memory, to: Layer, justification: Justification
) -> Justification:
    if to is not Layer.WORKSTREAM or justification.workstream:
        return justification
    return replace(
        justification,
        workstream=(
            memory.workstream
            if memory.layer is not Layer.POLICY or staging.layout(memory.layout).is_primary
            else ""
        )
        or staging.layout(memory.layout).own_workstream(memory),
    )


def review_move(
    staging: Staging, memory: Memory, to: Layer, justification: Justification, is_submission: bool = False
) -> Iterator[Check]:
    """The part of the checklist that is quick enough to work out for a whole queue."""
    if no_route := gates.route_gate(memory, to, justification.workstream, is_submission):
        yield no_route
        return
    yield from gates.move_gates(staging.context, staging.actor, memory, to, justification)
    if to.rank > memory.layer.rank:
        yield from warnings.about_text(staging.base, memory)


def stage_move(
    staging: Staging,
    memory: Memory,
    to: Layer,
    ruling: MoveOptions,
    proposal: Proposal | None = None,
    about: str = "",
    replacing: Sequence[Memory] = (),
) -> Memory | None:
    """The move is staged even if a gate blocks it, so that the reviewer sees the diff."""
    is_submission = proposal is not None and proposal.kind is ProposalKind.SUBMISSION
    justification = with_workstream(
        staging,
        memory,
        to,
        ruling.justification_over(proposal.justification if proposal else Justification()),
    )
    checks = list(review_move(staging, memory, to, justification, is_submission))
    staging.check(gates.overridden(checks, ruling.reason) if ruling.override else checks, about)
    is_nowhere = to is Layer.WORKSTREAM and not justification.workstream
    if is_nowhere or gates.route_gate(memory, to, justification.workstream, is_submission):
        return None
    if to.rank > memory.layer.rank:
        staging.check(warnings.about_likeness(staging.base, memory, replacing), about)
    # What is turned down as a decision is filed to be looked up, not to be read at every start.
    load = ruling.load or (Load.ON_DEMAND if is_submission and to is Layer.WORKSTREAM else None)
    author = memory.author or (proposal and proposal.author) or staging.actor.name
    body = memory.rule_text if memory.rule_text and to is Layer.POLICY else body_less_title(memory)
    draft = Draft(
        memory.title,
        body,
        to,
        author,
        _unsaid(memory, to, justification),
        load,
        memory,
        placement=ruling.placement,
    )
    if replacing:
        draft = replace(draft, beside=replacing[0].path)
    if to.rank > memory.layer.rank and not is_submission:
        staging.offers.add("line")
    if line := one_line(ruling.placement.line):
        staging.check(gates.secret_gate(line, "your line "))
        pointer = "" if staging.context.is_private(memory.path) else f" Details: `{memory.path}`"
        memory = replace(memory, is_fixed_in_place=True)
        draft = replace(
            draft, title=shorten(line, 70).rstrip("."), body=line + pointer, origin=None, layout=memory.layout
        )
    cites_file = memory.own_provenance and not is_outside(memory.path)
    if cites_file and (
        memory.is_fixed_in_place
        or not staging.layout(memory.layout).destinations(draft)
        or draft.placement.into
    ):
        sources = (*draft.justification.sources, f"file:{memory.path}")
        draft = replace(draft, justification=replace(draft.justification, sources=sources))
    home, place = staging.place(draft)
    moved = staging.memory_at(place)
    if not memory.is_fixed_in_place and memory.path not in staging.workspace.moves:
        staging.workspace.remove(memory)
    staging.moves.append((memory, moved))
    marks = {} if home.archiver.stores_dates else lasting_dates(memory)
    marks |= justification_marks(
        home, draft.justification.over(Justification("", memory.sources, "", memory.enforced_by))
    )
    weighed = {Mark.WITNESSES: str(len(memory.witnesses))} if memory.witnesses else {}
    if memory.is_fixed_in_place and weighed:  # it stays where it is, and must not be suggested again
        staging.record(memory, memory, marks=weighed)
    elif to.rank < memory.layer.rank:
        marks |= weighed
    staging.record(
        moved, None if memory.is_fixed_in_place else memory, proposal, ruling.load is Load.ALWAYS, marks
    )
    carry_proposals(staging, memory, moved, granted=to)
    return moved


def stage_new(
    staging: Staging, draft: Draft, ruling: MoveOptions, ancestry: Sequence[Memory], start: Layer
) -> Arrival | None:
    """A text that a person made out of `ancestry`. It passes the gates above `start`."""
    justification = ruling.justification_over(draft.justification)
    sources = tuple(memory.id for memory in ancestry)
    text = f"# {draft.title}\n{draft.body}\n"
    memory = Memory("", draft.title, start, "", "your text", text, text, Load.NEVER, sources=sources)
    checks = list(gates.move_gates(staging.context, staging.actor, memory, draft.layer, justification))
    staging.check(gates.overridden(checks, ruling.reason) if ruling.override else checks)
    staging.check(warnings.about_text(staging.base, memory, ancestry))
    staging.check(warnings.about_likeness(staging.base, memory, ancestry))
    if draft.layer is Layer.WORKSTREAM and not justification.workstream:
        return None
    draft = replace(
        draft, justification=_unsaid(memory, draft.layer, justification), load=ruling.load or draft.load
    )
    home, place = staging.place(replace(draft, placement=ruling.placement))
    return Arrival(place, justification_marks(home, justification))


def justification_marks(home: Layout, justification: Justification) -> dict[Mark, str]:
    """Those that the audit log must keep, because the layout's own tool would never have written them."""
    marks = {Mark.SOURCES: "\n".join(justification.sources), Mark.ENFORCED_BY: justification.enforced_by}
    return (
        {} if home.archiver.stores_justification else {mark: value for mark, value in marks.items() if value}
    )


def body_less_title(memory: Memory) -> str:
    if memory.portable_text:
        return memory.portable_text
    outline = Outline(memory.body)
    heading = outline.title_heading()
    return "\n".join(outline.lines[heading.index + 1 if heading else 0 :]).strip("\n")


def _unsaid(memory: Memory, to: Layer, justification: Justification) -> Justification:
    """The grounds that the memory does not yet carry, and that its new layer has a use for."""
    needs_why = to.rank >= Layer.DECISION.rank and not gates.stated_reason(memory)
    return Justification(
        justification.workstream,
        tuple(source for source in justification.sources if source not in memory.sources),
        justification.why if needs_why else "",
        justification.enforced_by if justification.enforced_by != memory.enforced_by else "",
    )
