import click

from memtui.actions.lifecycle.review import Revert
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.UPKEEP, "memtui revert billing billing/state")
@click.argument("workstream")
@click.argument("name", metavar="ID")
@reason_option
@write_options
def revert_verb(workstream: str, name: str, reason: str, flags: WriteFlags) -> None:
    """Put a memory back as it was at its workstream's review."""
    perform(open_store(), Revert(workstream, name, reason), flags)
