"""What the Incidents and Tasks tabs share."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from memtui.actions.engine.plan import Intent
from memtui.model.inbox import Priority, WorkItem
from memtui.ui.action import AppScreen
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.view import Listing

Item = TypeVar("Item", bound=WorkItem)


class WorkItemView(Listing[Item]):
    """A list of work items that each have a file of their own."""

    @property
    def row_id(self) -> str:
        return self.rows.current.id if self.rows.current else ""

    @property
    def row_path(self) -> str:
        return self.rows.current.path if self.rows.current else ""

    @property
    def editable_name(self) -> str:
        return self.row_id

    def row_key(self, item: Item) -> str:
        return item.path

    def detail_title(self, item: Item) -> str:
        return item.title


def priority_field(value: Priority = Priority.NORMAL) -> Field:
    return Field("priority", "Priority", value=value, options=[priority.value for priority in Priority])


async def create_work_item(
    screen: AppScreen, build: Callable[[Values], Intent], fields: Sequence[Field]
) -> None:
    """Ask for a title and the other fields, then put the cursor on the new item."""
    applied = await screen.review("save", build, [Field("title", "Title"), *fields])
    if applied:
        screen.view.rows.select(applied.plan.change.subjects[0].path)
