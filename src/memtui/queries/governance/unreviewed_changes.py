"""Find the changes to policies and decisions that were made outside memtui and wait for a review."""

from dataclasses import replace

from memtui.errors import NotFound
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.lookup import find_proposal
from memtui.snapshot.governed import is_governed

START_WATCHING = "run `memtui accept` with no ID to approve the rules as they are now"


def unreviewed_changes(snapshot: Snapshot) -> list[Proposal]:
    return [proposal for proposal in snapshot.proposals if proposal.kind is ProposalKind.UNREVIEWED]


def _is_unwatched(snapshot: Snapshot) -> bool:
    """Tell whether the store has policies or decisions, and nobody has accepted them yet."""
    if snapshot.context.watch.is_watching:
        return False
    return any(is_governed(memory) for memory in snapshot.memories)


def advice_on_watching(snapshot: Snapshot) -> str:
    """Say what to run if a store that uses memtui could miss an edit of its rules, or return ""."""
    context = snapshot.context
    if context.audit.entries and _is_unwatched(snapshot):
        return f"memtui is not watching the rules for edits yet. To start, {START_WATCHING}."
    if context.watch.is_narrow and context.assumed:
        return f"The audit log has no record of skills, imports or settings yet. To add it, {START_WATCHING}."
    return ""


def find_change(snapshot: Snapshot, name: str) -> Proposal:
    if not snapshot.context.watch.is_watching:
        raise NotFound(f"nothing has been accepted here yet, so {name} is no change; {START_WATCHING}")
    changes = tuple(unreviewed_changes(snapshot))
    only_changes = replace(snapshot, find_proposals=lambda: changes)
    try:
        return find_proposal(only_changes, name)
    except NotFound:
        raise NotFound(f"no unreviewed change is called {name}; `memtui queue` lists them") from None
