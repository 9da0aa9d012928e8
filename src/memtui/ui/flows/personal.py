"""Choose a theme, and rebind a key."""

from typing import TYPE_CHECKING

from memtui.curator import preferences
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.dialogs.prompt import Prompt
from memtui.ui.theming import apply_theme

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen


async def choose_theme(screen: "MainScreen") -> None:
    options = [Option(name, name, "✓ on" * (name == screen.app.theme)) for name in preferences.theme_names()]
    if chosen := await screen.ask(Picker("Which theme?", options, writes=True)):
        apply_theme(screen.app, preferences.choose_theme(chosen.value))
        screen.view.rebuild()


async def choose_keys(screen: "MainScreen") -> None:
    from memtui.ui.keymap import rebind  # late: it needs the table, which needs this

    options = [Option(action.description, action, " ".join(action.key_names)) for action in screen.actions]
    if chosen := await screen.ask(Picker("Give which action another key?", options)):
        keys = await screen.ask(
            Prompt(chosen.label, placeholder="such as a, ctrl+a or f2; empty for its usual keys", writes=True)
        )
        if keys is not None:
            action = rebind(chosen.value.name, keys.strip() or None)
            screen.bind_keys()
            screen.open_view(screen.view)
            screen.tell(f"{' '.join(action.key_names)}: {action.description}")
