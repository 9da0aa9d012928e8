"""The three lists of the Inbox tab: messages, incidents and tasks."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, ClassVar, TypeVar

from rich.console import RenderableType
from rich.text import Text

from memtui.model.inbox import Incident, Task, WorkItem
from memtui.queries.inbox.incidents import IncidentRule, rule_of, sort_incidents
from memtui.queries.inbox.messages import InboxFilter, Thread, threads
from memtui.queries.inbox.tasks import list_tasks
from memtui.queries.inbox.trend import Trend, trend_of
from memtui.ui.backend import Loaded
from memtui.ui.key_hints import key_for
from memtui.ui.render.inbox import incident_page, incident_row, task_page, thread_page, thread_row
from memtui.ui.render.task_row import task_row
from memtui.ui.render.trend import trend_remark
from memtui.ui.view_names import INBOX, INCIDENTS, TASKS
from memtui.ui.widgets.row_list import Group, Remark, RowList
from memtui.ui.widgets.table import BY_TIME, Column

Item = TypeVar("Item")

_BY_PRIORITY = ("most urgent first", "least urgent first")


def _trend_text(trend: Trend, _thread: Thread, width: int) -> Text:
    return trend_remark(trend, width)


def _describe_open(open_count: int, total: int) -> str:
    if open_count:
        return f"{open_count:,} open"
    return "none open" if total else "none"


class Pane(RowList[Item]):
    context: ClassVar[str]
    """The name under which actions apply while this pane is open."""
    orders: ClassVar[Sequence[Column[Any]]]
    """What it can be sorted by. The rows show these values in their own text."""

    def __init__(self, loaded: Loaded) -> None:
        super().__init__(self.row_key, self.draw_row, id=f"{self.context.lower()}-pane", columns=self.orders)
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
        """Go back to the pane's default list."""


class MessagesPane(Pane[Thread]):
    context = INBOX
    orders = (
        Column[Thread]("time", lambda row: row.head.time, is_numeric=True, is_drawn=False, orders=BY_TIME),
        Column[Thread](
            "priority", lambda row: row.head.message.priority.rank, is_drawn=False, orders=_BY_PRIORITY
        ),
        Column[Thread]("sender", lambda row: row.head.message.author, is_drawn=False),
        Column[Thread]("repeats", lambda row: len(row.repeats), is_numeric=True, is_drawn=False),
    )
    filter = InboxFilter()
    count_to_answer = 0

    def work_item(self, item: Thread) -> WorkItem:
        return item.head.message

    def row_key(self, item: Thread) -> str:
        oldest = item.copies[-1].message  # it stays the same when repeats arrive
        return f"{oldest.path} {oldest.id}"

    def draw_row(self, item: Thread) -> tuple[Text, Text]:
        return thread_row(item, self.loaded.snapshot.context.now)

    def build_rows(self) -> Sequence[Thread | Group]:
        all_threads = threads(self.loaded.rows)
        self.count_to_answer = sum(thread.needs_answer for thread in all_threads)
        if self.filter == InboxFilter():
            self.set_title_parts("Messages", *self._counts())
            self.empty_text = "No messages. Agents send them with `memtui inbox send`."
            return self._with_trends(all_threads)
        matching = threads(self.loaded.rows, self.filter)
        self.set_title_parts("Messages", f"{self.filter}: {len(matching):,}")
        self.empty_text = f"No message matches. {key_for('back')} clears the filter."
        return self._with_trends(matching)

    def _counts(self) -> list[str]:
        if not self.loaded.rows:
            return ["none"]
        unread_count = sum(row.is_unread for row in self.loaded.rows)
        counts = [f"{unread_count:,} unread" if unread_count else "all read"]
        if self.count_to_answer:
            counts.append(f"{self.count_to_answer:,} to answer")
        return counts

    def _with_trends(self, listed: Sequence[Thread]) -> list[Thread | Group]:
        """Return the threads, with a line on the trend below each one that repeats and still waits."""
        now = self.loaded.snapshot.context.now
        rows: list[Thread | Group] = []
        for thread in listed:
            rows.append(thread)
            trend = trend_of(thread.repeats, now) if thread.unread or thread.needs_answer else None
            if trend:
                rows.append(Remark(draw=partial(_trend_text, trend)))
        return rows

    def detail_page(self, item: Thread) -> Iterable[RenderableType]:
        return thread_page(self.loaded.snapshot, item)

    def clear_filter(self) -> None:
        self.filter = InboxFilter()


class IncidentsPane(Pane[Incident]):
    context = INCIDENTS
    orders = (
        Column[Incident]("opened", lambda row: row.time, is_numeric=True, is_drawn=False, orders=BY_TIME),
        Column[Incident]("title", lambda row: row.title, is_drawn=False),
    )
    hides_those_with_rule = False

    def __init__(self, loaded: Loaded) -> None:
        super().__init__(loaded)
        self._rules: dict[str, IncidentRule] = {}

    def draw_row(self, item: Incident) -> tuple[Text, Text]:
        return incident_row(self.loaded.snapshot, item, self._rules[item.path])

    def build_rows(self) -> Sequence[Incident]:
        snapshot = self.loaded.snapshot
        incidents = sort_incidents(snapshot.incidents)
        self._rules = {incident.path: rule_of(snapshot, incident) for incident in incidents}
        without_rule = [incident for incident in incidents if not self._rules[incident.path].is_in_force]
        if self.hides_those_with_rule:
            self.set_title_parts("Incidents", f"without a rule: {len(without_rule):,}")
            self.empty_text = f"Every incident has its rule in force. {key_for('back')} clears the filter."
            return without_rule
        open_count = sum(incident.is_open for incident in incidents)
        if without_rule:
            self.set_title_parts("Incidents", f"{len(without_rule):,} of {len(incidents):,} without a rule")
        else:
            self.set_title_parts("Incidents", _describe_open(open_count, len(incidents)))
        self.empty_text = "No incidents. A message can be made into one."
        return sorted(incidents, key=self._is_finished)

    def _is_finished(self, incident: Incident) -> bool:
        return not incident.is_open and self._rules[incident.path].is_in_force

    def clear_filter(self) -> None:
        self.hides_those_with_rule = False

    def detail_page(self, item: Incident) -> Iterable[RenderableType]:
        return incident_page(self.loaded.snapshot, item)


class TasksPane(Pane[Task]):
    context = TASKS
    orders = (
        Column[Task]("added", lambda task: task.time, is_numeric=True, is_drawn=False, orders=BY_TIME),
        Column[Task]("status", lambda task: task.status, is_drawn=False),
        Column[Task]("workstream", lambda task: task.workstream, is_drawn=False),
    )
    shows_ended = False

    def draw_row(self, item: Task) -> tuple[Text, Text]:
        return task_row(item)

    def build_rows(self) -> Sequence[Task]:
        all_tasks = self.loaded.snapshot.tasks
        open_count = sum(not task.status.is_end for task in all_tasks)
        counts = [_describe_open(open_count, len(all_tasks))]
        if self.shows_ended:
            counts.append(f"{len(all_tasks) - open_count:,} ended")
        self.set_title_parts("Tasks", *counts)
        self.empty_text = "No open tasks. Agents add them with `memtui task add`."
        return list_tasks(self.loaded.snapshot, self.shows_ended)

    def detail_page(self, item: Task) -> Iterable[RenderableType]:
        return task_page(self.loaded.snapshot, item)

    def clear_filter(self) -> None:
        self.shows_ended = False
