"""List the tabs, and move between them. A tab's view is imported when it is first needed."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from memtui.ui.action import Action, AppScreen, Topic
from memtui.ui.backend import Backend, Loaded
from memtui.ui.features.drafting.waiting import is_waiting, stop_waiting
from memtui.ui.features.layers.view import LayersView
from memtui.ui.late import LateModule
from memtui.ui.view import View
from memtui.ui.view_names import AUDIT, BUDGET, CHANGES, HEALTH, INBOX, LAYERS, QUEUE

if TYPE_CHECKING:
    from memtui.ui.features.budget import profiles as budget
    from memtui.ui.features.changes import view as changes
    from memtui.ui.features.governance import audit
    from memtui.ui.features.health import findings as health
    from memtui.ui.features.inbox import view as inbox
    from memtui.ui.features.navigation import going
    from memtui.ui.features.queue import view as queue
else:
    budget = LateModule("memtui.ui.features.budget.profiles")
    changes = LateModule("memtui.ui.features.changes.view")
    audit = LateModule("memtui.ui.features.governance.audit")
    health = LateModule("memtui.ui.features.health.findings")
    inbox = LateModule("memtui.ui.features.inbox.view")
    going = LateModule("memtui.ui.features.navigation.going")
    queue = LateModule("memtui.ui.features.queue.view")

TAB_VIEWS: dict[str, Callable[[Backend, Loaded], View]] = {
    LAYERS: LayersView,
    QUEUE: queue.QueueView,
    INBOX: inbox.InboxView,
    CHANGES: changes.ChangesView,
    HEALTH: health.HealthView,
    BUDGET: budget.BudgetView,
    AUDIT: audit.AuditView,
}
TABS_WITH_BADGES = (QUEUE, INBOX, CHANGES, HEALTH)
"""Their views are made soon after launch, since the header shows what they count."""


def open_tab(screen: AppScreen, label: str) -> None:
    screen.open_tab(label)


def cycle_tabs(screen: AppScreen, direction: int) -> None:
    labels = list(TAB_VIEWS)
    position = labels.index(screen.tab.label) + direction
    screen.open_tab(labels[position % len(labels)])


def back(screen: AppScreen) -> None:
    if screen.view.back():
        return
    if screen.view is not screen.tab:
        screen.leave_view()
    elif is_waiting(screen.app):
        stop_waiting(screen.app)
        screen.tell("The review was cancelled.")
    else:
        screen.view.clear_filters()


def _tab_action(number: int, label: str) -> Action:
    return Action(
        name=label.lower(),
        keys=str(number),
        description=f"Go to {label}",
        run=partial(open_tab, label=label),
        group=Topic.MOVE,
        order=130 + number,
    )


ACTIONS = [
    Action(name="open", keys="enter", description="Open the row, or a memory's outline",
           group=Topic.MOVE, order=110, while_typing=True, run=going.open_row),
    Action(name="back", keys="escape", description="Go back, or clear the selection, search or filter",
           group=Topic.MOVE, order=120, while_typing=True, run=back),
    *(_tab_action(number, label) for number, label in enumerate(TAB_VIEWS, 1)),
    Action(name="next-tab", keys="right_square_bracket", description="Next tab",
           group=Topic.MOVE, order=140, run=partial(cycle_tabs, direction=1)),
    Action(name="previous-tab", keys="left_square_bracket", description="Previous tab",
           group=Topic.MOVE, order=150, run=partial(cycle_tabs, direction=-1)),
    Action(name="quit", keys="q,ctrl+c", description="Quit",
           group=Topic.MORE, order=80, run=lambda screen: screen.app.exit()),
]  # fmt: skip
