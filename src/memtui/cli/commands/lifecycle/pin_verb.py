from memtui.actions.lifecycle.dates import Pin
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, ids_argument, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.UPKEEP, "memtui pin flaky-cart-test")
@ids_argument
@reason_option
@write_options
def pin_verb(names: tuple[str, ...], reason: str, flags: WriteFlags) -> None:
    """Keep memories from ever expiring."""
    perform(open_store(), Pin(names, reason), flags)
