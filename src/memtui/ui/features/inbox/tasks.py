"""Add tasks, and claim, finish or change them."""

from memtui.actions.inbox.tasks import AddTask, SetTask
from memtui.model.inbox import Priority, Task, TaskStatus
from memtui.ui.action import AppScreen
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.features.inbox.view import InboxView
from memtui.ui.features.inbox.work_items import create_work_item, open_inbox, priority_field
from memtui.ui.forms import workstream_field


def go_to_tasks(screen: AppScreen) -> None:
    view = open_inbox(screen)
    view.open_pane(view.tasks)


def toggle_ended(screen: AppScreen) -> None:
    view = screen.get_view(InboxView)
    view.tasks.shows_ended = not view.tasks.shows_ended
    view.rebuild()


async def new_task(screen: AppScreen) -> None:
    fields = [
        priority_field(),
        Field("role", "Role", placeholder="anyone"),
        workstream_field(screen.snapshot),
        Field("body", "Text"),
    ]

    def build(values: Values) -> AddTask:
        return AddTask(
            values["title"],
            body=values["body"],
            role=values["role"],
            priority=Priority(values["priority"]),
            workstream=values["workstream"],
        )

    await create_work_item(screen, build, fields)


def needs_task(screen: AppScreen) -> str:
    return "" if isinstance(screen.view.rows.current, Task) else "there is no task under the cursor"


async def update_task(screen: AppScreen) -> None:
    task = screen.view.rows.current
    assert isinstance(task, Task)
    fields = [
        Field("status", "Status", value=task.status, options=list(TaskStatus)),
        Field("note", "Note"),
        priority_field(task.priority),
        Field("role", "Role", value=task.role, placeholder="anyone"),
        workstream_field(screen.snapshot, task.workstream),
    ]

    def build(values: Values) -> SetTask:
        return SetTask(
            task.path,
            status=None if values["status"] == task.status else TaskStatus(values["status"]),
            note=values["note"],
            role=values["role"],
            priority=Priority(values["priority"]),
            workstream=values["workstream"],
        )

    await screen.review("save", build, fields)


def needs_open_task(screen: AppScreen) -> str:
    task = screen.view.rows.current
    if isinstance(task, Task) and task.status.is_end:
        return f"it has ended already, as {task.status}"
    return needs_task(screen)


async def finish_task(screen: AppScreen) -> None:
    await screen.perform("finish", SetTask(screen.view.row_path, TaskStatus.COMPLETE))
