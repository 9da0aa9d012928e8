import click

from memtui.actions.governance.accept import Accept
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.AUDIT, 'memtui accept --reason "Read them all"')
@click.argument("names", metavar="[ID]...", nargs=-1)
@reason_option
@write_options
def accept_verb(names: tuple[str, ...], reason: str, flags: WriteFlags) -> None:
    """Mark policies and decisions as reviewed, as they are now.

    With no ID, it marks all of them.
    """
    perform(open_store(), Accept(names, reason), flags)
