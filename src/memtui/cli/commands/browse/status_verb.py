import click

from memtui.cli.options import json_option
from memtui.cli.output import print_json, say, warn
from memtui.cli.sessions import open_store_with_sessions
from memtui.cli.shapes import Shape
from memtui.cli.verbs import HelpGroup, verb
from memtui.queries.inbox.answers import mark_needs_answer
from memtui.queries.inbox.messages import read_inbox
from memtui.queries.start.ranking import MOST_SHOWN, all_clear
from memtui.queries.start.sources import all_todos
from memtui.queries.start.todo import Todo
from memtui.text.display import visible_line


@verb(HelpGroup.READ, "memtui status", is_common=True)
@click.option("--all", "shows_all", is_flag=True, help=f"List all, and not only the first {MOST_SHOWN}.")
@json_option
def status_verb(shows_all: bool, as_json: bool) -> None:
    """List the few things most worth doing now.

    Each comes with what it gains, and the command that leads there.
    """
    curator = open_store_with_sessions()
    findings = curator.findings()
    snapshot = curator.snapshot
    inbox = mark_needs_answer(snapshot, read_inbox(snapshot), curator.actor)
    todos = all_todos(curator.last_look.changes(snapshot), inbox, findings)
    shown = todos if shows_all else todos[:MOST_SHOWN]
    if as_json:
        print_json([_shape(todo) for todo in shown])
    elif not todos:
        say(all_clear(snapshot, findings))
    else:
        for todo in shown:
            headline = f"{todo.text} → {todo.gain}" if todo.gain else todo.text
            say(headline, "red" if todo.rank.is_alarming else "yellow")
            say(f"  {visible_line(todo.advice)}")
            say(f"  $ {visible_line(todo.command)}", "cyan")
    if len(shown) < len(todos):
        warn(f"{len(todos) - len(shown)} more; --all lists them.")


def _shape(todo: Todo) -> Shape:
    return {
        "kind": todo.kind,
        "text": todo.text,
        "gain": todo.gain or None,
        "advice": todo.advice,
        "count": todo.count,
        "urgent": todo.rank.is_alarming,
        "command": todo.command,
        "examples": [{"name": name, "remark": remark} for name, remark in todo.examples],
    }
