"""The queue: every proposal with its checklist, riskiest first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from memtui.actions.engine.moving import body_less_title
from memtui.actions.engine.staging import Staging
from memtui.actions.engine.warnings import RISKS
from memtui.actions.queue.approve import as_it_would_go, review_proposal
from memtui.model.change import Actor, Check, Verdict
from memtui.model.layer import Layer
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.similarity.duplicates import rewordings


@dataclass(frozen=True)
class QueueItem:
    proposal: Proposal
    checks: tuple[Check, ...]
    group: str = ""
    """If others say the same in other words, the id of the first of them."""
    group_size: int = 1

    @property
    def is_risky(self) -> bool:
        return self.proposal.to is Layer.POLICY or any(check.name in RISKS for check in self.checks)

    @property
    def is_blocked(self) -> bool:
        return any(check.verdict is Verdict.BLOCKED for check in self.checks)


def build_queue(snapshot: Snapshot, actor: Actor) -> list[QueueItem]:
    """Policy, live before proposed; then risky text, wide reach, the oldest; last, what is held."""
    staging = Staging(snapshot, actor)
    proposals = (as_it_would_go(snapshot, proposal) for proposal in snapshot.proposals)
    items = [QueueItem(proposal, tuple(review_proposal(staging, proposal))) for proposal in proposals]

    def order(item: QueueItem) -> tuple[object, ...]:
        proposal = item.proposal
        reach = Layer.DECISION if proposal.kind is ProposalKind.LOAD else proposal.to or Layer.INDEX
        created = proposal.created or date.max
        is_load = proposal.kind is ProposalKind.LOAD
        is_live = proposal.kind is ProposalKind.UNREVIEWED and reach is Layer.POLICY
        return (
            proposal.held,
            reach is not Layer.POLICY,
            not is_live,
            not (is_live and proposal.approved),
            not item.is_risky,
            -reach.rank,
            is_load,
            created,
        )

    return _grouped(sorted(items, key=order))


def _grouped(items: Sequence[QueueItem]) -> list[QueueItem]:
    """Rewordings follow the first of their group, if they ask for the same and carry the same risk."""
    kinds: dict[object, list[int]] = {}
    for position, item in enumerate(items):
        if item.proposal.subject and item.proposal.kind is not ProposalKind.UNREVIEWED:
            kinds.setdefault((item.proposal.to, item.proposal.held, item.is_risky), []).append(position)
    heads = list(range(len(items)))
    for positions in kinds.values():
        subjects = filter(None, (items[position].proposal.subject for position in positions))
        bodies = [
            items[i].proposal.new_text or body_less_title(m) or m.title
            for i, m in zip(positions, subjects, strict=True)
        ]
        for position, head in zip(positions, rewordings(bodies), strict=True):
            heads[position] = positions[head]
    sizes = Counter(heads)
    return [
        replace(items[position], group=items[head].proposal.id, group_size=sizes[head])
        if sizes[head] > 1
        else items[position]
        for head, position in sorted(zip(heads, range(len(items)), strict=True))
    ]
