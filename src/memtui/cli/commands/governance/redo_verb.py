import click

from memtui.actions.governance.undo import Redo
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.AUDIT, "memtui redo")
@click.argument("entry", default="")
@reason_option
@write_options
def redo_verb(entry: str, reason: str, flags: WriteFlags) -> None:
    """Redo what you last undid, or the audit entry you name."""
    perform(open_store(), Redo(entry, reason), flags)
