import click

from memtui.actions.inbox.incidents import UpdateIncident
from memtui.cli.commands.inbox.options import recheck_option, section_options, source_option
from memtui.cli.open_store import open_store
from memtui.cli.options import OneOf, WriteFlags, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.inbox import IncidentStatus, Section


@verb(HelpGroup.INBOX, "memtui incident set charged-twice-again --status mitigated")
@click.argument("name", metavar="ID")
@click.option("--status", type=OneOf(*IncidentStatus), help="Its new status.")
@section_options
@source_option
@recheck_option
@reason_option
@write_options
def incident_set_verb(
    name: str,
    status: IncidentStatus | None,
    sections: dict[Section, str],
    sources: tuple[str, ...],
    recheck: str,
    reason: str,
    flags: WriteFlags,
) -> None:
    """Change an incident's status or sections."""
    intent = UpdateIncident(name, status, sections=sections, recheck=recheck, sources=sources, reason=reason)
    perform(open_store(), intent, flags)
