"""The Tasks tab: add tasks, and claim, finish or change them."""

from collections.abc import Iterable, Sequence

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.inbox.tasks import AddTask, SetTask
from memtui.model.inbox import Priority, Task, TaskStatus
from memtui.queries.inbox.tasks import list_tasks
from memtui.ui.action import Action, AppScreen, Target, Topic
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.features.inbox.work_items import WorkItemView, create_work_item, priority_field
from memtui.ui.forms import workstream_field
from memtui.ui.render.inbox import task_page, task_row
from memtui.ui.view import with_headings
from memtui.ui.view_names import LAYERS, TASKS
from memtui.ui.widgets.row_list import Group


class TasksView(WorkItemView[Task]):
    label = TASKS
    shows_ended = False

    def draw_row(self, item: Task) -> tuple[Text, Text]:
        return task_row(item)

    def build_rows(self) -> Sequence[Task | Group]:
        tasks = list_tasks(self.snapshot, self.shows_ended)
        title = "All tasks" if self.shows_ended else "Open tasks"
        self.rows.set_title(f"{title} {len(tasks)}")
        self.rows.empty_text = "No open tasks. Press n to add one, or f to show those that have ended."
        return with_headings(tasks, lambda task: "ended" if task.status.is_end else task.priority)

    def detail_page(self, item: Task) -> Iterable[RenderableType]:
        return task_page(self.snapshot, item)


def toggle_ended(screen: AppScreen) -> None:
    view = screen.get_view(TasksView)
    view.shows_ended = not view.shows_ended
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


ACTIONS = [
    Action(name="set-task", keys="S", description="Claim, end or change the task", footer="update",
           group=Topic.WORK, order=110, views=(TASKS,), target=Target.ONE_ROW,
           run=update_task, why_not=needs_task),
    Action(name="new-task", keys="n", description="Add a task", footer="new",
           group=Topic.WORK, order=120, views=(TASKS,), run=new_task),
    Action(name="ended", keys="f", description="Show or hide the tasks that have ended", footer="ended",
           group=Topic.WORK, order=130, views=(TASKS,), run=toggle_ended),
    Action(name="set-own-task", keys="S", description="Claim, end or change the task",
           group=Topic.CHANGE, order=120, views=(LAYERS,), target=Target.ONE_ROW,
           run=update_task, why_not=needs_task),
]  # fmt: skip
