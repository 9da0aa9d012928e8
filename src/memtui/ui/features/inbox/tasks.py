"""Add tasks, and claim, finish or change them."""

from memtui.actions.inbox.tasks import AddTask, SetTask
from memtui.model.inbox import Priority, Task, TaskStatus
from memtui.ui.action import Action, AppScreen, Target, Topic, always
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.features.inbox.view import InboxView
from memtui.ui.features.inbox.work_items import create_work_item, open_inbox, priority_field
from memtui.ui.forms import workstream_field
from memtui.ui.view_names import LAYERS, TASKS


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


ACTIONS = [
    Action(name="tasks", keys="", description="Go to the tasks",
           group=Topic.MOVE, order=139, run=go_to_tasks),
    Action(name="finish-task", keys="a", description="Mark the task as done", footer="done",
           group=Topic.WORK, order=105, views=(TASKS,), target=Target.ONE_ROW,
           run=finish_task, why_not=needs_open_task, writes_at_once=always),
    Action(name="set-task", keys="", description="Claim, end or change the task",
           group=Topic.WORK, order=110, views=(TASKS,), target=Target.ONE_ROW,
           run=update_task, why_not=needs_task),
    Action(name="new-task", keys="n", description="Add a task", footer="new",
           group=Topic.WORK, order=120, views=(TASKS,), run=new_task),
    Action(name="ended", keys="f", description="Show or hide the tasks that have ended", footer="show ended",
           group=Topic.WORK, order=130, views=(TASKS,), run=toggle_ended),
    Action(name="set-own-task", keys="", description="Claim, end or change the task",
           group=Topic.CHANGE, order=120, views=(LAYERS,), target=Target.ONE_ROW,
           run=update_task, why_not=needs_task),
]  # fmt: skip
