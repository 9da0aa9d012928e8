"""Go from the row under the cursor to what it is about."""

from memtui.model.inbox import WorkItem
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.queries.inbox.messages import Thread
from memtui.queries.start.saving import Fitting
from memtui.queries.start.todo import Place, Todo
from memtui.ui.action import AppScreen
from memtui.ui.features.budget.fit import FitView
from memtui.ui.features.budget.weights import WeightsView, open_weights
from memtui.ui.features.changes.view import ChangesView
from memtui.ui.features.health.findings import HealthView
from memtui.ui.features.inbox.view import InboxView
from memtui.ui.features.layers.outline import OutlineView, open_outline
from memtui.ui.features.layers.pairs import PairsView
from memtui.ui.features.layers.view import LayersView
from memtui.ui.features.lifecycle.history import HistoryView
from memtui.ui.features.lifecycle.tidy import open_tidy
from memtui.ui.features.queue.view import QueueView
from memtui.ui.view_names import LAYERS


def open_row(screen: AppScreen) -> None:
    """Go to what the row under the cursor is about. For most rows that is the detail pane."""
    view = screen.view
    row = view.rows.current
    if isinstance(row, Todo):
        _go_to(screen, row)
    elif isinstance(row, Profile):
        open_weights(screen)
    elif isinstance(view, OutlineView | FitView | HealthView) and view.can_fold:
        view.toggle_fold()
    elif isinstance(view, HistoryView | HealthView | PairsView) and view.memory:
        _show_memory(screen, view.memory)
    elif isinstance(view, LayersView | WeightsView | ChangesView) and view.memory and not view.is_typing:
        open_outline(screen)
    else:
        view.screen.set_focus(view.rows if view.is_typing else view.detail)


def _show_memory(screen: AppScreen, memory: Memory) -> None:
    if memory.is_block:
        open_outline(screen)
    else:
        screen.open_tab(LAYERS)
        screen.get_view(LayersView).reveal(memory)


def _go_to(screen: AppScreen, todo: Todo) -> None:
    """Go from a row of Start here to the place where it is done."""
    match todo.place, todo.target:
        case Place.CHANGES, frozenset(keys):
            changes = screen.get_view(ChangesView)
            screen.open_view(changes)
            changes.clear_filters()
            changes.rows.select(next((row.key for row in changes.rows.items if row.key in keys), ""))
        case Place.HEALTH, str(rule):
            health = screen.get_view(HealthView)
            screen.open_view(health)
            health.show_only(rule)
        case Place.INBOX, Thread() | WorkItem() as item:
            inbox = screen.get_view(InboxView)
            screen.open_view(inbox)
            inbox.reveal(item)
        case Place.QUEUE, frozenset(ids):
            queue = screen.get_view(QueueView)
            screen.open_view(queue)
            queue.clear_filters()
            waiting = (item.proposal.id for item in queue.loaded.queue if item.proposal.id in ids)
            queue.rows.select(next(waiting, ""))
        case Place.FIT, Fitting(plan, moves):
            fit = screen.get_view(FitView)
            screen.open_view(fit)
            fit.start(plan, dict(moves))
        case Place.TIDY, str(ref):
            open_tidy(screen)
            screen.view.rows.select(ref)
