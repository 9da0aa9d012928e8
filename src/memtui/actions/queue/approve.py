"""Approve proposals, as they ask or into another layer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from memtui.actions.engine import gates, warnings
from memtui.actions.engine.moving import MoveOptions, review_move, with_workstream
from memtui.actions.engine.open_proposals import carry_proposals
from memtui.actions.engine.plan import Intent, Outcome, named
from memtui.actions.engine.staging import Staging
from memtui.actions.governance.accept import review_change, stage_accept
from memtui.actions.lifecycle.supersede import highest_layer, stage_rise
from memtui.model.change import Check, Verdict
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Justification, Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.loosening import loosenings
from memtui.queries.lifecycle.availability import why_not_in_use
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.lookup import find_memory, find_proposal
from memtui.text.diff import keep_line_ends


@dataclass(frozen=True)
class Approve(Intent):
    names: tuple[str, ...]
    options: MoveOptions = field(default_factory=MoveOptions)
    to: Layer | None = None
    """To file it somewhere other than it asks."""
    expect: tuple[str, ...] = ()
    """The hash of each proposal as it was reviewed."""
    is_shown: bool = False
    """The person will see this very plan before it is applied, so they need give no hash."""

    def stage(self, staging: Staging) -> Outcome:
        proposals = find_proposals(staging, self.names)
        ids = (find_proposal(staging.base, name).id for name in self.names)
        pins = dict(zip(ids, self.expect, strict=False))
        staging.needs_confirmation = is_bulk = len(proposals) > 1
        layers = []
        for proposal in proposals:
            about = proposal.title if is_bulk else ""
            pin = pins.get(proposal.id, proposal.hash if self.is_shown else "")
            staging.check(gates.proposal_gates(proposal, pin), about)
            if proposal.kind is ProposalKind.UNREVIEWED and proposal.to:
                stage_accept(staging, proposal, about)
                layers.append(proposal.to)
                continue
            staging.check(_proposer_gates(staging, proposal, self.to), about)
            # An earlier one in the batch may have moved its subject, or granted it already.
            staged = next((p for p in staging.snapshot().proposals if p.id == proposal.id), None)
            if staged and staged.subject and staged.to and not staged.error:
                layers.append(self._stage_one(staging, staged, staged.subject, about))
        is_live = all(proposal.kind is ProposalKind.UNREVIEWED for proposal in proposals)
        staging.needs_confirmation |= Layer.POLICY in layers and not is_live
        return Outcome("approve", self._summary(proposals, layers), self.options.reason)

    def _stage_one(self, staging: Staging, proposal: Proposal, subject: Memory, about: str) -> Layer:
        if proposal.new_text:
            staging.check(_review_edit(staging, proposal, subject), about)
            staging.workspace.put(proposal.path, None)
            edited = staging.memory_at(
                staging.rewrite(subject, keep_line_ends(subject.text, proposal.new_text))
            )
            staging.attested.add(edited.hash)
            staging.record(edited, subject, proposal)
            carry_proposals(staging, subject, edited)
            return subject.layer
        snapshot = staging.snapshot()
        olds, doubts = replaced_by(snapshot, proposal)
        olds += [find_memory(snapshot, name) for name in self.options.justification.supersedes]
        olds = list({old.ref: old for old in olds}.values())
        to = self.to or destination(proposal, olds)
        if spared := [old for old in olds if old.layer.rank > to.rank]:
            doubts.append(Check("supersedes", Verdict.WARNING, f"{spared[0].id} is higher, and stays in use"))
        olds = [old for old in olds if old not in spared]
        staging.check(doubts, about)
        staging.reviewed += [old.hash for old in olds]
        if proposal.kind is ProposalKind.LOAD and to is proposal.to and not olds:
            staging.check(_review_load(staging, subject), about)
            staging.record(subject, proposal=proposal, agree_always=True)
            return to
        if proposal.kind is ProposalKind.STATUS and to is proposal.to:
            checks = list(_review_record(staging, subject, self.options.justification_over(Justification())))
            staging.check(
                gates.overridden(checks, self.options.reason) if self.options.override else checks, about
            )
            accepted = staging.rewrite(subject, staging.layout(subject.layout).with_verdict(subject, True))
            if not olds:
                staging.record(staging.memory_at(accepted), subject, proposal)
                return to
            subject = staging.memory_at(accepted)
        if proposal.kind is ProposalKind.MOVE:
            staging.workspace.put(proposal.path, None)
        stage_rise(staging, subject, to, self.options, olds, proposal, about)
        return to

    def _summary(self, proposals: list[Proposal], layers: list[Layer]) -> str:
        what, first = named([proposal.title for proposal in proposals], "proposal"), proposals[0]
        if first.kind is ProposalKind.UNREVIEWED and len(proposals) == 1:
            return f"Accept that {what} was {first.event}"
        if first.new_text and len(proposals) == 1:
            return f"Approve an edit of {what}"
        if self.to and self.to is not first.to:
            return f"File {what} in {self.to} instead"
        if len(proposals) > 1 or not layers:
            return f"Approve {what}"
        return (
            f"Let {what} always load" if first.kind is ProposalKind.LOAD else f"Approve {what} as {layers[0]}"
        )


def find_proposals(staging: Staging, names: tuple[str, ...]) -> list[Proposal]:
    found = (find_proposal(staging.base, name) for name in names)
    proposals = list({(proposal.path, proposal.id): proposal for proposal in found}.values())
    staging.reviewed += [proposal.hash for proposal in proposals]
    return proposals


def replaced_by(snapshot: Snapshot, proposal: Proposal) -> tuple[list[Memory], list[Check]]:
    """The memories in use that it asks to supersede, and a warning for each name that leads nowhere."""
    subject = proposal.subject
    if not subject or proposal.new_text or proposal.kind in (ProposalKind.LOAD, ProposalKind.UNREVIEWED):
        return [], []
    olds, doubts = [], []
    names = [
        *proposal.justification.supersedes,
        *(link.name for link in subject.supersedes if not link.in_part),
    ]
    for name in dict.fromkeys(names):
        found = lineage_of(snapshot).named(name, subject, in_use=True)
        if len(found) != 1:
            problem = f"could be any of {len(found)} memories" if found else "was not found"
            doubts.append(Check("supersedes", Verdict.WARNING, f'"{name}" {problem}, so it is left as it is'))
        elif not found[0].is_archived:
            olds.append(found[0])
    return olds, doubts


def destination(proposal: Proposal, olds: Sequence[Memory]) -> Layer:
    """A successor goes at least as high as what it replaces, and passes that layer's gate."""
    assert proposal.to
    return max(proposal.to, highest_layer(olds) if olds else proposal.to, key=lambda layer: layer.rank)


def as_it_would_go(snapshot: Snapshot, proposal: Proposal) -> Proposal:
    olds, _ = replaced_by(snapshot, proposal)
    return replace(proposal, to=destination(proposal, olds)) if olds and proposal.to else proposal


def review_proposal(staging: Staging, proposal: Proposal) -> Iterator[Check]:
    """Its checklist, without the warnings that need the whole Change to be planned."""
    yield from gates.proposal_gates(proposal, proposal.hash)
    if proposal.kind is ProposalKind.UNREVIEWED:
        yield from review_change(staging, proposal)
        return
    yield from _proposer_gates(staging, proposal, None)
    subject, to = proposal.subject, proposal.to
    if not subject or not to or proposal.error:
        return
    is_submission = proposal.kind is ProposalKind.SUBMISSION
    only_supersedes = to is subject.layer and not is_submission and replaced_by(staging.base, proposal)[0]
    if proposal.new_text:
        yield from _review_edit(staging, proposal, subject)
    elif proposal.kind is ProposalKind.STATUS:
        yield from _review_record(staging, subject, Justification())
    elif proposal.kind is ProposalKind.LOAD or only_supersedes:
        yield from _review_load(staging, subject)
    else:
        justification = with_workstream(staging, subject, to, proposal.justification)
        yield from review_move(staging, subject, to, justification, is_submission)


def _proposer_gates(staging: Staging, proposal: Proposal, to: Layer | None) -> Iterator[Check]:
    if proposal.to and not proposal.kind.is_derived:
        yield from gates.second_person_gate(
            staging.context, staging.actor, proposal.author, to or proposal.to
        )


def _review_record(staging: Staging, memory: Memory, justification: Justification) -> Iterator[Check]:
    """It is in its layer's folder already, but has passed no gate."""
    outsider = replace(memory, layer=Layer.WORKSTREAM)
    yield from gates.move_gates(staging.context, staging.actor, outsider, memory.layer, justification)
    yield from warnings.about_text(staging.base, memory)


def _review_edit(staging: Staging, proposal: Proposal, old: Memory) -> Iterator[Check]:
    yield from gates.change_gates(staging, old, why_not_in_use(old))
    yield from gates.secret_gate(proposal.new_text, "the proposed text, line ")
    yield from warnings.about_text(staging.base, replace(old, text=proposal.new_text, body=proposal.new_text))
    yield from (Check("loosens", Verdict.WARNING, what) for what in loosenings(old.text, proposal.new_text))


def _review_load(staging: Staging, memory: Memory) -> Iterator[Check]:
    yield from gates.secret_gate(memory.text, f"{memory.path}:")
    yield from gates.change_gates(staging, memory)
    yield from warnings.about_text(staging.base, memory)
