"""List the views, and move between them."""

from functools import partial

from memtui.model.inbox import Incident, Task
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.proposal import Proposal
from memtui.queries.inbox.messages import Thread
from memtui.queries.start.todo import Todo
from memtui.ui.action import Action, AppScreen, Topic
from memtui.ui.features.budget.fit import FitView
from memtui.ui.features.budget.profiles import BudgetView
from memtui.ui.features.budget.weights import WeightsView, open_weights
from memtui.ui.features.changes.view import ChangesView
from memtui.ui.features.governance.audit import AuditView
from memtui.ui.features.health.findings import HealthView
from memtui.ui.features.inbox.view import InboxView
from memtui.ui.features.layers.outline import OutlineView, open_outline
from memtui.ui.features.layers.pairs import PairsView
from memtui.ui.features.layers.view import LayersView
from memtui.ui.features.lifecycle.history import HistoryView
from memtui.ui.features.lifecycle.tidy import CloseView, TidyView
from memtui.ui.features.navigation.going import go_to
from memtui.ui.features.queue.view import QueueView
from memtui.ui.view import View

TAB_VIEWS: tuple[type[View], ...] = (
    LayersView,
    QueueView,
    InboxView,
    ChangesView,
    HealthView,
    BudgetView,
    AuditView,
)
SUB_VIEWS: tuple[type[View], ...] = (
    HistoryView,
    TidyView,
    CloseView,
    WeightsView,
    FitView,
    OutlineView,
    PairsView,
)


def open_tab(screen: AppScreen, view_type: type[View]) -> None:
    screen.open_view(screen.get_view(view_type))


def cycle_tabs(screen: AppScreen, direction: int) -> None:
    position = TAB_VIEWS.index(type(screen.tab)) + direction
    open_tab(screen, TAB_VIEWS[position % len(TAB_VIEWS)])


def open_row(screen: AppScreen) -> None:
    """Go to what the row under the cursor is about. For most rows that is the detail pane."""
    view = screen.view
    row = view.rows.current
    if isinstance(row, Todo):
        go_to(screen, row)
    elif isinstance(row, Profile):
        open_weights(screen)
    elif isinstance(view, OutlineView | FitView | HealthView) and view.can_fold:
        view.toggle_fold()
    elif isinstance(view, HistoryView | HealthView | PairsView) and view.memory:
        _show_in_its_tab(screen, view.memory)
    elif isinstance(view, LayersView | WeightsView | ChangesView) and view.memory and not view.is_typing:
        open_outline(screen)
    else:
        view.screen.set_focus(view.rows if view.is_typing else view.detail)


def _show_in_its_tab(screen: AppScreen, target: object) -> None:
    match target:
        case Memory() if target.is_block:
            open_outline(screen)
        case Memory():
            open_tab(screen, LayersView)
            screen.get_view(LayersView).reveal(target)
        case Thread() | Incident() | Task():
            open_tab(screen, InboxView)
            screen.get_view(InboxView).reveal(target)
        case Profile():
            _select_row(screen, BudgetView, target.name)
        case Proposal():
            _select_row(screen, QueueView, target.id)
        case _:
            screen.view.screen.set_focus(screen.view.detail)


def _select_row(screen: AppScreen, view_type: type[View], row_key: str) -> None:
    open_tab(screen, view_type)
    screen.view.clear_filters()
    screen.view.rows.select(row_key)


def back(screen: AppScreen) -> None:
    if screen.view.back():
        return
    if screen.view is screen.tab:
        screen.view.clear_filters()
    else:
        screen.leave_view()


def _tab_action(number: int, view_type: type[View]) -> Action:
    return Action(
        name=view_type.label.lower(),
        keys=str(number),
        description=f"Go to {view_type.label}",
        run=partial(open_tab, view_type=view_type),
        group=Topic.MOVE,
        order=130 + number,
    )


ACTIONS = [
    Action(name="open", keys="enter", description="Open the row, or a memory's outline",
           group=Topic.MOVE, order=110, while_typing=True, run=open_row),
    Action(name="back", keys="escape", description="Go back, or clear the selection, search or filter",
           group=Topic.MOVE, order=120, while_typing=True, run=back),
    *(_tab_action(number, view_type) for number, view_type in enumerate(TAB_VIEWS, 1)),
    Action(name="next-tab", keys="right_square_bracket", description="Next tab",
           group=Topic.MOVE, order=140, run=partial(cycle_tabs, direction=1)),
    Action(name="previous-tab", keys="left_square_bracket", description="Previous tab",
           group=Topic.MOVE, order=150, run=partial(cycle_tabs, direction=-1)),
    Action(name="quit", keys="q,ctrl+c", description="Quit",
           group=Topic.MORE, order=80, run=lambda screen: screen.app.exit()),
]  # fmt: skip
