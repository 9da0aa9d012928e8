"""The queue: every proposal with its checklist, riskiest first."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import date

from memtui.actions.engine.omissions import INVENTS, lacks_rule
from memtui.actions.engine.plan import checklist_of
from memtui.actions.engine.quick_checks import quick_checks
from memtui.actions.queue.approve import Approve, superseded_by, with_real_destination
from memtui.errors import MemtuiError
from memtui.frozen import frozen
from memtui.model.change import Actor, Check, Verdict
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.bodies import body_without_title
from memtui.queries.similarity.duplicates import group_rewordings

_RISKY_CHECKS = ("secret", "loosens", "conflict", "hidden-text", INVENTS)


@frozen
class QueueItem:
    proposal: Proposal
    checks: tuple[Check, ...]
    replaces: tuple[Memory, ...] = ()
    group: str = ""
    """If others come from the same run, or say the same in other words, the id of the first of them."""
    group_size: int = 1
    is_of_run: bool = False
    """Its group is that of its run."""

    @property
    def is_risky(self) -> bool:
        if any(check.name in _RISKY_CHECKS or lacks_rule(check) for check in self.checks):
            return True
        return self.proposal.to is Layer.POLICY

    @property
    def is_rewording(self) -> bool:
        return not self.is_of_run and self.group not in ("", self.proposal.id)

    @property
    def is_blocked(self) -> bool:
        return any(check.verdict is Verdict.BLOCKED for check in self.checks)


def build_queue(
    snapshot: Snapshot, actor: Actor, pause: Callable[[], None] = lambda: None
) -> list[QueueItem]:
    """List the proposals, each with the checks that its approval would meet. An agent may ask too.

    `pause` is called before each, and may block to let other work go first.
    """
    reviewer = replace(actor, is_agent=False)
    items = []
    for proposal in snapshot.proposals:
        pause()
        approval = Approve((proposal.id,), is_shown=True)
        checks = quick_checks(approval, snapshot, reviewer)
        replaces = tuple(superseded_by(snapshot, proposal))
        items.append(QueueItem(with_real_destination(snapshot, proposal), checks, replaces))
    return _in_groups(sorted(items, key=_sort_key))


def full_checklists(snapshot: Snapshot, actor: Actor, proposals: Sequence[Proposal]) -> list[Sequence[Check]]:
    """Return all the checks that a person would meet on approving each proposal, with the advice."""
    reviewer = replace(actor, is_agent=False)
    # The plans share git's answers on which files are private, and most of those are asked for at once.
    snapshot = replace(snapshot, context=replace(snapshot.context, unshared_answers={}))
    subjects = [proposal.subject for proposal in proposals if proposal.subject]
    snapshot.context.private_files({*(each.path for each in proposals), *(each.path for each in subjects)})
    checklists: list[Sequence[Check]] = []
    for proposal in proposals:
        try:
            checklists.append(checklist_of(Approve((proposal.id,)), snapshot, reviewer))
        except MemtuiError as error:
            checklists.append([Check("unreadable", Verdict.BLOCKED, str(error))])
    return checklists


def _sort_key(item: QueueItem) -> tuple[object, ...]:
    """Put policies first, then risky texts, higher layers and older proposals. Held ones come last."""
    proposal = item.proposal
    is_load = proposal.kind is ProposalKind.LOAD
    # A memory that always loads reaches as many agents as a decision does.
    layer = Layer.DECISION if is_load else proposal.to or Layer.INDEX
    is_policy_in_effect = proposal.kind is ProposalKind.UNREVIEWED and layer is Layer.POLICY
    changes_approved_policy = is_policy_in_effect and proposal.approved is not None
    return (
        proposal.held,
        layer is not Layer.POLICY,
        not is_policy_in_effect,
        not changes_approved_policy,
        not item.is_risky,
        proposal.curation is not None,  # they have their own headings, and must not split a layer's list
        -layer.rank,
        is_load,
        proposal.created or date.max,
    )


def _in_groups(items: Sequence[QueueItem]) -> list[QueueItem]:
    """Move each proposal to right after an earlier one from its run, or one that it only rewords."""
    first_of_run = _find_runs(items)
    first_of = _find_rewordings(items, skipped=first_of_run.keys()) | first_of_run
    groups: dict[int, list[QueueItem]] = {}
    for position, item in enumerate(items):
        groups.setdefault(first_of.get(position, position), []).append(item)
    grouped = []
    for first, group in groups.items():
        if len(group) == 1:
            grouped += group
            continue
        name, is_of_run = group[0].proposal.id, first in first_of_run
        grouped += [replace(item, group=name, group_size=len(group), is_of_run=is_of_run) for item in group]
    return grouped


def _find_runs(items: Sequence[QueueItem]) -> dict[int, int]:
    """Map an item's position to that of the first from its run, if the run has made several."""
    runs: dict[tuple[str, str], list[int]] = {}
    for position, item in enumerate(items):
        proposal = item.proposal
        if proposal.run and not proposal.held:
            runs.setdefault((proposal.author, proposal.run), []).append(position)
    return {position: run[0] for run in runs.values() if len(run) > 1 for position in run}


def group_of(items: Sequence[QueueItem], proposal_id: str) -> list[str]:
    """Return the ids of all the proposals in this one's group, or its own if it has no group."""
    group = next((item.group for item in items if item.proposal.id == proposal_id), "")
    return [item.proposal.id for item in items if item.group == group] if group else [proposal_id]


def _find_rewordings(items: Sequence[QueueItem], skipped: Collection[int]) -> dict[int, int]:
    """Map an item's position to that of the first item that says the same, with the same layer and risk."""
    texts_by_request: dict[object, dict[int, str]] = {}
    for position, item in enumerate(items):
        proposal = item.proposal
        if proposal.subject and proposal.kind is not ProposalKind.UNREVIEWED and position not in skipped:
            texts = texts_by_request.setdefault((proposal.to, proposal.held, item.is_risky), {})
            offered = proposal.new_text or proposal.sentence
            texts[position] = offered or body_without_title(proposal.subject) or proposal.subject.title
    first_of = {}
    for texts in texts_by_request.values():
        positions = list(texts)
        for position, first in zip(positions, group_rewordings(list(texts.values())), strict=True):
            first_of[position] = positions[first]
    return first_of
