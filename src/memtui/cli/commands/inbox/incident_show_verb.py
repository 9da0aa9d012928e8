import click

from memtui.cli.commands.inbox.output import print_incident
from memtui.cli.open_store import open_store
from memtui.cli.options import json_option
from memtui.cli.verbs import HelpGroup, verb
from memtui.queries.lookup import find_work_item


@verb(HelpGroup.INBOX, "memtui incident show double-charge")
@click.argument("name", metavar="ID")
@json_option
def incident_show_verb(name: str, as_json: bool) -> None:
    """Print an incident, what it lacks, and its rule's status."""
    snapshot = open_store().snapshot
    print_incident(snapshot, find_work_item(snapshot.incidents, name, "incident"), as_json)
