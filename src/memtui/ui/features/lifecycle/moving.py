"""Promote and demote memories, and promote a passage of one."""

from collections.abc import Sequence

from memtui.actions.lifecycle.defaults import default_promotion
from memtui.actions.lifecycle.excerpt import Excerpt, passage_of
from memtui.actions.lifecycle.promote import Move
from memtui.model.layer import LADDER, Layer
from memtui.queries.lifecycle.availability import destinations, why_unmovable
from memtui.ui.action import Action, AppScreen, Target, Topic
from memtui.ui.availability import needs_memories, needs_memory
from memtui.ui.dialogs.passage import PassageDialog
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.features.lifecycle.writing import reveal_result
from memtui.ui.forms import layer_field, move_fields, move_options
from memtui.ui.view_names import LAYERS, MEMORY_VIEWS


def needs_promotable(screen: AppScreen) -> str:
    return needs_memories(screen) or why_unmovable(screen.view.memories, upward=True)


async def promote(screen: AppScreen) -> None:
    await _move(screen, "promote", destinations(screen.view.memories, upward=True))


def needs_demotable(screen: AppScreen) -> str:
    return needs_memories(screen) or why_unmovable(screen.view.memories, upward=False)


async def demote(screen: AppScreen) -> None:
    await _move(screen, "demote", destinations(screen.view.memories, upward=False))


async def _move(screen: AppScreen, verb: str, layers: Sequence[Layer]) -> None:
    refs = screen.view.memory_refs
    default_layer, enforced_by = None, ""
    if Layer.POLICY in layers:
        default_layer, enforced_by = default_promotion(screen.snapshot, screen.view.memories)
    fields = [layer_field(layers, default_layer), *move_fields(screen.snapshot, enforced_by)]
    await screen.review(verb, lambda values: Move(refs, Layer(values["to"]), move_options(values)), fields)


async def promote_passage(screen: AppScreen) -> None:
    source = screen.view.memory
    assert source
    span = await screen.ask(PassageDialog(source))
    if not span:
        return
    first, last = span
    title = passage_of(source, first, last)[0]
    fields = [Field("title", "Title", value=title), layer_field(LADDER[1:]), *move_fields(screen.snapshot)]

    def build(values: Values) -> Excerpt:
        return Excerpt(
            source.ref,
            first=first,
            last=last,
            to=Layer(values["to"]),
            title=values["title"],
            options=move_options(values),
            expect=(source.hash,),
        )

    applied = await screen.review("promote", build, fields)
    if applied:
        reveal_result(screen, applied)


ACTIONS = [
    Action(name="promote", keys="p", description="Promote to a higher layer", footer="promote",
           group=Topic.CHANGE, order=30, views=MEMORY_VIEWS, target=Target.SELECTION,
           run=promote, why_not=needs_promotable),
    Action(name="demote", keys="P", description="Demote to a lower layer",
           group=Topic.CHANGE, order=90, views=(LAYERS,), target=Target.SELECTION,
           run=demote, why_not=needs_demotable),
    Action(name="passage", keys="V", description="Promote a passage of it",
           group=Topic.CHANGE, order=100, views=MEMORY_VIEWS, target=Target.ONE_ROW,
           run=promote_passage, why_not=needs_memory),
]  # fmt: skip
