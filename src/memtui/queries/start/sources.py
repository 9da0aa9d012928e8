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


def all_todos(changes: Changes, inbox: Sequence[InboxRow], findings: Sequence[Finding]) -> list[Todo]:
    """Ask every source at once. The app's pane asks them in turn, to show the quick answers first."""
    snapshot = changes.after
    waiting = waiting_todos(snapshot, inbox)
    return ranked(
        [*change_todos(changes), *waiting, *saving_todos(snapshot), *finding_todos(snapshot, findings)]
    )
