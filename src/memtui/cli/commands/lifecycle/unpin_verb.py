from memtui.actions.lifecycle.dates import Pin
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, ids_argument, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.UPKEEP, "memtui unpin flaky-cart-test")
@ids_argument
@reason_option
@write_options
def unpin_verb(names: tuple[str, ...], reason: str, flags: WriteFlags) -> None:
    """Let pinned memories expire again."""
    perform(open_store(), Pin(names, reason, pinned=False), flags)
