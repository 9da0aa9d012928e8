"""Go from a row of Start here to the place where it is done."""

from memtui.model.inbox import WorkItem
from memtui.queries.inbox.messages import Thread
from memtui.queries.start.saving import Fitting
from memtui.queries.start.todo import Place, Todo
from memtui.ui.action import AppScreen
from memtui.ui.features.budget.fit import FitView
from memtui.ui.features.changes.view import ChangesView
from memtui.ui.features.health.findings import HealthView
from memtui.ui.features.inbox.view import InboxView
from memtui.ui.features.lifecycle.tidy import open_tidy
from memtui.ui.features.queue.view import QueueView


def go_to(screen: AppScreen, todo: Todo) -> None:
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
