"""Find the changes to policies and decisions that were made outside memtui and wait for a review."""

from dataclasses import replace

from memtui.errors import NotFound
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.lookup import find_proposal
from memtui.snapshot.unreviewed import is_governed


def unreviewed_changes(snapshot: Snapshot) -> list[Proposal]:
    return [proposal for proposal in snapshot.proposals if proposal.kind is ProposalKind.UNREVIEWED]


def is_unwatched(snapshot: Snapshot) -> bool:
    """Tell whether the store has policies or decisions, and nobody has accepted them yet."""
    if snapshot.context.approvals.is_watching:
        return False
    return any(is_governed(memory) for memory in snapshot.memories)


def find_change(snapshot: Snapshot, name: str) -> Proposal:
    only_changes = replace(snapshot, proposals=tuple(unreviewed_changes(snapshot)))
    try:
        return find_proposal(only_changes, name)
    except NotFound:
        raise NotFound(f"no unreviewed change is called {name}; `memtui queue` lists them") from None
