"""`memtui incident`, and its verbs."""

from typing import Any

import click

from memtui.actions.inbox.incidents import OpenIncident, ProposeRule, UpdateIncident
from memtui.cli.desk_shapes import incident_shape
from memtui.cli.flags import choice_of, json_option, text_or_stdin, together, writing_options
from memtui.cli.options import open_store, person_options
from memtui.cli.output import print_findings, print_json, print_table, say, warn
from memtui.cli.perform import WriteFlags, perform
from memtui.model.inbox import Incident, IncidentStatus, Section
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.incidents import in_order, linked_messages, resembles, rule_of
from memtui.queries.lookup import find_work_item
from memtui.text.display import elapsed, shorten, visible_line

_section_options = together(
    click.option("--what", "--body", "what", default="", help="What happened, or - for standard input."),
    click.option("--cause", "--root-cause", "cause", default="", help="The root cause."),
    click.option("--fix", default=""),
    click.option("--rule", default="", help="The permanent rule."),
    click.option("--source", "sources", multiple=True, help="Such as message:ID. May be repeated."),
)
_recheck_option = click.option(
    "--recheck", "--evidence", "recheck", default="", help="Evidence that the check was run again."
)


def _take_sections(options: dict[str, Any]) -> dict[Section, str]:
    return {section: text_or_stdin(options.pop(section.name.lower())) for section in Section}


@click.group("incident")
def incident_verb() -> None:
    """List, open and resolve incidents."""


@incident_verb.command("list")
@click.option("--open", "only_open", is_flag=True, help="Leave out those that are resolved.")
@json_option
def list_verb(only_open: bool, as_json: bool) -> None:
    """List incidents: open ones first, then the newest."""
    snapshot = open_store().snapshot
    incidents = [incident for incident in in_order(snapshot.incidents) if incident.is_open or not only_open]
    print_findings(f for f in snapshot.findings if "/incidents/" in f.path or f in snapshot.blocking_findings)
    if as_json:
        print_json([incident_shape(snapshot, incident) for incident in incidents])
    elif incidents:
        print_table(_row(snapshot, incident) for incident in incidents)
    else:
        warn("There are no incidents.")


def _row(snapshot: Snapshot, incident: Incident) -> tuple[object, ...]:
    status = incident.status + "?" * (incident.is_open and incident.status is IncidentStatus.RESOLVED)
    rule = f"rule: {rule_of(snapshot, incident).status}"
    name = incident.id + " (a repeat)" * bool(resembles(snapshot, incident))
    return (status, elapsed(incident.time, snapshot.context.now), rule, shorten(incident.title, 50), name)


@incident_verb.command("show")
@click.argument("name", metavar="ID")
@json_option
def show_verb(name: str, as_json: bool) -> None:
    """Print an incident, with what it lacks and where its rule stands."""
    snapshot = open_store().snapshot
    print_incident(snapshot, find_work_item(snapshot.incidents, name, "incident"), as_json)


def print_incident(snapshot: Snapshot, incident: Incident, as_json: bool) -> None:
    if as_json:
        print_json(incident_shape(snapshot, incident) | {"text": incident.text})
        return
    rule = rule_of(snapshot, incident)
    say(visible_line(f"rule: {rule.status}" + (f" ({rule.memory.id})" if rule.memory else "")))
    for section in incident.missing:
        say(f"missing: {section}", "yellow")
    for other, likeness in resembles(snapshot, incident):
        say(visible_line(f"{likeness}% like {other.id}"), "yellow")
    for message in linked_messages(snapshot, incident):
        say(visible_line(f"message {message.id}: {message.title}"))
    say("\n" + incident.text.rstrip("\r\n"))


@incident_verb.command("open")
@click.argument("title", default="")
@click.option("--from", "origin", default="", metavar="ID", help="A message, log or note to cite and quote.")
@_section_options
@writing_options
def open_verb(title: str, origin: str, sources: tuple[str, ...], **options: Any) -> None:
    """Open an incident."""
    perform(
        open_store(),
        OpenIncident(title, origin, _take_sections(options), sources),
        WriteFlags(**options),
        asks=False,
    )


@incident_verb.command("set")
@click.argument("name", metavar="ID")
@click.option("--status", type=choice_of(*IncidentStatus))
@_section_options
@_recheck_option
@person_options
def set_verb(
    name: str, status: str | None, recheck: str, sources: tuple[str, ...], reason: str, **options: Any
) -> None:
    """Change an incident's status or sections."""
    update = UpdateIncident(
        name, IncidentStatus(status) if status else None, _take_sections(options), recheck, sources, reason
    )
    perform(open_store(), update, WriteFlags(**options))


@incident_verb.command("resolve")
@click.argument("name", metavar="ID")
@_section_options
@_recheck_option
@person_options
@click.pass_context
def resolve_verb(context: click.Context, /, **options: Any) -> None:
    """Resolve an incident. It needs a root cause, a permanent rule and a recheck."""
    context.invoke(set_verb, status=IncidentStatus.RESOLVED, **options)


@incident_verb.command("propose")
@click.argument("name", metavar="ID")
@click.option("--title", default="", help="By default, the rule's first sentence.")
@writing_options
def propose_verb(name: str, title: str, **flags: Any) -> None:
    """Propose an incident's rule as a lesson, with its root cause as the why."""
    perform(open_store(), ProposeRule(name, title), WriteFlags(**flags), asks=False)
