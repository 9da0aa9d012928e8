"""Condense proposals, memories and incidents: one form for a title, a rule and a why."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

from memtui.actions.engine.moving import MoveOptions
from memtui.actions.lifecycle.defaults import default_promotion, default_short_form_layer
from memtui.actions.queue.approve import with_real_destination
from memtui.actions.queue.approve_condensed import ApproveCondensed
from memtui.actions.queue.condense import Condense
from memtui.actions.queue.drafts import condense_request
from memtui.model.layer import LADDER, Layer
from memtui.model.memory import Memory
from memtui.queries.inbox.incidents import incident_as_memory
from memtui.queries.lifecycle.availability import why_not_condensable
from memtui.queries.lifecycle.short_form import ShortForm, read_short_form, suggest_short_form
from memtui.queries.lookup import find_memory
from memtui.queries.queue.condensing import why_only_whole
from memtui.ui.action import AppScreen
from memtui.ui.availability import check_memories, needs_row
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.features.drafting.form import Drafting
from memtui.ui.features.inbox.view import InboxView
from memtui.ui.features.queue.view import QueueView
from memtui.ui.forms import layer_field, move_fields, move_options


def needs_condensable(screen: AppScreen) -> str:
    if isinstance(screen.view, InboxView):
        return needs_row(screen)
    return check_memories(screen, lambda memory: why_not_condensable(memory, Layer.POLICY))


async def condense(screen: AppScreen) -> None:
    view = screen.view
    if isinstance(view, InboxView):
        originals = [incident_as_memory(incident) for incident in view.incidents.chosen]
        names = tuple(original.ref for original in originals)
    else:
        names = view.joined_refs
        originals = [find_memory(screen.snapshot, name) for name in names]
    layers = [to for to in LADDER if not any(why_not_condensable(memory, to) for memory in originals)]
    default = default_short_form_layer(screen.snapshot, originals)

    def build(values: Values) -> Condense:
        return Condense(names, _short_form(values), Layer(values["to"]), _options(values))

    fields = await _fields(screen, originals, layers, default)
    await screen.review("condense", build, fields, form=_drafting(screen, originals).form)


def needs_condensable_proposals(screen: AppScreen) -> str:
    for proposal in screen.get_view(QueueView).proposals:
        objection = why_only_whole(proposal, Layer.POLICY)
        if objection:
            return objection
    return needs_row(screen)


async def approve_condensed(screen: AppScreen) -> None:
    view = screen.get_view(QueueView)
    ids, proposals = view.proposal_ids, view.proposals
    originals = list({each.subject.ref: each.subject for each in proposals if each.subject}.values())
    layers = [to for to in LADDER if not any(why_only_whole(proposal, to) for proposal in proposals)]
    asked = {with_real_destination(screen.snapshot, proposal).to for proposal in proposals}
    default = next((to for to in reversed(layers) if to in asked), layers[0])

    def build(values: Values) -> ApproveCondensed:
        to = Layer(values["to"])
        return ApproveCondensed(ids, _options(values), to, is_shown=True, form=_short_form(values))

    fields = await _fields(screen, originals, layers, default)
    await screen.review("approve", build, fields, view.notice, form=_drafting(screen, originals).form)


def _drafting(screen: AppScreen, originals: Sequence[Memory]) -> Drafting:
    def fill(text: str) -> Values:
        form = read_short_form(text)
        # A title or a why that the draft lacks stays as it is in the form.
        return {name: value for name, value in asdict(form).items() if value}

    return Drafting(partial(condense_request, screen.snapshot, originals), fill)


async def _fields(
    screen: AppScreen, originals: Sequence[Memory], layers: Sequence[Layer], default: Layer
) -> list[Field]:
    form = await screen.backend.run(lambda _: suggest_short_form(originals))
    _, enforced_by = default_promotion(screen.snapshot, originals)
    others = move_fields(screen.snapshot, enforced_by)
    return [
        Field("title", "Title", value=form.title),
        Field("rule", "Rule", value=form.rule, placeholder="what agents should do", lines=7),
        Field("why", "Why", value=form.why, placeholder="the reason for it", lines=3),
        layer_field(layers, default),
        *(replace(field, only_if_asked=True) for field in others if field.name not in ("why", "line")),
    ]


def _short_form(values: Values) -> ShortForm:
    return ShortForm(values["title"], values["rule"], values["why"])


def _options(values: Values) -> MoveOptions:
    return move_options({**values, "why": ""})
