"""What several verbs print about messages, incidents and tasks."""

from memtui.cli.commands.inbox.shapes import incident_shape
from memtui.cli.output import print_findings, print_json, say
from memtui.model.inbox import Incident
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.incidents import linked_messages, resembles, rule_of
from memtui.text.display import visible_line


def print_findings_in(snapshot: Snapshot, folder: str) -> None:
    """Print the findings whose path has `folder` in it, and those that affect the whole store."""
    store_wide = snapshot.serious_findings
    print_findings(
        finding for finding in snapshot.findings if folder in finding.path or finding in store_wide
    )


def print_incident(snapshot: Snapshot, incident: Incident, as_json: bool) -> None:
    if as_json:
        print_json(incident_shape(snapshot, incident) | {"text": incident.text})
        return
    rule = rule_of(snapshot, incident)
    rule_line = f"rule: {rule.status}"
    if rule.memory:
        rule_line += f" ({rule.memory.id})"
    say(visible_line(rule_line))
    for section in incident.missing:
        say(f"missing: {section}", "yellow")
    for other, percent in resembles(snapshot, incident):
        say(visible_line(f"{percent}% like {other.id}"), "yellow")
    for message in linked_messages(snapshot, incident):
        say(visible_line(f"message {message.id}: {message.title}"))
    say("\n" + incident.text.rstrip("\r\n"))
