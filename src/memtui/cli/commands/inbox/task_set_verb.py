import click

from memtui.actions.inbox.tasks import SetTask
from memtui.cli.commands.inbox.options import priority_option
from memtui.cli.open_store import open_store
from memtui.cli.options import OneOf, WriteFlags, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.errors import UsageError
from memtui.model.inbox import Priority, TaskStatus


@verb(HelpGroup.INBOX, "memtui task set synonyms-for-french claimed")
@click.argument("name", metavar="ID")
@click.argument("status", metavar="[STATUS]", type=OneOf(*TaskStatus), required=False)
@click.option(
    "--status", "status_option", type=OneOf(*TaskStatus), help="Its new status. The same as STATUS."
)
@click.option("--note", default="", help="A line to add to the task's log.")
@click.option("--role", help="The role that should take it.")
@priority_option
@click.option("--workstream", help="The workstream that it belongs to.")
@write_options
def task_set_verb(
    name: str,
    status: TaskStatus | None,
    status_option: TaskStatus | None,
    note: str,
    role: str | None,
    priority: Priority | None,
    workstream: str | None,
    flags: WriteFlags,
) -> None:
    """Claim, block, end or change a task.

    If two agents claim a task at the same moment, one of them is refused.
    """
    if status and status_option and status != status_option:
        raise UsageError(f"the status is given twice, as {status} and as --status {status_option}; give one")
    intent = SetTask(
        name, status or status_option, note=note, role=role, priority=priority, workstream=workstream
    )
    perform(open_store(), intent, flags, ask_first=False)
