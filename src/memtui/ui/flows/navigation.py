"""Move the cursor, the focus and the view."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from memtui.model.profile import Profile
from memtui.ui.widgets.line_view import LineView

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen


def _focused(screen: "MainScreen") -> LineView:
    return screen.focused if isinstance(screen.focused, LineView) else screen.view.rows


def step(lines: int) -> Callable[["MainScreen"], None]:
    return lambda screen: _focused(screen).step(lines)


def turn_page(pages: int) -> Callable[["MainScreen"], None]:
    return lambda screen: _focused(screen).step(pages * _focused(screen).page)


def scroll_detail(halves: int) -> Callable[["MainScreen"], None]:
    return lambda screen: screen.view.detail.step(halves * max(1, screen.view.detail.page // 2))


def go_in(screen: "MainScreen") -> None:
    row = screen.view.rows.current
    if isinstance(row, Profile):
        screen.layers_view.profile_name = row.name
        screen.layers_view.rebuild()
    elif screen.view is screen.history_view and (memory := screen.view.memory):
        screen.open_view(screen.layers_view)
        screen.layers_view.reveal(memory)
    else:
        screen.set_focus(screen.view.rows if screen.is_typing else screen.view.detail)


def select_all(screen: "MainScreen") -> None:
    rows = screen.view.rows
    rows.mark_all(len(rows.marked) < len(rows.items))


def search(screen: "MainScreen") -> None:
    screen.open_view(screen.layers_view)
    screen.layers_view.start_search()


def jump(to_end: bool) -> Callable[["MainScreen"], None]:
    return lambda screen: _focused(screen).jump(to_end)


def go_to(position: int) -> Callable[["MainScreen"], None]:
    return lambda screen: screen.open_view(screen.tabs[position])


def back(screen: "MainScreen") -> None:
    if screen.view in screen.tabs or screen.view.has_inner_state:
        screen.view.back()
    else:
        screen.leave_walk()
