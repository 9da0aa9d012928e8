from datetime import timedelta

import click

from memtui.cli.asking import confirm_person
from memtui.cli.commands.inbox.shapes import incident_shape, message_shape, task_shape
from memtui.cli.open_store import open_store
from memtui.cli.options import format_options, reason_option
from memtui.cli.output import print_findings, print_json, say, warn
from memtui.cli.shapes import Shape, timestamp
from memtui.cli.verbs import HelpGroup, verb
from memtui.curator.curator import Curator
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.changes.rows import Changes, Happening
from memtui.queries.inbox.brief import Brief, make_brief
from memtui.queries.inbox.markdown_export import brief_markdown
from memtui.queries.inbox.tasks import list_tasks
from memtui.queries.lifecycle.differences import UNKNOWN
from memtui.text.display import visible_line

_LINES_PER_PART = 12
_EVENTS = {Happening.MOVED: Happening.CHANGED, Happening.RETURNED: Happening.ADDED}
"""The JSON knows only added, changed and removed."""


@verb(HelpGroup.READ, "memtui brief --since 2d")
@click.option(
    "--since",
    default="",
    metavar="WHEN",
    help="Show changes since a date, a time ago or a git ref. By default since your last look, or else 24h.",
)
@click.option("--short", is_flag=True, help="Print one line, for a shell prompt.")
@click.option("--mark-read", "--mark", "mark_read", is_flag=True, help="Print it, then mark it as read.")
@click.option("--yes", "-y", is_flag=True, hidden=True, expose_value=False)
@reason_option
@format_options
def brief_verb(since: str, short: bool, mark_read: bool, reason: str, output_format: str) -> None:
    """Show what waits for you, and what has changed."""
    curator = open_store()
    snapshot = curator.snapshot
    brief = make_brief(snapshot, None if short else _find_changes(curator, since))
    if not short:
        print_findings(snapshot.serious_findings)
    entry_id = _mark_read(curator, snapshot, reason) if mark_read else None

    if output_format == "json":
        print_json(_brief_shape(brief) | {"id": entry_id})
        return
    if short:
        say(brief.headline)
    elif output_format == "markdown":
        say(brief_markdown(brief).removesuffix("\n"))
    else:
        _print_brief(brief)
    if entry_id:
        warn("Marked as read.")


def _find_changes(curator: Curator, since: str) -> Changes:
    from memtui.queries.changes.authors import with_authors  # late: a shell prompt does not wait for these
    from memtui.queries.changes.comparing import find_changes

    earlier = curator.last_look.earlier(curator.snapshot, since, unless_taken=timedelta(hours=24))
    return with_authors(find_changes(curator.snapshot, earlier))


def _mark_read(curator: Curator, shown: Snapshot, reason: str) -> str | None:
    """Mark all as seen, and return the id of the audit entry."""
    from memtui.actions.changes.mark_read import MarkRead  # late: without --mark-read it only reads

    plan = curator.plan(MarkRead(shown, reason))
    confirm_person(curator)
    entry = curator.apply(plan).entry
    return entry.id if entry else None


def _print_brief(brief: Brief) -> None:
    """Print the first lines of each part, and every urgent line."""
    say(brief.headline)
    for part in brief.parts():
        say(f"\n{part.title}", "yellow")
        left_out = 0
        for number, line in enumerate(part.lines):
            if line.is_urgent:
                say(f"! {visible_line(line.text)}", "red")
            elif number < _LINES_PER_PART:
                say(f"  {visible_line(line.text)}")
            else:
                left_out += 1
        if left_out:
            say(f"  … and {left_out:,} more; --markdown lists them all")


def _brief_shape(brief: Brief) -> Shape:
    snapshot = brief.snapshot
    recent = brief.changes
    return {
        "headline": brief.headline,
        "since": timestamp(recent.earlier.time) if recent else None,
        "basis": recent.earlier.basis if recent else None,
        "unread": [message_shape(row) for row in brief.unread],
        "incidents": [incident_shape(snapshot, incident) for incident in brief.incidents],
        "proposals": [_proposal_shape(proposal) for proposal in brief.proposals],
        "oldest_proposal_days": brief.oldest_days,
        "changes": _change_shapes(brief),
        "expiring": [
            {"id": memory.id, "title": memory.title, "event": event, "date": day}
            for memory, event, day in brief.ending
        ],
        "tasks": [task_shape(task) for task in list_tasks(snapshot)],
        "budget": [
            {"profile": profile.name, "tokens": profile.tokens, "limit": profile.limit}
            for profile in snapshot.profiles
        ],
    }


def _proposal_shape(proposal: Proposal) -> Shape:
    return {
        "id": proposal.id,
        "title": proposal.title,
        "to": proposal.to,
        "created": proposal.created,
        "held": proposal.held,
    }


def _change_shapes(brief: Brief) -> list[Shape]:
    if not brief.changes:
        return []
    return [
        {
            "event": _EVENTS.get(row.happening, row.happening),
            "id": row.id,
            "title": row.title,
            "layer": row.layer,
            "path": row.path,
            "by": row.by.who or UNKNOWN,
            "how": row.by.how or None,
        }
        for row in brief.changes.rows
        if row.happening is not Happening.LOST
    ]
