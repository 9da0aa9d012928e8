"""The queue: every proposal with its checklist, riskiest first."""

from dataclasses import dataclass
from datetime import date

from memtui.actions.approve import as_it_would_go, review_proposal
from memtui.actions.cautions import RISKS
from memtui.actions.staging import Staging
from memtui.model.change import Actor, Check, Verdict
from memtui.model.memory import Layer, Proposal, ProposalKind
from memtui.model.snapshot import Snapshot


@dataclass(frozen=True)
class QueueItem:
    proposal: Proposal
    checks: tuple[Check, ...]

    @property
    def is_risky(self) -> bool:
        return self.proposal.to is Layer.POLICY or any(check.name in RISKS for check in self.checks)

    @property
    def is_blocked(self) -> bool:
        return any(check.verdict is Verdict.BLOCKED for check in self.checks)


def build_queue(snapshot: Snapshot, actor: Actor) -> list[QueueItem]:
    """Policy, then dangerous text, then the widest reach, then the oldest. What is held comes last."""
    staging = Staging(snapshot, actor)
    proposals = (as_it_would_go(snapshot, proposal) for proposal in snapshot.proposals)
    items = [QueueItem(proposal, tuple(review_proposal(staging, proposal))) for proposal in proposals]

    def order(item: QueueItem) -> tuple[bool, bool, bool, int, bool, date]:
        proposal = item.proposal
        reach = Layer.DECISION if proposal.kind is ProposalKind.LOAD else proposal.to or Layer.INDEX
        created = proposal.created or date.max
        is_load = proposal.kind is ProposalKind.LOAD
        return (proposal.held, reach is not Layer.POLICY, not item.is_risky, -reach.rank, is_load, created)

    return sorted(items, key=order)
