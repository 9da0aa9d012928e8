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
from memtui.model.proposal import Grounds, Placing, Proposal, ProposalKind
from memtui.text.display import one_line, shorten
from memtui.text.outline import Outline


@dataclass(frozen=True)
class Ruling:
    """What a reviewer adds to a move."""

    grounds: Grounds = field(default_factory=Grounds)
    reason: str = ""
    override: bool = False
    load: Load | None = None
    placing: Placing = field(default_factory=Placing)

    def grounds_over(self, proposed: Grounds) -> Grounds:
        """The reviewer's reason serves as the why, unless it is the reason for an override."""
        grounds = self.grounds.over(proposed)
        return grounds if self.override else replace(grounds, why=grounds.why or self.reason.strip())


class Arrival(NamedTuple):
    place: Place
    marks: dict[Mark, str]


def settle_grounds(staging: Staging, memory: Memory, to: Layer, grounds: Grounds) -> Grounds:
    if to is not Layer.WORKSTREAM or grounds.workstream:
        return grounds
    return replace(
        grounds,
        workstream=(
            memory.workstream
            if memory.layer is not Layer.POLICY or staging.layout(memory.layout).is_primary
            else ""
        )
        or staging.layout(memory.layout).own_workstream(memory),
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
        yield from warnings.about_text(staging.base, memory)


def stage_move(
    staging: Staging,
    memory: Memory,
    to: Layer,
    ruling: Ruling,
    proposal: Proposal | None = None,
    about: str = "",
    replacing: Sequence[Memory] = (),
) -> Memory | None:
    """The move is staged even if a gate blocks it, so that the reviewer sees the diff."""
    is_submission = proposal is not None and proposal.kind is ProposalKind.SUBMISSION
    grounds = settle_grounds(
        staging, memory, to, ruling.grounds_over(proposal.grounds if proposal else Grounds())
    )
    checks = list(review_move(staging, memory, to, grounds, is_submission))
    staging.check(gates.overridden(checks, ruling.reason) if ruling.override else checks, about)
    is_nowhere = to is Layer.WORKSTREAM and not grounds.workstream
    if is_nowhere or gates.route_gate(memory, to, grounds.workstream, is_submission):
        return None
    if to.rank > memory.layer.rank:
        staging.check(warnings.about_likeness(staging.base, memory, replacing), about)
    # What is turned down as a decision is filed to be looked up, not to be read at every start.
    load = ruling.load or (Load.ON_DEMAND if is_submission and to is Layer.WORKSTREAM else None)
    author = memory.author or (proposal and proposal.author) or staging.actor.name
    body = memory.gist if memory.gist and to is Layer.POLICY else body_less_title(memory)
    draft = Draft(
        memory.title, body, to, author, _unsaid(memory, to, grounds), load, memory, placing=ruling.placing
    )
    if replacing:
        draft = replace(draft, beside=replacing[0].path)
    if to.rank > memory.layer.rank and not is_submission:
        staging.offers.add("line")
    if line := one_line(ruling.placing.line):
        staging.check(gates.secret_gate(line, "your line "))
        pointer = "" if staging.setting.is_private(memory.path) else f" Details: `{memory.path}`"
        memory = replace(memory, anchored=True)
        draft = replace(
            draft, title=shorten(line, 70).rstrip("."), body=line + pointer, origin=None, layout=memory.layout
        )
    cites_file = memory.own_provenance and not is_outside(memory.path)
    if cites_file and (
        memory.anchored or not staging.layout(memory.layout).destinations(draft) or draft.placing.into
    ):
        sources = (*draft.grounds.sources, f"file:{memory.path}")
        draft = replace(draft, grounds=replace(draft.grounds, sources=sources))
    home, place = staging.place(draft)
    moved = staging.memory_at(place)
    if not memory.anchored and memory.path not in staging.workspace.moves:
        staging.workspace.remove(memory)
    staging.moves.append((memory, moved))
    marks = {} if home.shelf.spells_dates else lasting_dates(memory)
    marks |= unspelt_grounds(home, draft.grounds.over(Grounds("", memory.sources, "", memory.enforced_by)))
    weighed = {Mark.WITNESSES: str(len(memory.witnesses))} if memory.witnesses else {}
    if memory.anchored and weighed:  # it stays where it is, and must not be suggested again
        staging.record(memory, memory, marks=weighed)
    elif to.rank < memory.layer.rank:
        marks |= weighed
    staging.record(moved, None if memory.anchored else memory, proposal, ruling.load is Load.ALWAYS, marks)
    carry_proposals(staging, memory, moved, granted=to)
    return moved


def stage_new(
    staging: Staging, draft: Draft, ruling: Ruling, ancestry: Sequence[Memory], start: Layer
) -> Arrival | None:
    """A text that a person made out of `ancestry`. It passes the gates above `start`."""
    grounds = ruling.grounds_over(draft.grounds)
    sources = tuple(memory.id for memory in ancestry)
    text = f"# {draft.title}\n{draft.body}\n"
    memory = Memory("", draft.title, start, "", "your text", text, text, Load.NEVER, sources=sources)
    checks = list(gates.move_gates(staging.setting, staging.actor, memory, draft.layer, grounds))
    staging.check(gates.overridden(checks, ruling.reason) if ruling.override else checks)
    staging.check(warnings.about_text(staging.base, memory, ancestry))
    staging.check(warnings.about_likeness(staging.base, memory, ancestry))
    if draft.layer is Layer.WORKSTREAM and not grounds.workstream:
        return None
    draft = replace(draft, grounds=_unsaid(memory, draft.layer, grounds), load=ruling.load or draft.load)
    home, place = staging.place(replace(draft, placing=ruling.placing))
    return Arrival(place, unspelt_grounds(home, grounds))


def unspelt_grounds(home: Layout, grounds: Grounds) -> dict[Mark, str]:
    """Those that the audit log must keep, because the layout's own tool would never have written them."""
    marks = {Mark.SOURCES: "\n".join(grounds.sources), Mark.ENFORCED_BY: grounds.enforced_by}
    return {} if home.shelf.spells_grounds else {mark: value for mark, value in marks.items() if value}


def body_less_title(memory: Memory) -> str:
    if memory.portable:
        return memory.portable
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
