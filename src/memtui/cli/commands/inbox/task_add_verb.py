import click

from memtui.actions.inbox.tasks import AddTask
from memtui.cli.commands.inbox.options import priority_option
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, text_or_stdin, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.inbox import Priority


@verb(HelpGroup.INBOX, 'memtui task add "Index the stock table" --priority high')
@click.argument("title", default="")
@click.option("--body", default="", help="The text, or - for standard input.")
@click.option("--role", default="", help="The role that should take it.")
@priority_option
@click.option("--workstream", default="", help="The workstream that it belongs to.")
@click.option(
    "--from",
    "origin",
    default="",
    metavar="ID",
    help="A message or memory to quote and to name as the source.",
)
@write_options
def task_add_verb(
    title: str,
    body: str,
    role: str,
    priority: Priority | None,
    workstream: str,
    origin: str,
    flags: WriteFlags,
) -> None:
    """Add a task."""
    intent = AddTask(
        title, body=text_or_stdin(body), role=role, priority=priority, workstream=workstream, origin=origin
    )
    perform(open_store(), intent, flags, ask_first=False)
