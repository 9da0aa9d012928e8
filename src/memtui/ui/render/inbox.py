"""Render messages, incidents and tasks as rows and as pages."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from rich.console import RenderableType
from rich.text import Text

from memtui.model.inbox import Incident, IncidentStatus, Message, Section, Task
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.incidents import (
    NOT_LOADED,
    IncidentRule,
    RuleStatus,
    linked_messages,
    resembles,
    rule_of,
)
from memtui.queries.inbox.messages import InboxRow, Thread, created_from
from memtui.queries.inbox.trend import trend_of
from memtui.text.display import counted, elapsed, shorten
from memtui.ui.render.comparison import comparison_page
from memtui.ui.render.markdown import Rendered
from memtui.ui.render.parts import Divider, describe_age, fact_lines, labelled, marked, source_lines
from memtui.ui.render.task_row import MAX_NAME_LENGTH, PRIORITY_MARKS, PRIORITY_STYLES
from memtui.ui.render.trend import trend_lines
from memtui.ui.styles import joined, line

_MAX_MESSAGES_SHOWN = 200


def _format_time(moment: datetime | None, now: datetime, time_format: str = "%Y-%m-%d %H:%M") -> str:
    """Format a time in the time zone of `now`."""
    if moment is None:
        return "undated"
    return moment.astimezone(now.tzinfo).strftime(time_format)


def thread_row(thread: Thread, now: datetime) -> tuple[Text, Text]:
    message = thread.head.message
    unread_priorities = [row.message.priority for row in thread.unread]
    if unread_priorities:
        highest = min(unread_priorities, key=lambda priority: priority.rank)
        mark = Text(PRIORITY_MARKS[highest].ljust(2), PRIORITY_STYLES[highest])
        title = line(message.title)
    else:
        mark = Text("✓ ", "muted")
        title = line(message.title, "muted")
    if message.author:
        sender = line(f"{shorten(message.author, MAX_NAME_LENGTH)}:", "muted")
        title = Text.assemble(sender, " ", title)
    return Text.assemble(mark, " ", title), _thread_tags(thread, now)


def _thread_tags(thread: Thread, now: datetime) -> Text:
    tags = []
    if any(row.tampering for row in thread.rows):
        tags.append(Text("⚠", "blocked"))
    if thread.unread and not thread.needs_answer and not thread.head.message.evidence:
        tags.append(Text("?", "warning"))
    # An alarm is at the top anyway, and its row needs the room.
    if thread.needs_answer and not any(row.is_alarm for row in thread.rows):
        tags.append(Text("answer", "key"))
    if len(thread.copies) > 1:
        tags.append(Text(f"×{len(thread.copies)}", "key"))
    if thread.replies:
        tags.append(Text(f"↩{len(thread.replies)}", "muted"))
    times = [row.message.time for row in thread.rows if row.message.time]
    if times:
        tags.append(Text(elapsed(max(times), now), "muted"))
    return joined(tags, " ")


def thread_page(snapshot: Snapshot, thread: Thread) -> Iterator[RenderableType]:
    now = snapshot.context.now
    yield from _message_lines(thread.head, now)
    if thread.needs_answer:
        yield Text("It waits for your answer.", "key")
    trend = trend_of(thread.repeats, now)
    if trend:
        yield from trend_lines(trend, now)
    for kind, title in created_from(snapshot, [*thread.repeats, *(row.message for row in thread.replies)]):
        yield labelled(f"→ {kind}", title)
    yield line(f"{thread.head.message.path}:{thread.head.message.line}", "muted")
    for reply in thread.replies:
        yield Divider("reply")
        yield from _message_lines(reply, now)
    repeats = [message for message in reversed(thread.repeats) if message is not thread.head.message]
    if repeats:
        yield Divider(counted(len(repeats), "repeat"))
    for repeat in repeats[:_MAX_MESSAGES_SHOWN]:
        yield labelled(_format_time(repeat.time, now, "%m-%d %H:%M"), repeat.title)


def _message_lines(row: InboxRow, now: datetime) -> Iterator[RenderableType]:
    message = row.message
    yield _message_heading(row, now)
    if row.tampering:
        yield marked("⚠", "blocked", line(f"This was {row.tampering}.", "error"))
    if row.original:
        yield from comparison_page(row.original.text, message.text, side_by_side=False, unfolded=True)
    else:
        yield from source_lines(message.body)
    if message.need:
        yield marked("need", "key", message.need)
    for evidence in message.evidence:
        yield labelled("evidence", evidence)
    is_acknowledgement = message.says_ack and row.acked_in
    if message.is_stray:
        yield marked("?", "warning", "This line is not in the format of a message.")
    elif not message.evidence and not is_acknowledgement:
        yield marked("?", "warning", Text("unverified: it gives no evidence", "warning"))


def _message_heading(row: InboxRow, now: datetime) -> Text:
    message = row.message
    parts = [line(message.author or "unsigned", "strong")]
    if message.to:
        parts.append(line(f"to {message.to}"))
    parts.append(line(message.priority, PRIORITY_STYLES[message.priority]))
    parts.append(line(_format_time(message.time, now), "muted"))
    if not row.acked_in:
        parts.append(line("unread"))
    elif not message.says_ack:
        parts.append(line(f"acknowledged by {row.acked_in.actor_name}", "met"))
    return joined(parts)


def incident_row(snapshot: Snapshot, incident: Incident, rule: IncidentRule) -> tuple[Text, Text]:
    if not incident.is_open:
        mark = Text("✓", "met")
    elif incident.status is IncidentStatus.MITIGATED:
        mark = Text("◐", "warning")
    else:
        mark = Text("●", "blocked")
    title = line(incident.title, "" if incident.is_open or not rule.is_in_force else "muted")
    tags = []
    if resembles(snapshot, incident):
        tags.append(Text("↻", "error"))
    if rule.status is RuleStatus.PROPOSED:
        tags.append(Text("proposed", "warning"))
    elif not rule.is_in_force:
        tags.append(Text("no rule", "error"))
    tags.append(Text(elapsed(incident.time, snapshot.context.now), "muted"))
    return Text.assemble(mark, " ", title), joined(tags, " ")


def incident_page(snapshot: Snapshot, incident: Incident) -> Iterator[RenderableType]:
    status = line(incident.status, "warning" if incident.is_open else "met")
    opened = describe_age("opened", elapsed(incident.time, snapshot.context.now))
    yield joined([status, line(opened), line(incident.author)])
    if incident.is_open and incident.status is IncidentStatus.RESOLVED:
        missing = ", ".join(incident.lacks_to_resolve)
        yield marked("⚠", "warning", f"It is marked resolved, but these are missing: {missing}.")
    yield _rule_line(snapshot, incident)
    yield from _similar_incident_lines(snapshot, incident)
    messages = linked_messages(snapshot, incident)
    listed = {message.source for message in messages}
    other_sources = [source for source in incident.sources if source not in listed]
    yield from fact_lines({"sources": ", ".join(other_sources), "rechecked": incident.recheck})
    yield from _section_lines(incident)
    yield from _linked_message_lines(snapshot, messages)
    yield line(incident.path, "muted")


def _rule_line(snapshot: Snapshot, incident: Incident) -> RenderableType:
    rule = rule_of(snapshot, incident)
    if rule.memory is None:
        return marked("✗", "error", Text("No rule is in force.", "error"))
    if rule.is_in_force:
        return marked("✓", "met", line(f"In force ({rule.status}): {rule.memory.title}"))
    if rule.is_unloaded:
        return marked("⚠", "warning", line(f"Written ({rule.status}), but {NOT_LOADED}: {rule.memory.title}"))
    return marked("⚠", "warning", line(f"Proposed, and not in force yet: {rule.memory.title}"))


def _similar_incident_lines(snapshot: Snapshot, incident: Incident) -> Iterator[RenderableType]:
    for other, percent in resembles(snapshot, incident):
        rule = rule_of(snapshot, other)
        if rule.is_in_force:
            lesson = f"which has a rule in force ({rule.status})"
        else:
            lesson = "which has no rule in force"
        day = _format_time(other.time, snapshot.context.now, "%Y-%m-%d")
        yield marked("⚠", "blocked", f'{percent}% like "{other.title}" ({day}), {lesson}')


def _section_lines(incident: Incident) -> Iterator[RenderableType]:
    for section in Section:
        yield Divider(section)
        if section in incident.sections:
            yield Rendered(incident.sections[section])
        else:
            yield Text("✗ missing", "error")
    if incident.other_text:
        yield Divider("notes")
        yield Rendered(incident.other_text)


def _linked_message_lines(snapshot: Snapshot, messages: Sequence[Message]) -> Iterator[RenderableType]:
    if messages:
        yield Divider(counted(len(messages), "message"))
    for message in messages[-_MAX_MESSAGES_SHOWN:]:
        time = _format_time(message.time, snapshot.context.now, "%m-%d %H:%M")
        yield labelled(time, f"{message.author or 'unsigned'}: {message.title}")


def task_page(snapshot: Snapshot, task: Task) -> Iterator[RenderableType]:
    status = f"task, {task.status}"
    if task.claimed_by:
        status += f" ({task.claimed_by})"
    heading = [line(status, "strong"), line(task.priority, PRIORITY_STYLES[task.priority])]
    if task.role:
        heading.append(line(f"for {task.role}"))
    heading.append(line(task.workstream, "workstream"))
    heading.append(line(f"added {_format_time(task.time, snapshot.context.now)}", "muted"))
    yield joined(heading)
    yield line(task.path, "muted")
    if task.sources:
        yield labelled("sources", ", ".join(task.sources))
    yield Divider()
    yield Rendered(task.body)
