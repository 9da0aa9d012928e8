"""Approve, reject and postpone proposals."""

from dataclasses import replace

from memtui.actions.engine.plan import Plan
from memtui.actions.governance.accept import PutBack
from memtui.actions.queue.approve import Approve
from memtui.actions.queue.checklist import group_of
from memtui.actions.queue.hold import Hold
from memtui.actions.queue.reject import Reject
from memtui.errors import Stale
from memtui.model.layer import LADDER, Layer
from memtui.model.proposal import ProposalKind
from memtui.queries.lifecycle.availability import why_not_archivable
from memtui.queries.queue.condensing import why_not_lower
from memtui.ui.action import AppScreen
from memtui.ui.availability import needs_row
from memtui.ui.dialogs.picker import Picker
from memtui.ui.dialogs.review import CHANGED, Field, Values
from memtui.ui.features.lifecycle.supersede import other_memories, similarity_options
from memtui.ui.features.queue.view import QueueView
from memtui.ui.forms import NO_YES, REASON, layer_field, move_fields, move_options


async def approve(screen: AppScreen) -> None:
    """Approve at once if the preview on screen needs nothing more. Otherwise open the form."""
    view = screen.get_view(QueueView)
    ids = view.proposal_ids
    notice = view.notice
    plan = view.shown_plan
    if plan and not (notice or view.rows.marked or _needs_form(plan, view)):
        try:
            await screen.apply(plan)
            return
        except Stale:
            await screen.reload()
            if not any(proposal.id == ids[0] for proposal in screen.snapshot.proposals):
                raise
            notice = CHANGED

    def build(values: Values) -> Approve:
        return Approve(ids, move_options(values), is_shown=True)

    await screen.review("approve", build, move_fields(screen.snapshot), notice)


def _needs_form(plan: Plan, view: QueueView) -> bool:
    if plan.blockers or plan.needs_confirmation:
        return True
    return plan.must_be_seen and not view.summary.is_complete


async def approve_as_successor(screen: AppScreen) -> None:
    view = screen.get_view(QueueView)
    proposal, successor = view.proposal, view.memory
    assert proposal and successor
    others = other_memories(screen.snapshot, [successor])
    candidates = [memory for memory in others if not why_not_archivable(memory)]
    choices = await similarity_options(screen, successor, candidates)
    chosen = await screen.ask(Picker("What does it supersede?", choices))
    if not chosen:
        return

    def build(values: Values) -> Approve:
        options = move_options(values)
        justification = replace(options.justification, supersedes=(chosen.value.ref,))
        return Approve((proposal.id,), replace(options, justification=justification), is_shown=True)

    await screen.review("approve", build, move_fields(screen.snapshot))


def needs_two_passages(screen: AppScreen) -> str:
    proposal = screen.get_view(QueueView).proposal
    return "" if proposal and proposal.curation and proposal.curation.kept else "it is not about two passages"


async def keep_other(screen: AppScreen) -> None:
    ids = screen.get_view(QueueView).proposal_ids

    def build(values: Values) -> Approve:
        return Approve(ids, move_options(values), is_shown=True, keeps_other=True)

    await screen.review("approve", build, [REASON])


def needs_lower_layer(screen: AppScreen) -> str:
    for proposal in screen.get_view(QueueView).proposals:
        objection = why_not_lower(proposal)
        if objection:
            return objection
    return needs_row(screen)


async def approve_into_lower_layer(screen: AppScreen) -> None:
    view = screen.get_view(QueueView)
    ids = view.proposal_ids
    lowest_rank = min(proposal.to.rank for proposal in view.proposals if proposal.to)
    lower_layers = list(reversed(LADDER[:lowest_rank]))

    def build(values: Values) -> Approve:
        return Approve(ids, move_options(values), to=Layer(values["to"]), is_shown=True)

    await screen.review("approve", build, [layer_field(lower_layers), *move_fields(screen.snapshot)])


def reject_restores(screen: AppScreen) -> bool:
    """Return whether rejecting would only put back the approved text, which needs no form."""
    proposals = screen.get_view(QueueView).proposals
    return all(proposal.kind is ProposalKind.UNREVIEWED for proposal in proposals)


async def reject(screen: AppScreen) -> None:
    view = screen.get_view(QueueView)
    ids = view.proposal_ids

    def build(values: Values) -> Reject:
        return Reject(ids, reason=values["reason"], tell_author=values["tell_author"] == "yes")

    if not reject_restores(screen):
        fields = [REASON, Field("tell_author", "Tell author", options=NO_YES, only_if_asked=True)]
        await screen.review("reject", build, fields)
    elif view.notice:
        await screen.review("restore", lambda _: PutBack(ids), notice=view.notice)
    else:
        await screen.perform("restore", PutBack(ids))


def needs_written_proposal(screen: AppScreen) -> str:
    proposals = screen.get_view(QueueView).proposals
    if proposals and all(proposal.kind.is_derived for proposal in proposals):
        return "this one simply stays until you decide"
    return needs_row(screen)


async def toggle_hold(screen: AppScreen) -> None:
    view = screen.get_view(QueueView)
    should_hold = not all(proposal.held for proposal in view.proposals)
    position = view.rows.cursor
    await screen.perform("hold" if should_hold else "release", Hold(view.proposal_ids, should_hold))
    view.rows.move_to(position)


def needs_group(screen: AppScreen) -> str:
    item = screen.get_view(QueueView).rows.current
    return "" if item and item.group else "no other proposal is from its run, or says the same"


def select_group(screen: AppScreen) -> None:
    rows = screen.get_view(QueueView).rows
    assert rows.current
    rows.marked = set(group_of(rows.items, rows.current.proposal.id))
    rows.move_to(rows.cursor)  # this redraws the list and its title


def toggle_diff(screen: AppScreen) -> None:
    screen.get_view(QueueView).toggle_diff()


def toggle_source(screen: AppScreen) -> None:
    screen.get_view(QueueView).toggle_source()
