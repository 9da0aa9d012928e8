import click

from memtui.actions.inbox.incidents import UpdateIncident
from memtui.cli.commands.inbox.options import recheck_option, section_options, source_option
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.inbox import IncidentStatus, Section


@verb(HelpGroup.INBOX, 'memtui incident resolve double-charge --recheck "a restart reuses the key"')
@click.argument("name", metavar="ID")
@section_options
@source_option
@recheck_option
@reason_option
@write_options
def incident_resolve_verb(
    name: str,
    sections: dict[Section, str],
    sources: tuple[str, ...],
    recheck: str,
    reason: str,
    flags: WriteFlags,
) -> None:
    """Resolve an incident.

    It needs a root cause, a permanent rule and a recheck.
    """
    intent = UpdateIncident(
        name, IncidentStatus.RESOLVED, sections=sections, recheck=recheck, sources=sources, reason=reason
    )
    perform(open_store(), intent, flags)
