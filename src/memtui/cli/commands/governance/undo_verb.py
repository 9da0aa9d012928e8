import click

from memtui.actions.governance.undo import Undo
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.AUDIT, "memtui undo", is_common=True)
@click.argument("entry", default="")
@reason_option
@write_options
def undo_verb(entry: str, reason: str, flags: WriteFlags) -> None:
    """Undo your latest change, or the audit entry you name."""
    perform(open_store(), Undo(entry, reason), flags)
