"""List the tasks. The list is never stored, so it cannot get out of date."""

from memtui.model.inbox import LONG_AGO, Task
from memtui.model.snapshot import Snapshot


def list_tasks(
    snapshot: Snapshot, with_ended: bool = False, role: str = "", workstream: str = ""
) -> list[Task]:
    """Return the tasks by priority, then oldest first. A task with no role matches every role."""
    tasks = (
        task
        for task in snapshot.tasks
        if (with_ended or not task.status.is_end)
        and (not role or task.role.casefold() in ("", role.casefold()))
        and workstream.casefold() in ("", task.workstream.casefold())
    )
    return sorted(
        tasks, key=lambda task: (task.status.is_end, task.priority.rank, task.time or LONG_AGO, task.id)
    )
