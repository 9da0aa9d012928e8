"""Move the cursor, the focus and the view."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from memtui.model.inbox import Incident, Task
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.proposal import Proposal
from memtui.queries.inbox.brief import Line
from memtui.queries.inbox.messages import Thread
from memtui.ui.flows import budget
from memtui.ui.views.view import View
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
        budget.open_weights(screen, row)
    elif screen.view in (screen.history_view, screen.health_view) and screen.view.memory:
        _go_to_home(screen, screen.view.memory)
    elif isinstance(row, Line) and row.target:
        _go_to_home(screen, screen.view.memory or row.target)
    else:
        screen.set_focus(screen.view.rows if screen.is_typing else screen.view.detail)


def _go_to_home(screen: "MainScreen", target: object) -> None:
    """To the tab in which it can be acted on."""
    view: View
    match target:
        case Memory():
            screen.open_view(screen.layers_view)
            screen.layers_view.reveal(target)
            return
        case Thread():
            view, key = screen.inbox_view, screen.inbox_view.key(target)
        case Incident() | Task():
            view, key = screen.tasks_view if isinstance(target, Task) else screen.incidents_view, target.path
        case Profile():
            view, key = screen.budget_view, target.name
        case Proposal():
            view, key = screen.queue_view, target.id
        case _:
            screen.set_focus(screen.view.detail)
            return
    screen.open_view(view)
    view.clear_filters()
    view.rows.select(key)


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
