"""Acknowledge, answer and send messages, and turn one into an incident, a task or a note."""

from collections.abc import Iterable

from memtui.actions.inbox.incidents import AddToIncident, OpenIncident
from memtui.actions.inbox.messages import Acknowledge, Send
from memtui.actions.inbox.tasks import AddTask
from memtui.actions.lifecycle.add import Add
from memtui.model.inbox import Priority
from memtui.queries.inbox.incidents import open_incident_about
from memtui.queries.inbox.messages import InboxRow, Thread
from memtui.ui.action import AppScreen
from memtui.ui.availability import needs_row
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.features.inbox.view import InboxView
from memtui.ui.features.inbox.work_items import priority_field, reveal_work_item


def _message_ids(rows: Iterable[InboxRow]) -> tuple[str, ...]:
    return tuple(row.message.id for row in rows)


def needs_unread(screen: AppScreen) -> str:
    if any(thread.unread for thread in screen.get_view(InboxView).messages.chosen):
        return ""
    return needs_row(screen) or "it is acknowledged already"


async def acknowledge(screen: AppScreen) -> None:
    """Acknowledge the chosen messages, then move to the nearest unread one."""
    rows = screen.get_view(InboxView).messages
    start = rows.cursor
    ids = _message_ids(row for thread in rows.chosen for row in thread.unread)
    await screen.perform("acknowledge", Acknowledge(ids))
    unread = [position for position, row in enumerate(rows.rows) if isinstance(row, Thread) and row.unread]
    below = [position for position in unread if position >= start]
    if below:
        rows.move_to(below[0])
    elif unread:
        rows.move_to(unread[-1])
    else:
        rows.move_to(start)


async def reply(screen: AppScreen) -> None:
    thread = screen.get_view(InboxView).messages.current
    assert thread
    ids = _message_ids([thread.head, *(row for row in thread.rows if row.is_unread or row.needs_answer)])
    await screen.review("reply", lambda values: Acknowledge(ids, values["text"]), [Field("text", "Reply")])


async def send(screen: AppScreen) -> None:
    fields = [
        Field("text", "Message"),
        priority_field(),
        Field("to", "To", placeholder="everyone", suggestions=screen.snapshot.authors),
        Field("need", "Need", placeholder="what the reader should do"),
        Field("evidence", "Evidence", placeholder="a log, a commit, a link"),
    ]

    def build(values: Values) -> Send:
        return Send(
            values["text"],
            priority=Priority(values["priority"]),
            to=values["to"],
            need=values["need"],
            evidence=(values["evidence"],),
        )

    await screen.review("send", build, fields)


async def make_incident(screen: AppScreen) -> None:
    """Open an incident, or add the message to the open one that it belongs to. Then go to the incident."""
    view = screen.get_view(InboxView)
    thread = view.messages.current
    assert thread
    source = thread.head.message.source
    incident = open_incident_about(screen.snapshot, thread.repeats)
    if incident is None:
        reveal_work_item(screen, await screen.perform("open", OpenIncident(origin=source)))
    elif thread.unread or source not in incident.sources:
        reveal_work_item(screen, await screen.perform("add", AddToIncident(incident.path, view.row_id)))
    else:
        view.reveal(incident)


async def make_task(screen: AppScreen) -> None:
    await screen.perform("add", AddTask(origin=screen.view.row_id))


async def make_note(screen: AppScreen) -> None:
    await screen.perform("save", Add("", origin=screen.view.row_id, anyway=True))
