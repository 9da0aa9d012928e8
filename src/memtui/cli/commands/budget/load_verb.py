import click

from memtui.actions.budget.loading import SetLoad
from memtui.cli.open_store import open_store
from memtui.cli.options import OneOf, WriteFlags, ids_argument, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.layer import Load


@verb(HelpGroup.BUDGET, "memtui load prices-in-cents --as always")
@ids_argument
@click.option(
    "--as", "load", type=OneOf(Load.ALWAYS, Load.ON_DEMAND), required=True, help="When agents load them."
)
@reason_option
@write_options
def load_verb(names: tuple[str, ...], load: Load, reason: str, flags: WriteFlags) -> None:
    """Make memories load at every start, or only on demand."""
    perform(open_store(), SetLoad(names, load, reason), flags)
