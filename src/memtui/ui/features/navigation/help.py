"""The menu, which lists what applies to the row, and the palette, which lists every action."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from memtui.ui.action import Action, AppScreen, Target, Topic, actions_in_view
from memtui.ui.availability import why_unavailable
from memtui.ui.dialogs.dialog import TextDialog
from memtui.ui.dialogs.picker import Menu, Option
from memtui.ui.key_meanings import MEANINGS
from memtui.ui.render.parts import Divider, Hanging
from memtui.ui.view_names import TABS

_THIS_ROW = "This row"
_THIS_LIST = "This list"
_ANYWHERE = "Anywhere"
_MENU_HEADINGS = (_THIS_ROW, _THIS_LIST, _ANYWHERE, Topic.MOVE)


def _menu_heading(action: Action) -> str:
    if action.group is Topic.MOVE:
        return Topic.MOVE
    if action.target is not Target.NO_ROW:
        return _THIS_ROW
    return _ANYWHERE if set(TABS) <= set(action.views) else _THIS_LIST


def _menu_order(action: Action) -> tuple[int, bool]:
    """Sort by heading. Under each, the actions of the footer come first."""
    return _MENU_HEADINGS.index(_menu_heading(action)), not action.footer


async def show_menu(screen: AppScreen) -> Action | None:
    actions = [
        action
        for action in actions_in_view(screen)
        if action.name != "help" and not why_unavailable(action, screen)
    ]
    selected = len(screen.view.rows.marked)
    options = []
    for action in sorted(actions, key=_menu_order):
        heading = _menu_heading(action)
        if heading == _THIS_ROW and selected > 1:
            heading = f"The {selected:,} selected rows"
        options.append(
            Option(action.description, action, name=action.name, key=action.main_key, heading=heading)
        )
    chosen = await screen.ask(Menu(f"{screen.view.context}: what you can do", options))
    return chosen.value if chosen else None


def _palette_option(screen: AppScreen, action: Action) -> Option[Action]:
    if screen.view.context in action.views:
        heading, is_available = "Here", not why_unavailable(action, screen)
    else:
        heading, is_available = f"In {action.views[0]}", False
    return Option(
        action.description, action, action.name, is_available, action.name, action.main_key, heading
    )


async def show_palette(screen: AppScreen) -> Action | None:
    here = [action for action in actions_in_view(screen) if action.name != "palette"]
    elsewhere = [action for action in screen.actions.values() if screen.view.context not in action.views]
    elsewhere.sort(key=lambda action: action.views[0])
    options = [_palette_option(screen, action) for action in (*here, *elsewhere)]
    chosen = await screen.ask(Menu("All actions", options))
    if not chosen:
        return None
    if screen.view.context in chosen.value.views:
        return chosen.value
    return _go_to_view_of(screen, chosen.value)


def _go_to_view_of(screen: AppScreen, action: Action) -> Action | None:
    """Open the tab in which an action works. Return the action if it can run with no row chosen."""
    view_name = action.views[0]
    opener = screen.actions.get(view_name.lower())
    if opener and opener.group is Topic.MOVE:
        opener.run(screen)
    if screen.view.context not in action.views:
        way_there = f" Type {opener.hint} to get there." if opener else ""
        screen.tell(f"That works in the {view_name} view.{way_there}")
    elif action.target is Target.NO_ROW:
        return action
    else:
        screen.tell(f"Go to the row that you mean, then type {action.hint}.")
    return None


def _symbols_page(legend: str) -> Iterator[RenderableType]:
    yield Divider("Symbols")
    yield Text(f"{legend}\n≈ Tokens are an estimate.".strip())
    yield Divider("What each default key means")
    for key, meaning in MEANINGS.items():
        yield Hanging(Text(f"{key:<8}", "key"), Text(meaning))


async def show_symbols(screen: AppScreen) -> None:
    legend = screen.view.legend
    await screen.ask(TextDialog("Symbols and keys", lambda: _symbols_page(legend)))
