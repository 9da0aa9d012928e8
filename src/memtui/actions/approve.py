"""Approve proposals, as they ask or into another layer."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from memtui.actions import cautions, gates
from memtui.actions.move import Ruling, review_move, settle_grounds, stage_move
from memtui.actions.plan import Intent, Outcome, named
from memtui.actions.staging import Staging
from memtui.insight.lookup import find_proposal
from memtui.model.change import Check
from memtui.model.memory import Layer, Memory, Proposal, ProposalKind


@dataclass(frozen=True)
class Approve(Intent):
    names: tuple[str, ...]
    ruling: Ruling = field(default_factory=Ruling)
    to: Layer | None = None
    """To file it somewhere other than it asks."""
    expect: tuple[str, ...] = ()
    """The hash of each proposal as it was reviewed."""
    is_shown: bool = False
    """The person will see this very plan before it is applied, so they need give no hash."""

    def stage(self, staging: Staging) -> Outcome:
        proposals = find_proposals(staging, self.names)
        pins = dict(
            zip((find_proposal(staging.base, name).path for name in self.names), self.expect, strict=False)
        )
        is_bulk = len(proposals) > 1
        staging.needs_confirmation = is_bulk or any((self.to or p.to) is Layer.POLICY for p in proposals)
        for proposal in proposals:
            about = proposal.title if is_bulk else ""
            pin = pins.get(proposal.path, proposal.hash if self.is_shown else "")
            staging.check(gates.proposal_gates(proposal, pin), about)
            # An earlier one in the batch may have moved its subject, or granted it already.
            staged = next((p for p in staging.snapshot().proposals if p.id == proposal.id), None)
            if staged and staged.subject and staged.to and not staged.fault:
                self._stage_one(staging, staged, staged.subject, self.to or staged.to, about)
        return Outcome("approve", self._summary(proposals), self.ruling.reason)

    def _stage_one(
        self, staging: Staging, proposal: Proposal, subject: Memory, to: Layer, about: str
    ) -> None:
        if proposal.kind is ProposalKind.LOAD and to is proposal.to:
            staging.check(_review_load(staging, subject), about)
            staging.record(subject, proposal=proposal, agree_always=True)
            return
        stage_move(staging, subject, to, self.ruling, proposal, about)
        if proposal.kind is ProposalKind.MOVE:
            staging.workspace.put(proposal.path, None)

    def _summary(self, proposals: list[Proposal]) -> str:
        what, first = named([proposal.title for proposal in proposals], "proposal"), proposals[0]
        if self.to and self.to is not first.to:
            return f"File {what} in {self.to} instead"
        if len(proposals) > 1 or not first.to:
            return f"Approve {what}"
        return (
            f"Let {what} always load" if first.kind is ProposalKind.LOAD else f"Approve {what} as {first.to}"
        )


def find_proposals(staging: Staging, names: tuple[str, ...]) -> list[Proposal]:
    found = (find_proposal(staging.base, name) for name in names)
    proposals = list({proposal.path: proposal for proposal in found}.values())
    staging.reviewed += [proposal.hash for proposal in proposals]
    return proposals


def review_proposal(staging: Staging, proposal: Proposal) -> Iterator[Check]:
    """Its checklist, without the warnings that need the whole Change to be planned."""
    yield from gates.proposal_gates(proposal, proposal.hash)
    subject, to = proposal.subject, proposal.to
    if not subject or not to or proposal.fault:
        return
    if proposal.kind is ProposalKind.LOAD:
        yield from _review_load(staging, subject)
    else:
        grounds = settle_grounds(staging, subject, to, proposal.grounds)
        yield from review_move(staging, subject, to, grounds, proposal.kind is ProposalKind.SUBMISSION)


def _review_load(staging: Staging, memory: Memory) -> Iterator[Check]:
    yield from gates.secret_gate(memory.text, f"{memory.path}:")
    yield from gates.owner_gate(staging.setting.config, staging.actor, memory.layer, memory.workstream)
    yield from cautions.about_text(staging.base, memory)
