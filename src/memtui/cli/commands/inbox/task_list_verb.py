from datetime import datetime

import click

from memtui.cli.commands.inbox.output import print_findings_in
from memtui.cli.commands.inbox.shapes import task_shape
from memtui.cli.open_store import open_store
from memtui.cli.options import json_option
from memtui.cli.output import TITLE_WIDTH, print_json, print_table, warn
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.inbox import Task
from memtui.queries.inbox.tasks import list_tasks
from memtui.text.display import elapsed, shorten


@verb(HelpGroup.INBOX, "memtui task list --workstream billing")
@click.option("--all", "with_ended", is_flag=True, help="Also list the tasks that have ended.")
@click.option("--role", default="", help="Only tasks for this role, or for any role.")
@click.option("--workstream", default="", help="Only tasks of this workstream.")
@json_option
def task_list_verb(with_ended: bool, role: str, workstream: str, as_json: bool) -> None:
    """List the open tasks, by priority and then age."""
    snapshot = open_store().snapshot
    tasks = list_tasks(snapshot, with_ended, role, workstream)
    print_findings_in(snapshot, "/tasks/")
    if as_json:
        print_json([task_shape(task) for task in tasks])
    elif tasks:
        print_table(_table_row(task, snapshot.context.now) for task in tasks)
    else:
        warn("No task is open.")


def _table_row(task: Task, now: datetime) -> tuple[object, ...]:
    age = elapsed(task.time, now)
    owner = task.claimed_by or task.role
    return (
        task.priority,
        task.status,
        age,
        task.workstream,
        owner,
        shorten(task.title, TITLE_WIDTH),
        task.id,
    )
