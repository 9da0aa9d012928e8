"""What `memtui inbox` prints."""

from datetime import datetime

from memtui.cli.commands.inbox.shapes import message_shape, trend_shape
from memtui.cli.output import say, warn
from memtui.cli.shapes import Shape
from memtui.queries.inbox.messages import InboxFilter, InboxRow, threads
from memtui.queries.inbox.trend import trend_of
from memtui.text.display import one_line, shorten, visible_line

_BODY_WIDTH = 300


def print_threads(rows: list[InboxRow], wanted: InboxFilter, now: datetime) -> None:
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


def message_shapes(rows: list[InboxRow], wanted: InboxFilter, now: datetime) -> list[Shape]:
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
