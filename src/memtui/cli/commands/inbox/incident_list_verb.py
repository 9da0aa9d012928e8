import click

from memtui.cli.commands.inbox.output import print_findings_in
from memtui.cli.commands.inbox.shapes import incident_shape
from memtui.cli.open_store import open_store
from memtui.cli.options import json_option
from memtui.cli.output import TITLE_WIDTH, print_json, print_table, warn
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.inbox import Incident, IncidentStatus
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.incidents import resembles, rule_of, sort_incidents
from memtui.text.display import elapsed, shorten


@verb(HelpGroup.INBOX, "memtui incident list")
@click.option("--open", "only_open", is_flag=True, help="Leave out the resolved incidents.")
@click.option("--no-rule", is_flag=True, help="Only the incidents that have no rule in force.")
@json_option
def incident_list_verb(only_open: bool, no_rule: bool, as_json: bool) -> None:
    """List incidents: open ones first, then the newest."""
    snapshot = open_store().snapshot
    incidents = sort_incidents(snapshot.incidents)
    if only_open:
        incidents = [incident for incident in incidents if incident.is_open]
    if no_rule:
        incidents = [incident for incident in incidents if not rule_of(snapshot, incident).is_in_force]
    print_findings_in(snapshot, "/incidents/")
    if as_json:
        print_json([incident_shape(snapshot, incident) for incident in incidents])
    elif incidents:
        print_table(_table_row(snapshot, incident) for incident in incidents)
    else:
        warn("No incident matches." if snapshot.incidents else "There are no incidents.")


def _table_row(snapshot: Snapshot, incident: Incident) -> tuple[object, ...]:
    status = str(incident.status)
    if incident.is_open and incident.status is IncidentStatus.RESOLVED:
        status += "?"  # it says resolved, but lacks something that resolving needs
    name = incident.id
    if resembles(snapshot, incident):
        name += " (a repeat)"
    age = elapsed(incident.time, snapshot.context.now)
    rule = f"rule: {rule_of(snapshot, incident).status}"
    return (status, age, rule, shorten(incident.title, TITLE_WIDTH), name)
