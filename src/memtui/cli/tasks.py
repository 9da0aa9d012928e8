"""`memtui task`, and its verbs."""

from typing import Any

import click

from memtui.actions.inbox.tasks import AddTask, SetTask
from memtui.cli.desk_shapes import task_shape
from memtui.cli.flags import choice_of, json_option, priority_option, text_or_stdin, writing_options
from memtui.cli.options import open_store
from memtui.cli.output import print_findings, print_json, print_table, warn
from memtui.cli.perform import WriteFlags, perform
from memtui.errors import UsageError
from memtui.model.inbox import Priority, TaskStatus
from memtui.queries.inbox.tasks import list_tasks
from memtui.text.display import elapsed, shorten


@click.group("task")
def task_verb() -> None:
    """List, add and claim tasks."""


@task_verb.command("list")
@click.option("--all", "with_ended", is_flag=True, help="Those that have ended, too.")
@click.option("--role", default="", help="Those for this role, or for any.")
@click.option("--workstream", default="")
@json_option
def list_verb(with_ended: bool, role: str, workstream: str, as_json: bool) -> None:
    """List the open tasks, by priority and then age."""
    snapshot = open_store().snapshot
    tasks, now = list_tasks(snapshot, with_ended, role, workstream), snapshot.context.now
    print_findings(f for f in snapshot.findings if "/tasks/" in f.path or f in snapshot.blocking_findings)
    if as_json:
        print_json(list(map(task_shape, tasks)))
    elif tasks:
        print_table(
            (
                t.priority,
                t.status,
                elapsed(t.time, now),
                t.workstream,
                t.claimed_by or t.role,
                shorten(t.title, 50),
                t.id,
            )
            for t in tasks
        )
    else:
        warn("No task is open.")


@task_verb.command("add")
@click.argument("title", default="")
@click.option("--body", default="", help="The text, or - to read it from standard input.")
@click.option("--role", default="", help="Who should take it.")
@priority_option
@click.option("--workstream", default="")
@click.option("--from", "origin", default="", metavar="ID", help="A message or memory to cite and quote.")
@writing_options
def add_verb(
    title: str, body: str, role: str, priority: Priority | None, workstream: str, origin: str, **flags: Any
) -> None:
    """Add a task."""
    task = AddTask(title, text_or_stdin(body), role, priority, workstream, origin)
    perform(open_store(), task, WriteFlags(**flags), asks=False)


@task_verb.command("set")
@click.argument("name", metavar="ID")
@click.argument("word", metavar="[STATUS]", type=choice_of(*TaskStatus), required=False)
@click.option("--status", type=choice_of(*TaskStatus), help="The same as STATUS.")
@click.option("--note", default="", help="Added to its log.")
@click.option("--role")
@priority_option
@click.option("--workstream")
@writing_options
def set_verb(
    name: str, word: str | None, status: str | None, as_json: bool, dry_run: bool, yes: bool, **values: Any
) -> None:
    """Claim, block, end or change a task. Of two that claim one at once, one is refused."""
    if status and word and status != word:
        raise UsageError(f"the status is given twice, as {word} and as --status {status}; give one")
    chosen = status or word
    change = SetTask(name, TaskStatus(chosen) if chosen else None, **values)
    perform(open_store(), change, WriteFlags(as_json, dry_run, yes), asks=False)
