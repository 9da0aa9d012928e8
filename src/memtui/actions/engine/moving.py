"""Stage the arrival of a memory in a layer, through that layer's gates."""

from collections.abc import Iterable, Sequence
from dataclasses import field, replace
from typing import NamedTuple

from memtui.actions.engine import gates, layer_gates, warnings
from memtui.actions.engine.open_proposals import update_proposals
from memtui.actions.engine.staging import Staging
from memtui.frozen import frozen
from memtui.layouts.archiver import Place
from memtui.layouts.leaving_text import without_regions
from memtui.layouts.protocol import Draft, Layout
from memtui.model.change import Check, Mark
from memtui.model.layer import Layer, Load
from memtui.model.lifecycle import lasting_dates
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.proposal import Justification, Placement, Proposal, ProposalKind
from memtui.queries.lifecycle.bodies import body_without_title
from memtui.text.display import one_line, shorten
from memtui.text.reasons import reason_in


@frozen
class MoveOptions:
    """What a reviewer adds to a move."""

    justification: Justification = field(default_factory=Justification)
    reason: str = ""
    override: bool = False
    load: Load | None = None
    placement: Placement = field(default_factory=Placement)
    drafted_by: str = ""
    """The program whose draft the new text started from, if any."""

    def justification_over(self, proposed: Justification, body: str = "") -> Justification:
        """Add the reviewer's justification to the proposed one.

        If neither of them nor the memory's `body` gives a why, the reviewer's reason is used as the why,
        unless it is the reason for an override.
        """
        justification = self.justification.over(proposed)
        if self.override or justification.why or reason_in(body):
            return justification
        return replace(justification, why=self.reason.strip())

    def apply_override(self, checks: Iterable[Check]) -> Iterable[Check]:
        return gates.with_override(checks, self.reason) if self.override else checks


class BegunMove(NamedTuple):
    """A memory whose text is in its new place, and still in its old one."""

    memory: Memory
    draft: Draft
    proposal: Proposal | None
    layout: Layout
    place: Place
    agree_always: bool


class Arrival(NamedTuple):
    """Where a new memory was written, and the marks that its audit entry must keep."""

    place: Place
    marks: dict[Mark, str]


def with_workstream(
    staging: Staging, memory: Memory, to: Layer, justification: Justification
) -> Justification:
    """Fill in the workstream from the memory, if the move needs one and nobody has named it."""
    if to is not Layer.WORKSTREAM or justification.workstream:
        return justification
    layout = staging.layout(memory.layout)
    is_other_tools_policy = memory.layer is Layer.POLICY and not layout.is_primary
    if memory.workstream and not is_other_tools_policy:
        return replace(justification, workstream=memory.workstream)
    return replace(justification, workstream=layout.suggest_workstream(memory))


def stage_move(
    staging: Staging,
    memory: Memory,
    to: Layer,
    options: MoveOptions,
    proposal: Proposal | None = None,
    about: str = "",
    replacing: Sequence[Memory] = (),
) -> Memory | None:
    """Move a memory to a layer, and return it as it will be. Return None if it has nowhere to go.

    The move is staged even if a gate blocks it, so that the reviewer sees the diff.
    """
    move = begin_move(staging, memory, to, options, proposal, about, replacing)
    return finish_move(staging, move) if move else None


def begin_move(
    staging: Staging,
    memory: Memory,
    to: Layer,
    options: MoveOptions,
    proposal: Proposal | None = None,
    about: str = "",
    replacing: Sequence[Memory] = (),
) -> BegunMove | None:
    """Run the gates, and write the new text. A batch begins many, and then reads each file back once."""
    is_submission = proposal is not None and proposal.kind is ProposalKind.SUBMISSION
    is_promotion = to.rank > memory.layer.rank
    proposed = proposal.justification if proposal else Justification()
    justification = with_workstream(staging, memory, to, options.justification_over(proposed, memory.body))

    no_route = layer_gates.route_gate(memory, to, justification.workstream, is_submission)
    if no_route:
        staging.check(options.apply_override(no_route), about)
        return None
    checks = list(layer_gates.move_gates(staging, memory, to, justification))
    if is_promotion:
        checks += warnings.about_text(staging.base, memory)
    staging.check(options.apply_override(checks), about)
    if to is Layer.WORKSTREAM and not justification.workstream:
        return None
    if is_promotion:
        staging.advise(warnings.about_likeness(staging.base, memory, replacing), about)
    if is_promotion and not is_submission:
        staging.offer("line")

    load = options.load
    if not load and is_submission and to is Layer.WORKSTREAM:
        # It was turned down as a decision. It is filed to be looked up, not to be read at every start.
        load = Load.ON_DEMAND
    proposer = proposal.author if proposal else ""
    rule_text = memory.rule_text if to is Layer.POLICY else ""
    draft = Draft(
        title=memory.title,
        body=rule_text or body_without_title(without_regions(memory)),
        layer=to,
        author=memory.author or proposer or staging.actor.name,
        justification=_missing_justification(memory, to, justification),
        load=load,
        origin=memory,
        placement=options.placement,
        beside=replacing[0].path if replacing else "",
    )
    if one_line(options.placement.line):
        memory = replace(memory, is_fixed_in_place=True)
        draft = _as_single_line(staging, draft, memory)
    draft = _with_file_cited(staging, draft, memory)
    layout, place = staging.place(draft)
    return BegunMove(memory, draft, proposal, layout, place, agree_always=options.load is Load.ALWAYS)


def _as_single_line(staging: Staging, draft: Draft, memory: Memory) -> Draft:
    """Return a draft of only the line that the reviewer wrote. The memory stays, and has the details."""
    line = one_line(draft.placement.line)
    staging.check(gates.secret_gate(line, "your line "))
    body = line if staging.context.is_private(memory.path) else f"{line} Details: `{memory.path}`"
    return replace(draft, title=shorten(line, 70).rstrip("."), body=body, origin=None, layout=memory.layout)


def _with_file_cited(staging: Staging, draft: Draft, memory: Memory) -> Draft:
    """Add the memory's file as a source, if the file is its only provenance and the text leaves it."""
    if not memory.own_provenance or is_outside(memory.path):
        return draft
    stays_in_layout = not draft.placement.into and staging.layout(memory.layout).destinations(draft)
    if stays_in_layout and not memory.is_fixed_in_place:
        return draft
    sources = (*draft.justification.sources, f"file:{memory.path}")
    return replace(draft, justification=replace(draft.justification, sources=sources))


def finish_move(staging: Staging, move: BegunMove) -> Memory:
    """Read the memory back from its new place, take it out of the old one, and record the move."""
    memory, draft, proposal = move.memory, move.draft, move.proposal
    moved = staging.memory_at(move.place)
    if not memory.is_fixed_in_place and memory.path not in staging.workspace.moves:
        staging.remove([memory])
    staging.note_move(memory, moved)

    marks = {} if staging.archiver(moved).stores_dates else lasting_dates(memory)
    carried = Justification(sources=memory.sources, enforced_by=memory.enforced_by)
    marks |= justification_marks(move.layout, draft.justification.over(carried))
    # The uses so far have been reviewed, so they must not make memtui suggest the same promotion again.
    if memory.is_fixed_in_place and memory.witnesses:
        staging.entry.record(memory, memory, marks=witness_marks(memory))
    elif draft.layer.rank < memory.layer.rank:
        marks |= witness_marks(memory)
    old = None if memory.is_fixed_in_place else memory
    staging.entry.record(moved, old, proposal, move.agree_always, marks)
    update_proposals(staging, memory, moved, moved_to=draft.layer)
    return moved


def stage_new(
    staging: Staging, draft: Draft, options: MoveOptions, made_from: Sequence[Memory], start: Layer
) -> Arrival | None:
    """Write a new memory that a person made from others. It passes the gates of the layers above `start`.

    Return None if it has nowhere to go.
    """
    justification = options.justification_over(draft.justification)
    text = f"# {draft.title}\n{draft.body}\n"
    memory = Memory(
        id="",
        title=draft.title,
        layer=start,
        layout="",
        path="your text",
        text=text,
        body=text,
        load=Load.NEVER,
        sources=tuple(source.id for source in made_from),
    )
    staging.check(options.apply_override(layer_gates.move_gates(staging, memory, draft.layer, justification)))
    staging.check(warnings.about_text(staging.base, memory, made_from))
    staging.advise(warnings.about_likeness(staging.base, memory, made_from))
    if draft.layer is Layer.WORKSTREAM and not justification.workstream:
        return None
    draft = replace(
        draft,
        justification=_missing_justification(memory, draft.layer, justification),
        load=options.load or draft.load,
        placement=options.placement,
    )
    layout, place = staging.place(draft)
    return Arrival(place, justification_marks(layout, justification))


def justification_marks(layout: Layout, justification: Justification) -> dict[Mark, str]:
    """Return the parts of a justification that the audit log must keep, as the layout's files cannot."""
    if layout.archiver.stores_justification:
        return {}
    marks = {Mark.SOURCES: "\n".join(justification.sources), Mark.ENFORCED_BY: justification.enforced_by}
    return {mark: value for mark, value in marks.items() if value}


def witness_marks(memory: Memory) -> dict[Mark, str]:
    """Return the mark that says how many of the memory's uses a person has reviewed."""
    return {Mark.WITNESSES: str(len(memory.witnesses))} if memory.witnesses else {}


def _missing_justification(memory: Memory, to: Layer, justification: Justification) -> Justification:
    """Return the parts of a justification that the memory lacks, and that its new layer uses."""
    needs_why = to.rank >= Layer.DECISION.rank and not layer_gates.stated_reason(memory)
    return Justification(
        workstream=justification.workstream,
        sources=tuple(source for source in justification.sources if source not in memory.sources),
        why=justification.why if needs_why else "",
        enforced_by=justification.enforced_by if justification.enforced_by != memory.enforced_by else "",
    )
