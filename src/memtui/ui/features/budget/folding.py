"""Fold an index's entries into hub notes, and unfold them."""

from collections.abc import Sequence

from memtui.actions.budget.fold import Fold
from memtui.actions.budget.unfold import Unfold
from memtui.model.hubs import is_hub_note
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.folding import fold_groups, why_not_foldable
from memtui.queries.budget.hubs import hub_hook
from memtui.queries.budget.index_notes import hub_meant_by
from memtui.ui.action import AppScreen
from memtui.ui.availability import check_memories
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.forms import REASON


def _hub_fields(snapshot: Snapshot, chosen: Sequence[Memory]) -> list[Field]:
    """Ask about the hub, if there will be only one."""
    groups = [group for group in fold_groups(snapshot, chosen) if group.entries]
    if len(groups) != 1:
        return []
    hubs = [memory.path.rpartition("/")[2] for memory in snapshot.memories if is_hub_note(memory)]

    def is_new(values: Values) -> bool:
        return not values["hub"].strip()

    return [
        Field("title", "Title", groups[0].title, applies=is_new),
        Field("hook", "Hook", placeholder=hub_hook(groups[0].entries), applies=is_new),
        Field("hub", "Into", placeholder="a hub that exists; empty for a new one", suggestions=hubs),
    ]


async def fold(screen: AppScreen) -> None:
    snapshot, chosen, refs = screen.snapshot, screen.view.memories, screen.view.memory_refs
    fields = await screen.backend.run(lambda _: _hub_fields(snapshot, chosen))

    def build(values: Values) -> Fold:
        return Fold(
            refs,
            title=values.get("title", ""),
            hook=values.get("hook", ""),
            into=values.get("hub", ""),
            reason=values["reason"],
        )

    await screen.review("fold", build, [*fields, REASON])


async def unfold(screen: AppScreen) -> None:
    await screen.perform("unfold", Unfold(screen.view.memory_refs))


def needs_hubs(screen: AppScreen) -> str:
    def why_not(memory: Memory) -> str:
        return "" if hub_meant_by(screen.snapshot, memory) else "it is not a hub note, or the line of one"

    return check_memories(screen, why_not)


def needs_foldable(screen: AppScreen) -> str:
    return check_memories(screen, why_not_foldable)
