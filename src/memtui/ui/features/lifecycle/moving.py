"""Promote and demote memories and blocks."""

from collections.abc import Sequence

from memtui.actions.lifecycle.defaults import default_promotion
from memtui.actions.lifecycle.promote import Move
from memtui.model.layer import Layer
from memtui.queries.lifecycle.availability import destinations, why_unmovable
from memtui.queries.lookup import find_memory
from memtui.ui.action import AppScreen
from memtui.ui.availability import needs_memories
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.forms import layer_field, move_fields, move_options


def needs_promotable(screen: AppScreen) -> str:
    return needs_memories(screen) or why_unmovable(screen.view.memories, upward=True)


async def promote(screen: AppScreen) -> None:
    await _move(screen, "promote", destinations(screen.view.memories, upward=True))


def needs_demotable(screen: AppScreen) -> str:
    return needs_memories(screen) or why_unmovable(screen.view.memories, upward=False)


async def demote(screen: AppScreen) -> None:
    await _move(screen, "demote", destinations(screen.view.memories, upward=False))


async def _move(screen: AppScreen, verb: str, layers: Sequence[Layer]) -> None:
    refs = screen.view.joined_refs
    default_layer, enforced_by = None, ""
    if Layer.POLICY in layers:
        default_layer, enforced_by = default_promotion(screen.snapshot, screen.view.memories)
    fields = [layer_field(layers, default_layer), *move_fields(screen.snapshot, enforced_by)]
    first = find_memory(screen.snapshot, refs[0])
    if first.is_block and len(refs) == 1:
        fields.insert(1, Field("title", "Title", value=first.title))

    def build(values: Values) -> Move:
        return Move(refs, Layer(values["to"]), move_options(values), title=values.get("title", ""))

    await screen.review(verb, build, fields)
