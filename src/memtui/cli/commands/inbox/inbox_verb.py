from datetime import datetime

import click

from memtui.cli.commands.inbox.output import print_findings_in
from memtui.cli.commands.inbox.shapes import message_shape, trend_shape
from memtui.cli.open_store import open_store
from memtui.cli.options import OneOf, json_option
from memtui.cli.output import print_json, say, warn
from memtui.cli.shapes import Shape
from memtui.cli.verbs import HelpGroup, ParentVerb, verb
from memtui.model.inbox import Priority
from memtui.queries.governance.audit_log import parse_moment
from memtui.queries.inbox.answers import mark_needs_answer
from memtui.queries.inbox.messages import InboxFilter, InboxRow, MessageState, as_read_by, read_inbox, threads
from memtui.queries.inbox.trend import trend_of
from memtui.text.display import one_line, shorten, visible_line

_BODY_WIDTH = 300


@verb(
    HelpGroup.INBOX,
    "memtui inbox --unread --priority critical",
    is_common=True,
    cls=ParentVerb,
    invoke_without_command=True,
)
@click.option("--from", "sender", default="", metavar="NAME", help="Only messages from this sender.")
@click.option("--to", default="", metavar="NAME", help="Only messages for this reader or for everyone.")
@click.option("--priority", type=OneOf(*Priority), help="Only messages of this priority.")
@click.option(
    "--day", default="", metavar="DAY", help="Only messages of this day in UTC: a date, today or yesterday."
)
@click.option("--state", type=OneOf(*MessageState), help="Only messages in this state.")
@click.option("--unread", is_flag=True, help="The same as --state unread.")
@click.option(
    "--needs-answer", is_flag=True, help="Only the questions and requests that wait for your answer."
)
@json_option
def inbox_verb(
    sender: str,
    to: str,
    priority: Priority | None,
    day: str,
    state: MessageState | None,
    unread: bool,
    needs_answer: bool,
    as_json: bool,
) -> None:
    """List the messages from agents and people.

    Unread critical messages come first, then the newest.
    """
    if click.get_current_context().invoked_subcommand:
        return
    curator = open_store()
    snapshot = curator.snapshot
    now = snapshot.context.now
    moment = parse_moment(day, now)
    if unread:
        state = MessageState.UNREAD
    day = str(moment.date()) if moment else ""
    wanted = InboxFilter(sender, priority, day=day, state=state, to=to, needs_answer=needs_answer)
    rows = mark_needs_answer(snapshot, read_inbox(snapshot), curator.actor)
    if to:
        rows = as_read_by(snapshot, rows, to)
    print_findings_in(snapshot, f"{snapshot.context.folder_for('inbox')}/inbox/")
    if as_json:
        print_json(_shapes(rows, wanted, now))
        return

    matching_threads = threads(rows, wanted)
    for thread in matching_threads:
        _print_message(thread.head, copies=len(thread.copies))
        trend = trend_of(thread.repeats, now)
        if trend:
            say("  " + visible_line(trend.describe(now)))
        for reply in thread.replies:
            _print_message(reply, indent="    ")
    if not matching_threads:
        warn("No message matches." if rows else "The inbox is empty.")


def _shapes(rows: list[InboxRow], wanted: InboxFilter, now: datetime) -> list[Shape]:
    """Return each message's shape. The trend is given once, on the newest message of a folded row."""
    trends = {thread.head.message.id: trend_of(thread.repeats, now) for thread in threads(rows, wanted)}
    return [
        message_shape(row)
        | {"needs_answer": row.needs_answer, "trend": trend_shape(trends.get(row.message.id))}
        for row in rows
        if wanted.matches(row)
    ]


def _print_message(row: InboxRow, copies: int = 1, indent: str = "") -> None:
    message = row.message
    mark = "●" if row.is_unread else "✓"
    time = f"{message.time:%Y-%m-%d %H:%M}" if message.time else "undated"
    body = shorten(one_line(message.body), _BODY_WIDTH)
    line = f"{mark} {time} [{message.priority}] {message.author or 'unsigned'}: {body}"
    if copies > 1:
        line += f" ×{copies}"
    say(indent + visible_line(line), "red" if row.is_alarm else None)
    say(f"{indent}  " + visible_line(_describe_details(row)))
    if row.tampering:
        say(f"{indent}  " + visible_line(f"⚠ {message.path}:{message.line}: {row.tampering}"), "yellow")


def _describe_details(row: InboxRow) -> str:
    message = row.message
    details = [message.id]
    if row.needs_answer:
        details.append("needs your answer")
    if message.to:
        details.append(f"to {message.to}")
    if message.need:
        details.append(f"need: {message.need}")
    if message.evidence:
        details.append(f"evidence: {', '.join(message.evidence)}")
    elif not message.says_ack:
        details.append("unverified")
    return " · ".join(details)
