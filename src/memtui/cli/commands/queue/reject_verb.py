import click

from memtui.actions.queue.reject import Reject
from memtui.cli.commands.queue.groups import whole_groups
from memtui.cli.options import WriteFlags, ids_argument, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.sessions import open_store_with_sessions
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.QUEUE, 'memtui reject p-review --reason "Every change is reviewed"', is_common=True)
@ids_argument
@click.option("--group", is_flag=True, help="Reject each ID with the rest of its group.")
@click.option("--tell-author", is_flag=True, help="Add the reason to the history of the agent that wrote it.")
@reason_option
@write_options
def reject_verb(
    names: tuple[str, ...], group: bool, tell_author: bool, reason: str, flags: WriteFlags
) -> None:
    """Reject proposals, and keep their text in the audit log."""
    curator = open_store_with_sessions()
    if group:
        names = whole_groups(curator, names)
    perform(curator, Reject(names, reason, tell_author), flags)
