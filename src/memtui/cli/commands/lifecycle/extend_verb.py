import click

from memtui.actions.lifecycle.dates import Extend
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, ids_argument, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.UPKEEP, "memtui extend flaky-cart-test")
@ids_argument
@click.option(
    "--days", type=click.IntRange(min=0), default=0, help="By how many days. By default, as the config says."
)
@reason_option
@write_options
def extend_verb(names: tuple[str, ...], days: int, reason: str, flags: WriteFlags) -> None:
    """Postpone the expiry or the review of memories.

    It moves whichever of the two dates comes first.
    """
    perform(open_store(), Extend(names, reason, days=days), flags)
