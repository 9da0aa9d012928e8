"""`memtui inbox send`. Cron jobs and hooks run it often, so it imports little."""

from typing import Any

import click

from memtui.cli.flags import priority_option, text_or_stdin, writing_options
from memtui.cli.output import print_json, say
from memtui.curator.express import send_at_once
from memtui.model.desk import Priority


@click.command("send")
@click.argument("text")
@priority_option
@click.option("--to", default="", metavar="NAME")
@click.option("--need", default="", help="What the reader should do.")
@click.option("--evidence", multiple=True, help="A log, a commit, a command's output. May be repeated.")
@click.option(
    "--re", "replies_to", multiple=True, metavar="ID", help="The whole id of a message that it answers."
)
@writing_options
def send_verb(
    text: str, priority: Priority | None, as_json: bool, dry_run: bool, yes: bool, **keys: Any
) -> None:
    """Add one message. TEXT may be - for standard input."""
    text, keys["priority"] = text_or_stdin(text), priority or Priority.NORMAL
    if not dry_run and (sent := send_at_once(click.get_current_context().obj, text, **keys)):
        name, change = sent
        if as_json:
            nothing: dict[str, object] = {
                key: [] for key in ("subjects", "destinations", "budget", "blockers", "warnings")
            }
            files = [edit.path for edit in change.edits]
            print_json(
                {
                    "id": name,
                    "entry": None,
                    "action": change.action,
                    "summary": change.summary,
                    "files": files,
                }
                | nothing
            )
        else:
            say(f"{name}  {change.summary}")
        return
    from memtui.cli.options import open_store
    from memtui.cli.perform import Manner, perform
    from memtui.curator.intents import Send

    perform(open_store(), Send(text, **keys), Manner(as_json, dry_run, yes), asks=False)
