"""Gather all that is worth doing in a store, from each source."""

from collections.abc import Sequence

from memtui.model.finding import Finding
from memtui.queries.changes.rows import Changes
from memtui.queries.inbox.messages import InboxRow
from memtui.queries.start.changes import change_todos
from memtui.queries.start.findings import finding_todos
from memtui.queries.start.ranking import ranked
from memtui.queries.start.saving import saving_todos
from memtui.queries.start.todo import Todo
from memtui.queries.start.waiting import waiting_todos


def all_todos(news: Changes, inbox: Sequence[InboxRow], findings: Sequence[Finding]) -> list[Todo]:
    snapshot = news.after
    waiting = waiting_todos(snapshot, inbox)
    return ranked(
        [*change_todos(news), *waiting, *saving_todos(snapshot), *finding_todos(snapshot, findings)]
    )
