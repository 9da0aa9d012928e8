"""The verb that reads, verifies and exports the audit log."""

from dataclasses import replace
from typing import Any

import click

from memtui.cli import shapes
from memtui.cli.options import format_options, open_store, output_format
from memtui.cli.output import print_diff, print_json, say
from memtui.errors import NotFound
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.finding import Finding, Severity
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.audit_log import AuditFilter, audit_entries, parse_moment, verify_log
from memtui.queries.inbox.markdown_export import log_markdown
from memtui.queries.lookup import find_anything, find_entry
from memtui.text.display import counted, visible_line


@click.command("log")
@click.argument("name", metavar="[ID]", default="")
@click.option("--actor", default="", help="Any part of a name or an address.")
@click.option("--action", default="", help="Such as approve, reject or undo.")
@click.option("--patch", "-p", is_flag=True, help="With the diffs.")
@click.option("--verify", is_flag=True, help="Check every entry's hash and parents.")
@click.option("--since", default="", metavar="WHEN", help="A date or time, or 12h, 3d, 2w, today, yesterday.")
@click.option("--until", default="", metavar="WHEN", help="A bare day is included whole.")
@format_options
def log_verb(
    name: str, actor: str, action: str, since: str, until: str, patch: bool, verify: bool, **form: Any
) -> int:
    """Show the audit log, newest first: all of it, a period, one memory's part, or one entry."""
    snapshot, output = open_store().snapshot, output_format(form)
    log, now, as_json = snapshot.context.audit, snapshot.context.now, output == "json"
    period = (parse_moment(since, now), parse_moment(until, now, day_ends=True))
    chosen = AuditFilter(actor, action, "", *period)
    entries = audit_entries(log, chosen)
    if name:
        wanted = {entry.id for entry in _entries_named(snapshot, name)}
        entries = [entry for entry in entries if entry.id in wanted]
    problems = list(verify_log(log) if verify else log.unreadable)
    if as_json:
        print_json([_entry_shape(log, entry, patch, problems if verify else None) for entry in entries])
    elif output == "markdown":
        say(log_markdown(log, entries, replace(chosen, memory=name), patch).removesuffix("\n"))
    elif verify:
        say(f"{counted(len(log.entries), 'entry', 'entries')} checked, {counted(len(problems), 'problem')}.")
    else:
        for entry in entries:
            _print_entry(log, entry, patch)
    for problem in problems:
        say(f"{problem.severity}: {problem}", err=output != "text" or not verify)
    return int(verify and any(problem.severity is Severity.ERROR for problem in problems))


def _entries_named(snapshot: Snapshot, name: str) -> list[AuditEntry]:
    log = snapshot.context.audit
    if about := log.about(name):
        return about
    try:
        return [find_entry(snapshot, name)]
    except NotFound:
        return log.about(find_anything(snapshot, name).id)


def _entry_shape(
    log: AuditLog, entry: AuditEntry, patch: bool, problems: list[Finding] | None
) -> shapes.Shape:
    shape = shapes.entry_shape(entry, log.is_undone(entry))
    if patch:
        shape["diff"] = "".join(file.unified() for file in entry.files)
    if problems is not None:
        shape["problems"] = [f"{p.severity}: {p.message}" for p in problems if p.path == entry.path]
    return shape


def _print_entry(log: AuditLog, entry: AuditEntry, patch: bool) -> None:
    say(f"{entry.id}  {entry.time:%Y-%m-%d %H:%M}  {visible_line(entry.actor)}", "yellow")
    say(f"    {visible_line(entry.summary)}{' (undone)' if log.is_undone(entry) else ''}")
    notes = {
        "Reason": entry.reason,
        "Overrode": ", ".join(entry.overrides),
        "Confirmed": entry.confirmed,
        "Damaged": entry.damage,
    }
    for label, note in notes.items():
        if note:
            say(f"    {label}: {visible_line(note)}")
    for file in entry.files if patch else ():
        print_diff(file.unified())
