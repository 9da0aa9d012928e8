"""Choose a theme, and change an action's keys."""

from memtui.curator import preferences
from memtui.ui.action import AppScreen, actions_in_view
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.dialogs.prompt import Prompt
from memtui.ui.theming import apply_theme


async def choose_theme(screen: AppScreen) -> None:
    options = []
    for name in preferences.theme_names():
        note = "✓ on" if name == screen.app.theme else ""
        options.append(Option(name, name, note))
    chosen = await screen.ask(Picker("Which theme?", options, writes=True))
    if chosen:
        apply_theme(screen.app, preferences.choose_theme(chosen.value))
        screen.view.rebuild()


async def choose_keys(screen: AppScreen) -> None:
    options = [
        Option(action.description, action, " ".join(action.key_names)) for action in actions_in_view(screen)
    ]
    chosen = await screen.ask(Picker("Change the key of which action?", options))
    if not chosen:
        return
    hint = "such as a, ctrl+a or f2; empty for its default keys"
    keys = await screen.ask(Prompt(chosen.label, placeholder=hint, writes=True))
    if keys is not None:
        action = screen.rebind(chosen.value.name, keys.strip() or None)
        screen.tell(f"{' '.join(action.key_names)}: {action.description}")
