"""Render a task as a row. This is not in `inbox.py`, so that the Layers tab starts without that module."""

from rich.text import Text

from memtui.model.inbox import Priority, Task, TaskStatus
from memtui.text.display import shorten
from memtui.ui.styles import line

PRIORITY_MARKS = {Priority.CRITICAL: "!!", Priority.HIGH: "!", Priority.NORMAL: "●", Priority.LOW: "·"}
PRIORITY_STYLES = {
    Priority.CRITICAL: "blocked",
    Priority.HIGH: "warning",
    Priority.NORMAL: "workstream",
    Priority.LOW: "muted",
}
MAX_NAME_LENGTH = 14


def task_row(task: Task) -> tuple[Text, Text]:
    if task.status.is_end:
        left = Text.assemble(("☑ ", "muted"), line(task.title, "muted"))
    else:
        left = Text.assemble(("☐ ", "key"))
        if task.priority.rank < Priority.NORMAL.rank:
            left.append(f"{PRIORITY_MARKS[task.priority]} ", PRIORITY_STYLES[task.priority])
        left.append(line(task.title))
    tag: str = task.status
    if task.status is TaskStatus.CLAIMED and task.claimed_by:
        tag = task.claimed_by
    tag_style = "warning" if task.status is TaskStatus.BLOCKED else "muted"
    return left, line(shorten(tag, MAX_NAME_LENGTH), tag_style)
