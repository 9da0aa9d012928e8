"""The Inbox tab: read, acknowledge and send messages, and turn one into an incident, a task or a note."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.inbox.messages import Acknowledge, Send
from memtui.actions.inbox.tasks import AddTask
from memtui.actions.lifecycle.add import Add
from memtui.model.inbox import Priority
from memtui.queries.inbox.messages import InboxFilter, InboxRow, Thread, threads
from memtui.text.display import counted
from memtui.ui.action import Action, AppScreen, Target, Topic, always
from memtui.ui.availability import needs_row
from memtui.ui.backend import Loaded
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.features.inbox.incidents import open_incident_from
from memtui.ui.features.inbox.work_items import priority_field
from memtui.ui.render.inbox import thread_page, thread_row
from memtui.ui.view import Listing, with_headings
from memtui.ui.view_names import INBOX
from memtui.ui.widgets.row_list import Group


class InboxView(Listing[Thread]):
    label = INBOX
    legend = (
        "!! critical  ! high  ● normal  · low  ✓ acknowledged\n"
        "? unverified  × repeats  ↩ replies  ⚠ tampered with"
    )
    filter = InboxFilter()

    @property
    def inbox(self) -> Sequence[InboxRow]:
        return self.loaded.rows

    @property
    def _unread_count(self) -> int:
        return sum(row.is_unread for row in self.inbox)

    @property
    def badge(self) -> str:
        count = str(self._unread_count or "")
        if any(row.is_alarm for row in self.inbox):
            return f"{count}!"
        return count

    @property
    def subject(self) -> object:
        return [_message_ids(thread.rows) for thread in self.rows.chosen]

    @property
    def row_id(self) -> str:
        return self.rows.current.head.message.id if self.rows.current else ""

    @property
    def row_path(self) -> str:
        return self.rows.current.head.message.path if self.rows.current else ""

    def row_key(self, item: Thread) -> str:
        oldest = item.copies[-1].message  # it stays the same when repeats arrive
        return f"{oldest.path} {oldest.id}"

    def draw_row(self, item: Thread) -> tuple[Text, Text]:
        return thread_row(item, self.snapshot.context.now)

    def build_rows(self) -> Sequence[Thread | Group]:
        title = f"{self._unread_count} unread of {len(self.inbox)}"
        filter_text = " · ".join(value for value in astuple(self.filter) if value)
        if filter_text:
            self.rows.set_title(f"{title} · only {filter_text}")
            self.rows.empty_text = "No message matches. Esc clears the filter."
        else:
            self.rows.set_title(title)
            self.rows.empty_text = "No messages. Agents send them with `memtui inbox send`."
        return with_headings(threads(self.inbox, self.filter), self._heading)

    def _heading(self, thread: Thread) -> str:
        if any(row.is_alarm for row in thread.rows):
            return "unread and critical"
        times = [row.message.time for row in thread.rows if row.message.time]
        if not times:
            return "undated"
        now = self.snapshot.context.now
        day = max(times).astimezone(now.tzinfo).date()
        return "today" if day == now.date() else str(day)

    def detail_title(self, item: Thread) -> str:
        return item.head.message.title

    def detail_page(self, item: Thread) -> Iterable[RenderableType]:
        return thread_page(self.snapshot, item)

    def set_filter(self, new_filter: InboxFilter) -> None:
        self.filter = new_filter
        self.rebuild()

    def clear_filters(self) -> None:
        self.set_filter(InboxFilter())


def _message_ids(rows: Iterable[InboxRow]) -> tuple[str, ...]:
    return tuple(row.message.id for row in rows)


def describe_new_alarms(before: Loaded, after: Loaded) -> str:
    """Return a line about the critical messages that have just arrived, or "" if none has."""
    old_ids = {row.message.id for row in before.rows if row.is_alarm}
    arrived = [row.message for row in after.rows if row.is_alarm and row.message.id not in old_ids]
    if not arrived:
        return ""
    first, *others = arrived
    text = f"Critical, from {first.author or 'an unknown sender'}: {first.title}"
    if others:
        text += f" (and {counted(len(others), 'more message')})"
    return text


def needs_unread(screen: AppScreen) -> str:
    if any(thread.unread for thread in screen.get_view(InboxView).rows.chosen):
        return ""
    return needs_row(screen) or "it is acknowledged already"


async def acknowledge(screen: AppScreen) -> None:
    """Acknowledge the chosen messages, then move to the nearest unread one."""
    rows = screen.get_view(InboxView).rows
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
    thread = screen.get_view(InboxView).rows.current
    assert thread
    ids = _message_ids([thread.head, *thread.unread])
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
    await open_incident_from(screen, screen.view.row_id)


async def make_task(screen: AppScreen) -> None:
    await screen.perform("add", AddTask(origin=screen.view.row_id))


async def make_note(screen: AppScreen) -> None:
    await screen.perform("save", Add("", origin=screen.view.row_id, anyway=True))


ACTIONS = [
    Action(name="ack", keys="a", description="Acknowledge", footer="ack",
           group=Topic.WORK, order=10, views=(INBOX,), target=Target.SELECTION,
           run=acknowledge, why_not=needs_unread, writes_at_once=always),
    Action(name="reply", keys="r", description="Reply, and acknowledge", footer="reply",
           group=Topic.WORK, order=20, views=(INBOX,), target=Target.ONE_ROW, run=reply, why_not=needs_row),
    Action(name="to-incident", keys="I", description="Turn it into an incident", footer="incident",
           group=Topic.WORK, order=30, views=(INBOX,), target=Target.ONE_ROW,
           run=make_incident, why_not=needs_row, writes_at_once=always),
    Action(name="to-task", keys="O", description="Turn it into a task", footer="task",
           group=Topic.WORK, order=40, views=(INBOX,), target=Target.ONE_ROW,
           run=make_task, why_not=needs_row, writes_at_once=always),
    Action(name="to-note", keys="N", description="Turn it into a scratch note", footer="note",
           group=Topic.WORK, order=50, views=(INBOX,), target=Target.ONE_ROW,
           run=make_note, why_not=needs_row, writes_at_once=always),
    Action(name="send", keys="n", description="Send a message",
           group=Topic.WORK, order=60, views=(INBOX,), run=send),
]  # fmt: skip
