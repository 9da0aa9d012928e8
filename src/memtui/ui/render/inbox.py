"""Messages, incidents and tasks: their rows, and their pages."""

from collections.abc import Iterator
from datetime import datetime

from rich.console import RenderableType
from rich.text import Text

from memtui.model.inbox import Incident, IncidentStatus, Message, Priority, Section, Task, TaskStatus
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.incidents import RuleStatus, linked_messages, resembles, rule_of
from memtui.queries.inbox.messages import InboxRow, Thread, created_from
from memtui.text.display import counted, elapsed, shorten
from memtui.ui.render.comparison import comparison_page
from memtui.ui.render.markdown import Rendered
from memtui.ui.render.parts import Divider, labelled, marked, source_lines
from memtui.ui.styles import joined, line

PRIORITY_MARKS = {
    Priority.CRITICAL: ("!!", "blocked"),
    Priority.HIGH: ("! ", "warning"),
    Priority.NORMAL: ("● ", "workstream"),
    Priority.LOW: ("· ", "muted"),
}
_STANDING_STYLES = {RuleStatus.NOWHERE: "error", RuleStatus.ENFORCED: "met", RuleStatus.DECISION: "met"}
_REPEATS_SHOWN = 200


def _when(moment: datetime | None, now: datetime) -> str:
    return f"{moment.astimezone(now.tzinfo):%Y-%m-%d %H:%M}" if moment else "undated"


def thread_row(thread: Thread, now: datetime) -> tuple[Text, Text]:
    message, unread = thread.head.message, thread.unread
    worst = min((mail.message.priority for mail in unread), key=lambda priority: priority.rank, default=None)
    sender = line(shorten(message.author, 14) + ": " * bool(message.author), "muted")
    said = Text.assemble(sender, " " * bool(message.author), line(message.title, "" if unread else "muted"))
    tags = [
        Text("⚠" * any(mail.tampering for mail in thread.mails), "blocked"),
        Text("?" * (not message.evidence), "warning" if unread else "muted"),
        Text(f"×{len(thread.copies)}" if len(thread.copies) > 1 else "", "key"),
        Text(f"↩{len(thread.replies)}" if thread.replies else "", "muted"),
        Text(
            elapsed(max((m.message.time for m in thread.mails if m.message.time), default=None), now), "muted"
        ),
    ]
    return Text.assemble(PRIORITY_MARKS[worst] if worst else ("✓ ", "muted"), " ", said), joined(tags, " ")


def thread_page(snapshot: Snapshot, thread: Thread) -> Iterator[RenderableType]:
    now = snapshot.context.now
    yield from _mail(thread.head, now)
    for kind, title in created_from(snapshot, (mail.message for mail in thread.mails)):
        yield labelled(f"→ {kind}", title)
    yield line(f"{thread.head.message.path}:{thread.head.message.line}", "muted")
    for reply in thread.replies:
        yield Divider("reply")
        yield from _mail(reply, now)
    if earlier := thread.copies[1:]:
        yield Divider(counted(len(earlier), "earlier repeat"))
    for mail in earlier[:_REPEATS_SHOWN]:
        yield marked(_when(mail.message.time, now), "muted", mail.message.title)


def _mail(mail: InboxRow, now: datetime) -> Iterator[RenderableType]:
    message, acked = mail.message, mail.acked_in
    yield joined(
        [
            line(message.author or "unsigned", "strong"),
            line(message.to and f"to {message.to}"),
            line(message.priority, PRIORITY_MARKS[message.priority][1]),
            line(_when(message.time, now), "muted"),
            line(
                ""
                if message.says_ack and acked
                else f"acknowledged by {acked.actor_name}"
                if acked
                else "unread",
                "met" if acked else "",
            ),
        ]
    )
    if mail.tampering:
        yield marked("⚠", "blocked", line(f"This was {mail.tampering}.", "error"))
    if mail.original:
        yield from comparison_page(mail.original.text, message.text, False, True)
    else:
        yield from source_lines(message.body)
    if message.need:
        yield marked("need", "key", message.need)
    yield from (labelled("evidence", evidence) for evidence in message.evidence)
    if message.is_stray:
        yield marked("?", "warning", "This line does not have the shape of a message.")
    elif not message.evidence and not (message.says_ack and acked):
        yield marked("?", "warning", Text("unverified: it gives no evidence", "warning"))


def incident_row(snapshot: Snapshot, incident: Incident) -> tuple[Text, Text]:
    is_mitigated = incident.status is IncidentStatus.MITIGATED
    glyph = ("✓", "met") if not incident.is_open else ("◐", "warning") if is_mitigated else ("●", "blocked")
    tags = [
        Text("again" * bool(resembles(snapshot, incident)), "error"),
        Text(elapsed(incident.time, snapshot.context.now), "muted"),
    ]
    return Text.assemble(glyph, " ", line(incident.title, "" if incident.is_open else "muted")), joined(
        tags, " "
    )


def incident_page(snapshot: Snapshot, incident: Incident) -> Iterator[RenderableType]:
    now, rule = snapshot.context.now, rule_of(snapshot, incident)
    age = elapsed(incident.time, now)
    yield joined(
        [
            line(incident.status, "warning" if incident.is_open else "met"),
            line(age and f"opened {age}{' ago' * age[0].isdigit()}"),
            line(incident.author),
        ]
    )
    if incident.is_open and incident.status is IncidentStatus.RESOLVED:
        yield marked("⚠", "warning", f"It says resolved, and lacks: {', '.join(incident.lacks_to_resolve)}.")
    standing = Text(rule.status, _STANDING_STYLES.get(rule.status, "warning"))
    yield marked("rule", "muted", joined([standing, line(rule.memory.title if rule.memory else "")]))
    for other, likeness in resembles(snapshot, incident):
        theirs = rule_of(snapshot, other).status
        lesson = (
            "which left no rule"
            if theirs is RuleStatus.NOWHERE
            else f"whose rule ({theirs}) did not prevent this"
        )
        yield marked(
            "⚠", "blocked", f'{likeness}% like "{other.title}" of {_when(other.time, now)[:10]}, {lesson}'
        )
    facts = {"sources": ", ".join(incident.sources), "rechecked": incident.recheck}
    yield from (labelled(label, value) for label, value in facts.items() if value)
    for section in Section:
        yield Divider(section)
        yield (
            Rendered(incident.sections[section])
            if section in incident.sections
            else Text("✗ missing", "error")
        )
    if incident.other_text:
        yield Divider("notes")
        yield Rendered(incident.other_text)
    if messages := linked_messages(snapshot, incident):
        yield Divider("messages")
        yield from (_linked(message, now) for message in messages)
    yield line(incident.path, "muted")


def _linked(message: Message, now: datetime) -> RenderableType:
    return marked(_when(message.time, now)[5:], "muted", f"{message.author or 'unsigned'}: {message.title}")


def task_row(task: Task) -> tuple[Text, Text]:
    is_end = task.status.is_end
    urgency = (
        PRIORITY_MARKS[task.priority]
        if task.priority.rank < Priority.NORMAL.rank and not is_end
        else ("", "")
    )
    left = Text.assemble(
        ("☑ " if is_end else "☐ ", "muted" if is_end else "key"),
        (urgency[0].strip() + " " * bool(urgency[0]), urgency[1]),
        line(task.title, "muted" if is_end else ""),
    )
    tag = task.claimed_by if task.status is TaskStatus.CLAIMED and task.claimed_by else task.status
    return left, line(shorten(tag, 14), "warning" if task.status is TaskStatus.BLOCKED else "muted")


def task_page(snapshot: Snapshot, task: Task) -> Iterator[RenderableType]:
    yield joined(
        [
            line(f"task, {task.status}" + (task.claimed_by and f" ({task.claimed_by})"), "strong"),
            line(task.priority, PRIORITY_MARKS[task.priority][1]),
            line(task.role and f"for {task.role}"),
            line(task.workstream, "workstream"),
            line(f"added {_when(task.time, snapshot.context.now)}", "muted"),
        ]
    )
    yield line(task.path, "muted")
    if task.sources:
        yield labelled("sources", ", ".join(task.sources))
    yield Divider()
    yield Rendered(task.body)
