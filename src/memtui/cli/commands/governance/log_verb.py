from dataclasses import asdict, replace

import click

from memtui.cli.open_store import open_store
from memtui.cli.options import format_options
from memtui.cli.output import print_diff, print_json, say
from memtui.cli.shapes import Shape, timestamp
from memtui.cli.verbs import HelpGroup, verb
from memtui.errors import NotFound
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.finding import Finding, Severity
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.audit_log import AuditFilter, audit_entries, parse_moment
from memtui.queries.inbox.markdown_export import log_markdown
from memtui.queries.lookup import find_anything, find_entry
from memtui.text.display import counted, visible_line


@verb(HelpGroup.AUDIT, "memtui log retry-with-jitter --patch", is_common=True)
@click.argument("name", metavar="[ID]", default="")
@click.option(
    "--actor", default="", help="Only changes by this person. Any part of a name or address will do."
)
@click.option("--action", default="", help="Only this kind of change, such as approve, reject or undo.")
@click.option("--patch", "-p", is_flag=True, help="Also print the diffs.")
@click.option("--verify", is_flag=True, help="Check each entry's hash, and its links to earlier entries.")
@click.option(
    "--since",
    default="",
    metavar="WHEN",
    help="Only changes since a date or time, or 12h, 3d, 2w, today, yesterday.",
)
@click.option(
    "--until", default="", metavar="WHEN", help="Only changes up to then. A date includes the whole day."
)
@format_options
def log_verb(
    name: str, actor: str, action: str, since: str, until: str, patch: bool, verify: bool, output_format: str
) -> int:
    """Show the audit log: who changed what, and why.

    The newest entry comes first. With an ID, it shows that entry, or the entries about that memory.
    """
    curator = open_store()
    snapshot = curator.snapshot
    log = snapshot.context.audit
    now = snapshot.context.now
    wanted = AuditFilter(
        actor, action, since=parse_moment(since, now), until=parse_moment(until, now, day_ends=True)
    )
    entries = audit_entries(log, wanted)
    if name:
        named_ids = {entry.id for entry in _find_entries(snapshot, name)}
        entries = [entry for entry in entries if entry.id in named_ids]
    problems = curator.verify_log() if verify else list(log.unreadable)

    if output_format == "json":
        print_json([_entry_shape(log, entry, patch, problems if verify else None) for entry in entries])
    elif output_format == "markdown":
        say(log_markdown(log, entries, replace(wanted, memory=name), patch).removesuffix("\n"))
    elif verify:
        say(f"{counted(len(log.entries), 'entry', 'entries')} checked, {counted(len(problems), 'problem')}.")
    else:
        for entry in entries:
            _print_entry(log, entry, patch)

    problems_are_the_answer = verify and output_format == "text"
    for problem in problems:
        say(f"{problem.severity}: {problem}", err=not problems_are_the_answer)
    return int(verify and any(problem.severity is Severity.ERROR for problem in problems))


def _find_entries(snapshot: Snapshot, name: str) -> list[AuditEntry]:
    """Return the entries about a memory, or the one entry that has this id."""
    log = snapshot.context.audit
    entries = log.about(name)
    if entries:
        return entries
    try:
        return [find_entry(snapshot, name)]
    except NotFound:
        return log.about(find_anything(snapshot, name).id)


def _entry_shape(log: AuditLog, entry: AuditEntry, with_diff: bool, problems: list[Finding] | None) -> Shape:
    shape: Shape = {
        "id": entry.id,
        "time": timestamp(entry.time),
        "actor": entry.actor,
        "confirmed": entry.confirmed or None,
        "action": entry.action,
        "subjects": [asdict(subject) for subject in entry.subjects],
        "reason": entry.reason,
        "summary": entry.summary,
        "overrides": entry.overrides,
        "files": [file.path for file in entry.files],
        "undoes": entry.undoes or None,
        "undone": log.is_undone(entry),
        "path": entry.path,
        "hash": entry.hash,
    }
    if with_diff:
        shape["diff"] = "".join(file.unified() for file in log.diffs(entry))
    if problems is not None:
        shape["problems"] = [
            f"{problem.severity}: {problem.message}" for problem in problems if problem.path == entry.path
        ]
    return shape


def _print_entry(log: AuditLog, entry: AuditEntry, with_diff: bool) -> None:
    say(f"{entry.id}  {entry.time:%Y-%m-%d %H:%M}  {visible_line(entry.actor)}", "yellow")
    summary = visible_line(entry.summary)
    if log.is_undone(entry):
        summary += " (undone)"
    say(f"    {summary}")
    notes = {
        "Reason": entry.reason,
        "Overrode": ", ".join(entry.overrides),
        "Confirmed": entry.confirmed,
        "Damaged": entry.damage,
    }
    for label, note in notes.items():
        if note:
            say(f"    {label}: {visible_line(note)}")
    if with_diff:
        for file in log.diffs(entry):
            print_diff(file.unified())
