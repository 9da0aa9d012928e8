"""The three lists of the Inbox tab: messages, incidents and tasks."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from typing import ClassVar, TypeVar

from rich.console import RenderableType
from rich.text import Text

from memtui.model.inbox import Incident, Task, WorkItem
from memtui.queries.inbox.incidents import sort_incidents
from memtui.queries.inbox.messages import InboxFilter, Thread, threads
from memtui.queries.inbox.tasks import list_tasks
from memtui.ui.backend import Loaded
from memtui.ui.render.inbox import incident_page, incident_row, task_page, task_row, thread_page, thread_row
from memtui.ui.view_names import INBOX, INCIDENTS, TASKS
from memtui.ui.widgets.row_list import Group, RowList

Item = TypeVar("Item")


class Pane(RowList[Item]):
    context: ClassVar[str]
    """The name under which actions apply while this pane is open."""

    def __init__(self, loaded: Loaded) -> None:
        super().__init__(self.row_key, self.draw_row, id=f"{self.context.lower()}-pane")
        self.loaded = loaded

    def fill(self, loaded: Loaded) -> None:
        self.loaded = loaded
        self.set_rows(self.build_rows())

    def set_title_parts(self, *parts: str) -> None:
        self.set_title(" · ".join(part for part in parts if part))

    def work_item(self, item: Item) -> WorkItem:
        """Return the message, incident or task that a row stands for."""
        assert isinstance(item, WorkItem)
        return item

    def row_key(self, item: Item) -> str:
        return self.work_item(item).path

    def draw_row(self, item: Item) -> tuple[Text, Text]:
        raise NotImplementedError

    def build_rows(self) -> Sequence[Item | Group]:
        """Return the rows, and set the title."""
        raise NotImplementedError

    def detail_page(self, item: Item) -> Iterable[RenderableType]:
        raise NotImplementedError

    def clear_filter(self) -> None:
        """Show the rows that the pane shows at first."""


class MessagesPane(Pane[Thread]):
    context = INBOX
    filter = InboxFilter()

    def work_item(self, item: Thread) -> WorkItem:
        return item.head.message

    def row_key(self, item: Thread) -> str:
        oldest = item.copies[-1].message  # it stays the same when repeats arrive
        return f"{oldest.path} {oldest.id}"

    def draw_row(self, item: Thread) -> tuple[Text, Text]:
        return thread_row(item, self.loaded.snapshot.context.now)

    def build_rows(self) -> Sequence[Thread]:
        rows = self.loaded.rows
        unread_count = sum(row.is_unread for row in rows)
        filter_text = ", ".join(value for value in astuple(self.filter) if value)
        if filter_text:
            self.set_title_parts("Messages", f"only {filter_text}")
            self.empty_text = "No message matches. Esc clears the filter."
        else:
            self.set_title_parts("Messages", f"{unread_count:,} unread" if rows else "none")
            self.empty_text = "No messages. Agents send them with `memtui inbox send`."
        return threads(rows, self.filter)

    def detail_page(self, item: Thread) -> Iterable[RenderableType]:
        return thread_page(self.loaded.snapshot, item)

    def clear_filter(self) -> None:
        self.filter = InboxFilter()


class IncidentsPane(Pane[Incident]):
    context = INCIDENTS

    def draw_row(self, item: Incident) -> tuple[Text, Text]:
        return incident_row(self.loaded.snapshot, item)

    def build_rows(self) -> Sequence[Incident]:
        incidents = sort_incidents(self.loaded.snapshot.incidents)
        open_count = sum(incident.is_open for incident in incidents)
        self.set_title_parts("Incidents", f"{open_count:,} open" if incidents else "none")
        self.empty_text = "No incidents. Promote a message to open one."
        return incidents

    def detail_page(self, item: Incident) -> Iterable[RenderableType]:
        return incident_page(self.loaded.snapshot, item)


class TasksPane(Pane[Task]):
    context = TASKS
    shows_ended = False

    def draw_row(self, item: Task) -> tuple[Text, Text]:
        return task_row(item)

    def build_rows(self) -> Sequence[Task]:
        all_tasks = self.loaded.snapshot.tasks
        open_count = sum(not task.status.is_end for task in all_tasks)
        counts = [f"{open_count:,} open" if open_count else "none open"]
        if self.shows_ended:
            counts.append(f"{len(all_tasks) - open_count:,} ended")
        self.set_title_parts("Tasks", *counts)
        self.empty_text = "No open tasks. Agents add them with `memtui task add`."
        return list_tasks(self.loaded.snapshot, self.shows_ended)

    def detail_page(self, item: Task) -> Iterable[RenderableType]:
        return task_page(self.loaded.snapshot, item)

    def clear_filter(self) -> None:
        self.shows_ended = False
