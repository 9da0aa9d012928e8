import click

from memtui.actions.inbox.incidents import AddToIncident
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.INBOX, "memtui incident cite double-charge MESSAGE")
@click.argument("name", metavar="ID")
@click.argument("message", metavar="MESSAGE")
@write_options
def incident_cite_verb(name: str, message: str, flags: WriteFlags) -> None:
    """Add a message and its repeats to an incident.

    They are acknowledged in the same change.
    """
    perform(open_store(), AddToIncident(name, message), flags, ask_first=False)
