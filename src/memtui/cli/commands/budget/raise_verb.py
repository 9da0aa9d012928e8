import click

from memtui.actions.budget.loading import RaiseLine
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.BUDGET, "memtui raise project_release_day")
@click.argument("name", metavar="ID")
@reason_option
@write_options
def raise_verb(name: str, reason: str, flags: WriteFlags) -> None:
    """Move a memory's line up in its index file.

    Use it when a tool loads only the start of the index. ID may also be a line of an index, as PATH:LINE.
    """
    perform(open_store(), RaiseLine(name, reason), flags)
