import click

from memtui.actions.inbox.incidents import OpenIncident
from memtui.cli.commands.inbox.options import section_options, source_option
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.inbox import Section


@verb(HelpGroup.INBOX, 'memtui incident open "Stock went negative"')
@click.argument("title", default="")
@click.option(
    "--from",
    "origin",
    default="",
    metavar="ID",
    help="A message, log or note to quote and to cite. A message is cited with its repeats.",
)
@section_options
@source_option
@write_options
def incident_open_verb(
    title: str, origin: str, sections: dict[Section, str], sources: tuple[str, ...], flags: WriteFlags
) -> None:
    """Open an incident, to report something that went wrong.

    If a person opens it from a message, that message and its repeats are acknowledged.
    """
    perform(open_store(), OpenIncident(title, origin, sections, sources), flags, ask_first=False)
