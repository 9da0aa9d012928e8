import click

from memtui.actions.lifecycle.dates import Schedule
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, ids_argument, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.UPKEEP, "memtui schedule vat-rounding --review 90")
@ids_argument
@click.option(
    "--expires", default="", metavar="WHEN", help="When they expire: a date, a number of days, or `none`."
)
@click.option(
    "--review", default="", metavar="WHEN", help="When to review them: a date, a number of days, or `none`."
)
@reason_option
@write_options
def schedule_verb(names: tuple[str, ...], expires: str, review: str, reason: str, flags: WriteFlags) -> None:
    """Set when memories expire, or are due for review."""
    perform(open_store(), Schedule(names, reason, expires=expires, review=review), flags)
