"""Help and the palette. Both list the actions of the open view."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.console import RenderableType
from rich.text import Text

from memtui.ui.action import Action, AppScreen, Topic, actions_in_view
from memtui.ui.availability import why_unavailable
from memtui.ui.dialogs.dialog import TextDialog
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.render.parts import Divider, Hanging


def _help_page(actions: Sequence[Action], legend: str) -> Iterator[RenderableType]:
    for group, members in groupby(actions, lambda action: action.group):
        yield Divider(group)
        for action in members:
            keys = " ".join(action.key_names)
            yield Hanging(Text(f"{keys:<17}", "key"), Text(action.description))
    yield Divider("Symbols")
    yield Text(f"{legend}\n≈ Tokens are an estimate.".strip())


async def show_help(screen: AppScreen) -> None:
    view = screen.view
    actions = actions_in_view(screen)
    await screen.ask(TextDialog(f"Keys in {view.label}", lambda: _help_page(actions, view.legend)))


async def show_palette(screen: AppScreen) -> Action | None:
    options = [
        Option(action.description, action, action.main_key, not why_unavailable(action, screen), action.name)
        for action in actions_in_view(screen)
        if action.run is not show_palette
    ]
    chosen = await screen.ask(Picker("Choose an action", options))
    return chosen.value if chosen else None


ACTIONS = [
    Action(name="palette", keys="ctrl+p,colon", description="Find an action by name",
           group=Topic.MORE, order=60, while_typing=True, run=show_palette),
    Action(name="help", keys="question_mark,f1", description="Show the keys",
           group=Topic.MORE, order=70, while_typing=True, run=show_help),
]  # fmt: skip
