"""Carry out a proposed curation, with the planner that a person's own key would use."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from memtui.actions.budget.relocate import Relocate
from memtui.actions.budget.shorten_hook import ShortenHook
from memtui.actions.engine import gates
from memtui.actions.engine.moving import MoveOptions
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.archive import Archive
from memtui.actions.lifecycle.supersede import Supersede
from memtui.errors import UsageError
from memtui.model.change import Check
from memtui.model.curation import Curation, CurationAction
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.hooks import hook_of
from memtui.queries.governance.returned import returned_text
from memtui.snapshot.blocks import is_inside
from memtui.text.display import quoted


def stage_curation(staging: Staging, proposal: Proposal, options: MoveOptions, about: str = "") -> Outcome:
    assert proposal.curation
    if proposal.new_text or proposal.drafted_by:
        staging.note_foreign_text(proposal.drafted_by)
    # Its why is the reason for the change, and must not become the memory's own.
    proposed = replace(proposal.justification, why="", supersedes=())
    options = replace(options, justification=options.justification.over(proposed))
    with staging.about(about):
        return _intent(staging.base, proposal.curation, proposal.new_text, options).stage(staging)


def _intent(snapshot: Snapshot, curation: Curation, text: str, options: MoveOptions) -> Intent:
    refs = tuple(memory.ref for memory in curation.subjects)
    if curation.action is CurationAction.ARCHIVE:
        return Archive(refs)
    if curation.action is CurationAction.MOVE:
        return Relocate(refs, curation.destination, text or None, options)
    if not text.strip():
        raise UsageError(f"to {curation.action}, give the new text")
    if len(refs) == 1 and hook_of(snapshot, curation.subjects[0]):
        return ShortenHook(refs[0], text)
    return Supersede(refs, text=text, options=options)


def about_earlier_rejection(snapshot: Snapshot, proposal: Proposal) -> Iterator[Check]:
    """Warn if a person has rejected the same request."""
    for item in returned_text(snapshot):
        if item.proposal and item.proposal.id == proposal.id:
            yield gates.warning("rejected", item.story)


def overlap_gate(snapshot: Snapshot, proposals: Sequence[Proposal]) -> Iterator[Check]:
    """Block a batch in which a curation and another proposal are about the same text."""
    if not any(proposal.curation for proposal in proposals):
        return
    changed = {proposal.id: _changed_by(snapshot, proposal) for proposal in proposals}
    for first, second in combinations(proposals, 2):
        if not first.curation and not second.curation:
            continue
        needed_by_second = [*changed[second.id], *_kept_by(second)]
        if share_text(changed[first.id], needed_by_second) or share_text(changed[second.id], _kept_by(first)):
            message = f"{quoted(first.title)} ({first.id}) is about the same text as {second.id}"
            yield gates.blocked("overlap", f"{message}; decide one of them first")


def _changed_by(snapshot: Snapshot, proposal: Proposal) -> list[Memory]:
    curation = proposal.curation
    if not curation:
        return [proposal.subject] if proposal.subject else []
    # When a hook is shortened, its old words are added to its note.
    hooks = [hook_of(snapshot, memory) for memory in curation.subjects if curation.action.needs_text]
    return [*curation.subjects, *(hook.note for hook in hooks if hook)]


def _kept_by(proposal: Proposal) -> list[Memory]:
    return [proposal.curation.kept] if proposal.curation and proposal.curation.kept else []


def share_text(some: Sequence[Memory], others: Sequence[Memory]) -> bool:
    return any(is_inside(one, other) or is_inside(other, one) for one in some for other in others)
