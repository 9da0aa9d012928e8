"""`memtui brief`."""

from typing import Any

import click

from memtui.actions.inbox.mark_read import MarkRead
from memtui.cli.asking import confirm_person
from memtui.cli.desk_shapes import brief_shape
from memtui.cli.options import format_options, open_store, output_format, reason_option
from memtui.cli.output import print_findings, print_json, say, warn
from memtui.queries.governance.audit_log import parse_moment
from memtui.queries.inbox.brief import Brief, make_brief
from memtui.queries.inbox.markdown_export import brief_markdown
from memtui.text.display import visible_line

_LINES_IN_A_PART = 12


@click.command("brief")
@click.option(
    "--since", default="", metavar="WHEN", help="By default, since you marked it read, or else 24h."
)
@click.option("--short", is_flag=True, help="One line, for a shell prompt.")
@click.option("--mark-read", "--mark", "mark", is_flag=True, help="Print it, then mark it read.")
@click.option("--yes", "-y", is_flag=True, hidden=True, expose_value=False)
@reason_option
@format_options
def brief_verb(since: str, short: bool, mark: bool, reason: str, **form: Any) -> None:
    """Show what waits for you, and the memory that has changed."""
    curator, output = open_store(), output_format(form)
    snapshot = curator.snapshot
    plan = curator.plan(MarkRead(snapshot, reason)) if mark else None
    brief = make_brief(snapshot, curator.actor, parse_moment(since, snapshot.context.now), short)
    if not short:
        print_findings(snapshot.blocking_findings)
    if plan:
        confirm_person(curator)
    entry = curator.apply(plan).entry if plan else None
    if output == "json":
        print_json(brief_shape(brief) | {"id": entry and entry.id})
    elif short:
        say(brief.headline)
    elif output == "markdown":
        say(brief_markdown(brief).removesuffix("\n"))
    else:
        _print(brief)
    if entry and output != "json":
        warn("Marked as read.")


def _print(brief: Brief) -> None:
    """What is urgent is never cut short."""
    say(brief.headline)
    for part in brief.parts():
        say(f"\n{part.title}", "yellow")
        shown = [line for count, line in enumerate(part.lines) if count < _LINES_IN_A_PART or line.is_urgent]
        for line in shown:
            say(
                f"{'!' if line.is_urgent else ' '} {visible_line(line.text)}",
                "red" if line.is_urgent else None,
            )
        if more := len(part.lines) - len(shown):
            say(f"  … and {more:,} more; --markdown lists them all")
