"""Help and the palette. Both list the current view's part of the action table."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from memtui.ui.action import BUDGET, FIT, HEALTH, HISTORY, INBOX, INCIDENTS, LAYERS, QUEUE, REVIEW, Action
from memtui.ui.availability import why_unavailable
from memtui.ui.dialogs.dialog import TextDialog
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.render.memory import LOAD_GLYPHS
from memtui.ui.render.parts import Divider, Hanging

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen


_MARKS = {
    LAYERS: "  ".join(f"{glyph} {load}" for load, glyph in LOAD_GLYPHS.items()),
    QUEUE: "! risky  ✗ a gate is not met  ✓ ready  ↳ a rewording of the one above",
    HEALTH: "✗ error  ⚠ warning  · note",
    INBOX: "!! critical  ! high  ● normal  · low  ✓ acknowledged\n"
    "? unverified  × repeats  ↩ replies  ⚠ tampered with",
    INCIDENTS: "● open  ◐ mitigated  ✓ resolved",
    BUDGET: "┃ the limit  ! over it  ✂ a loader cuts something",
    FIT: "▫ to the archive  ○ on demand  ? its boundary is in doubt",
    HISTORY: "◆ the version that the others are compared with  ? a link that leads nowhere",
    REVIEW: "+ added  ~ changed  - removed  = unchanged",
}


def _help_page(view: str, actions: Sequence[Action]) -> Iterator[RenderableType]:
    for group, members in groupby(actions, lambda action: action.group):
        yield Divider(group)
        for action in members:
            yield Hanging(Text(f"{' '.join(action.key_names):<17}", "key"), Text(action.description))
    yield Divider("Marks")
    yield Text(f"{_MARKS.get(view, '')}\n≈ Tokens are an estimate.".strip())


async def show_help(screen: "MainScreen") -> None:
    view, actions = screen.view.label, screen.actions
    await screen.ask(TextDialog(f"Keys in {view}", lambda: _help_page(view, actions)))


async def palette(screen: "MainScreen") -> None:
    options = [
        Option(action.description, action, action.key_names[0], not why_unavailable(action, screen))
        for action in screen.actions
        if action.run is not palette
    ]
    if chosen := await screen.ask(Picker("Do what?", options)):
        screen.after_flow = chosen.value
