from memtui.actions.lifecycle.dates import Confirm
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, ids_argument, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.UPKEEP, "memtui confirm exports-in-csv")
@ids_argument
@reason_option
@write_options
def confirm_verb(names: tuple[str, ...], reason: str, flags: WriteFlags) -> None:
    """Record that memories are still true."""
    perform(open_store(), Confirm(names, reason), flags)
