import click

from memtui.actions.inbox.messages import Acknowledge
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.errors import UsageError
from memtui.queries.inbox.messages import read_inbox


@verb(HelpGroup.INBOX, "memtui inbox ack --all")
@click.argument("names", metavar="ID...", nargs=-1)
@click.option("--all", "ack_all", is_flag=True, help="Acknowledge every unread message.")
@reason_option
@write_options
def inbox_ack_verb(names: tuple[str, ...], ack_all: bool, reason: str, flags: WriteFlags) -> None:
    """Acknowledge messages, so that they count as read.

    It adds a message that says so. The messages themselves are not changed.
    """
    if ack_all == bool(names):
        raise UsageError("give either the ID of a message or --all; `memtui inbox` lists them")
    curator = open_store()
    if ack_all:
        names = tuple(row.message.id for row in read_inbox(curator.snapshot) if row.is_unread)
    perform(curator, Acknowledge(names, reason=reason), flags)
