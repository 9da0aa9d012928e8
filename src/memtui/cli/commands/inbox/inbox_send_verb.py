import click

from memtui.actions.inbox.messages import Send
from memtui.cli.commands.inbox.options import priority_option
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, text_or_stdin, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.inbox import Priority


@verb(HelpGroup.INBOX, 'memtui inbox send "The import failed" --priority high --evidence logs/import.log')
@click.argument("text")
@priority_option
@click.option("--to", default="", metavar="NAME", help="Who it is for. By default everyone.")
@click.option("--need", default="", help="What the reader should do.")
@click.option(
    "--evidence", multiple=True, help="A log, a commit or a command's output that shows it. May be repeated."
)
@click.option(
    "--re",
    "replies_to",
    multiple=True,
    metavar="ID",
    help="The whole id of a message that it answers. May be repeated.",
)
@write_options
def inbox_send_verb(
    text: str,
    priority: Priority | None,
    to: str,
    need: str,
    evidence: tuple[str, ...],
    replies_to: tuple[str, ...],
    flags: WriteFlags,
) -> None:
    """Send a message.

    TEXT may be - for standard input.
    """
    intent = Send(
        text_or_stdin(text),
        priority=priority or Priority.NORMAL,
        to=to,
        need=need,
        evidence=evidence,
        replies_to=replies_to,
    )
    perform(open_store(), intent, flags, ask_first=False)
