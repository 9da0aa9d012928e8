"""The Inbox tab: messages, incidents and tasks, in three panes beside one detail pane."""

from typing import Any

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from memtui.model.inbox import Incident, Message, Task, WorkItem
from memtui.queries.inbox.messages import InboxFilter, Thread, day_of, states_of
from memtui.ui.backend import Backend, Loaded
from memtui.ui.features.inbox.panes import IncidentsPane, MessagesPane, Pane, TasksPane
from memtui.ui.filtering import FilterOption, field_options, filter_option
from memtui.ui.view import View
from memtui.ui.view_names import INBOX
from memtui.ui.widgets.pane_stack import PaneStack


class InboxView(View):
    label = INBOX
    legend = (
        "Messages: !! critical  ! high  ● normal  · low  ✓ acknowledged\n"
        "? unverified  × repeats  ↩ replies  ⚠ tampered with  ↻ like an earlier incident\n"
        "Incidents: ● open  ◐ mitigated  ✓ resolved"
    )
    rebuilds_while_hidden = False

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self.messages = MessagesPane(loaded)
        self.incidents = IncidentsPane(loaded)
        self.tasks = TasksPane(loaded)
        self._panes: list[Pane[Any]] = [self.messages, self.incidents, self.tasks]
        self._open_pane: Pane[Any] = self.messages
        self._stack = PaneStack(self._panes)
        self._was_opened = False

    def compose(self) -> ComposeResult:
        yield self._stack.add_class("lists")
        yield self.detail

    @property
    def context(self) -> str:
        return self._open_pane.context

    @property
    def rows(self) -> Pane[Any]:
        return self._open_pane

    @property
    def badge(self) -> str:
        count = str(sum(row.is_unread for row in self.loaded.rows) or "")
        if any(row.is_alarm for row in self.loaded.rows):
            return f"{count}!"
        return count

    @property
    def subject(self) -> object:
        if self.rows is self.messages:
            return [[row.message.id for row in thread.rows] for thread in self.messages.chosen]
        return self.rows.chosen

    @property
    def _work_item(self) -> WorkItem | None:
        row = self.rows.current
        return None if row is None else self.rows.work_item(row)

    @property
    def row_id(self) -> str:
        return self._work_item.id if self._work_item else ""

    @property
    def row_path(self) -> str:
        return self._work_item.path if self._work_item else ""

    @property
    def editable_name(self) -> str:
        return "" if self.rows is self.messages else self.row_id

    def opened(self) -> None:
        self.rebuild()
        if not self._was_opened:
            self._was_opened = True
            self.open_pane(next((pane for pane in self._panes if pane.rows), self.messages))

    def rebuild(self) -> None:
        for pane in self._panes:
            pane.fill(self.loaded)
        self._stack.share(self.rows)
        self.show_detail()

    def show_detail(self) -> None:
        pane = self.rows
        row = pane.current
        if row is None:
            self.detail.show("", lambda: [Text(pane.empty_text, "muted")])
        else:
            self.detail.show(pane.work_item(row).title, lambda: pane.detail_page(row), pane.row_key(row))

    def open_pane(self, pane: Pane[Any]) -> None:
        if pane is not self._open_pane:
            self._open_pane.clear_marks()
        self._open_pane = pane
        for other in self._panes:
            other.shows_cursor = other is pane
            other.refresh()
        self._stack.share(pane)
        self.remove_class("zoomed")
        self.screen.set_focus(pane)
        self.show_detail()
        self.post_message(self.Changed())

    def cycle_panes(self, direction: int) -> None:
        if self.detail.has_focus:
            self.open_pane(self.rows)
        else:
            position = self._panes.index(self.rows) + direction
            self.open_pane(self._panes[position % len(self._panes)])

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        pane = event.widget
        if isinstance(pane, Pane) and pane is self.screen.focused and pane is not self.rows:
            self.open_pane(pane)

    def reveal(self, item: Thread | WorkItem) -> None:
        """Go to a message, an incident or a task, even if a filter hides it. Open the tab first."""
        if isinstance(item, Thread):
            item = item.head.message
        pane = self._pane_of(item)
        if not self._select(pane, item):
            pane.clear_filter()
            if isinstance(item, Task):
                self.tasks.shows_ended = item.status.is_end
            pane.fill(self.loaded)
            self._select(pane, item)
        self.open_pane(pane)

    def _pane_of(self, item: WorkItem) -> Pane[Any]:
        if isinstance(item, Message):
            return self.messages
        return self.incidents if isinstance(item, Incident) else self.tasks

    def _select(self, pane: Pane[Any], item: WorkItem) -> bool:
        if pane is not self.messages:
            return pane.select(item.path)
        for thread in self.messages.items:
            if any(row.message.id == item.id for row in thread.rows):
                return pane.select(pane.row_key(thread))
        return False

    @property
    def filter(self) -> InboxFilter:
        return self.messages.filter

    @filter.setter
    def filter(self, new_filter: InboxFilter) -> None:
        self.messages.filter = new_filter

    def filter_options(self) -> list[FilterOption]:
        states = [state for row in self.loaded.rows for state in states_of(row)]
        messages = [row.message for row in self.loaded.rows]
        days = [str(day_of(message) or "") for message in messages]
        to_answer = self.messages.count_to_answer
        return [
            filter_option(self.filter, "needs my answer", to_answer, needs_answer=True),
            *field_options(self.filter, "state", states),
            *field_options(self.filter, "priority", (message.priority for message in messages)),
            *field_options(self.filter, "sender", (message.author for message in messages)),
            *reversed(field_options(self.filter, "day", days)),
        ]

    def clear_filters(self) -> None:
        for pane in self._panes:
            pane.clear_filter()
        self.rebuild()
