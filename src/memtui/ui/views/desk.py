"""The tabs for messages, incidents and tasks."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from itertools import groupby

from rich.console import RenderableType
from rich.text import Text

from memtui.model.inbox import Incident, Task
from memtui.queries.inbox.incidents import in_order
from memtui.queries.inbox.messages import InboxFilter, InboxRow, Thread, threads
from memtui.queries.inbox.tasks import list_tasks
from memtui.ui.render.inbox import incident_page, incident_row, task_page, task_row, thread_page, thread_row
from memtui.ui.views.listing import Listing
from memtui.ui.widgets.row_list import Group


class InboxView(Listing[Thread]):
    label = "Inbox"
    filter = InboxFilter()

    @property
    def mails(self) -> Sequence[InboxRow]:
        return self.loaded.mails if self.loaded else ()

    @property
    def badge(self) -> str:
        unread = sum(mail.is_unread for mail in self.mails)
        return str(unread or "") + "!" * any(mail.is_alarm for mail in self.mails)

    @property
    def subject(self) -> object:
        return [[mail.message.id for mail in thread.mails] for thread in self.rows.chosen]

    def key(self, item: Thread) -> str:
        """Its first message, which stays the same as repeats arrive."""
        first = item.copies[-1].message
        return f"{first.path} {first.id}"

    def draw(self, item: Thread) -> tuple[Text, Text]:
        return thread_row(item, self.snapshot.context.now)

    def fill(self) -> Sequence[Thread | Group]:
        chosen = " · ".join(filter(None, astuple(self.filter)))
        self.rows.set_title(
            f"{sum(mail.is_unread for mail in self.mails)} unread of {len(self.mails)}"
            + (chosen and f" · only {chosen}")
        )
        self.rows.empty_text = (
            "No message matches. Esc clears the filter."
            if chosen
            else "No messages. Agents send them with `memtui inbox send`."
        )
        rows: list[Thread | Group] = []
        for title, group in groupby(threads(self.mails, self.filter), self._heading):
            rows += [Group(title), *group]
        return rows

    def _heading(self, thread: Thread) -> str:
        if any(mail.is_alarm for mail in thread.mails):
            return "unread and critical"
        now, times = (
            self.snapshot.context.now,
            [mail.message.time for mail in thread.mails if mail.message.time],
        )
        day = max(times).astimezone(now.tzinfo).date() if times else None
        return "today" if day == now.date() else str(day or "undated")

    def page(self, item: Thread) -> tuple[str, Iterable[RenderableType]]:
        return item.head.message.title, thread_page(self.snapshot, item)

    def set_filter(self, wanted: InboxFilter) -> None:
        self.filter = wanted
        self.rebuild()

    def clear_filters(self) -> None:
        self.set_filter(InboxFilter())


class IncidentsView(Listing[Incident]):
    label = "Incidents"

    @property
    def badge(self) -> str:
        return str(sum(incident.is_open for incident in self.rows.items) or "")

    @property
    def subject(self) -> object:
        return self.rows.chosen

    def key(self, item: Incident) -> str:
        return item.path

    def draw(self, item: Incident) -> tuple[Text, Text]:
        return incident_row(self.snapshot, item)

    def fill(self) -> Sequence[Incident | Group]:
        incidents = in_order(self.snapshot.incidents)
        self.rows.set_title(f"Incidents {len(incidents)}")
        self.rows.empty_text = "No incidents. n opens one; I makes one of a message, a log or a note."
        rows: list[Incident | Group] = []
        for is_open, group in groupby(incidents, lambda incident: incident.is_open):
            rows += [Group("open" if is_open else "resolved"), *group]
        return rows

    def page(self, item: Incident) -> tuple[str, Iterable[RenderableType]]:
        return item.title, incident_page(self.snapshot, item)


class TasksView(Listing[Task]):
    label = "Tasks"
    shows_ended = False

    def key(self, item: Task) -> str:
        return item.path

    def draw(self, item: Task) -> tuple[Text, Text]:
        return task_row(item)

    def fill(self) -> Sequence[Task | Group]:
        tasks = list_tasks(self.snapshot, self.shows_ended)
        self.rows.set_title(f"{'All' if self.shows_ended else 'Open'} tasks {len(tasks)}")
        self.rows.empty_text = "No task is open. n adds one; f shows those that have ended."
        rows: list[Task | Group] = []
        for title, group in groupby(tasks, lambda task: "ended" if task.status.is_end else task.priority):
            rows += [Group(title), *group]
        return rows

    def page(self, item: Task) -> tuple[str, Iterable[RenderableType]]:
        return item.title, task_page(self.snapshot, item)

    def toggle_ended(self) -> None:
        self.shows_ended = not self.shows_ended
        self.rebuild()
