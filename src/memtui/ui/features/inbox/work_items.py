"""What the actions on messages, incidents and tasks share."""

from collections.abc import Callable, Sequence

from memtui.actions.engine.plan import Intent
from memtui.curator.curator import Applied
from memtui.model.inbox import Priority
from memtui.ui.action import AppScreen
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.features.inbox.view import InboxView


def priority_field(value: Priority = Priority.NORMAL) -> Field:
    return Field("priority", "Priority", value=value, options=[priority.value for priority in Priority])


def open_inbox(screen: AppScreen) -> InboxView:
    view = screen.get_view(InboxView)
    if screen.view is not view:
        screen.open_view(view)
    return view


def reveal_work_item(screen: AppScreen, applied: Applied | None) -> None:
    """Go to the incident or the task that a change has written, if it was made."""
    if applied is None:
        return
    paths = {subject.path for subject in applied.plan.change.subjects}
    for item in (*screen.snapshot.incidents, *screen.snapshot.tasks):
        if item.path in paths:
            open_inbox(screen).reveal(item)
            return


async def create_work_item(
    screen: AppScreen, build: Callable[[Values], Intent], fields: Sequence[Field]
) -> None:
    """Ask for a title and the other fields, then put the cursor on the new item."""
    reveal_work_item(screen, await screen.review("save", build, [Field("title", "Title"), *fields]))
