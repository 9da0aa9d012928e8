"""Rank all that is worth doing in a store, and say what it means if there is nothing."""

from collections.abc import Iterable, Sequence

from memtui.model.finding import Finding
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.messages import InboxRow
from memtui.queries.start.changes import returned_todos
from memtui.queries.start.findings import finding_todos
from memtui.queries.start.saving import saving_todos
from memtui.queries.start.todo import Rank, Todo
from memtui.queries.start.waiting import incident_todos, message_todos, proposal_todos, tidy_todos
from memtui.text.display import counted

MOST_SHOWN = 4
_MOST_WARNINGS_SHOWN = 2
_WARNINGS = (Rank.WRONG_AT_START, Rank.WRONG_ON_DEMAND)


def urgent_todos(snapshot: Snapshot, inbox: Sequence[InboxRow]) -> list[Todo]:
    """Return the start of what `all_todos` returns. It needs no health check, so it is known much sooner."""
    return [todo for todo in _ranked(_quick_todos(snapshot, inbox)) if todo.rank < Rank.ERROR]


def all_todos(snapshot: Snapshot, inbox: Sequence[InboxRow], findings: Sequence[Finding]) -> list[Todo]:
    """Return all that is worth doing, the most urgent first. It runs git, so no key may wait for it."""
    return _ranked(
        [
            *_quick_todos(snapshot, inbox),
            *finding_todos(snapshot, findings),
            *saving_todos(snapshot),
            *incident_todos(snapshot),
            *proposal_todos(snapshot),
            *tidy_todos(snapshot),
        ]
    )


def _quick_todos(snapshot: Snapshot, inbox: Sequence[InboxRow]) -> list[Todo]:
    return [*returned_todos(snapshot), *message_todos(inbox)]


def _ranked(todos: Iterable[Todo]) -> list[Todo]:
    """Sort by rank. Further kinds of warning move down, so that they do not crowd out all else."""
    ranked = sorted(todos, key=lambda todo: todo.rank)
    further = [todo.kind for todo in ranked if todo.rank in _WARNINGS][_MOST_WARNINGS_SHOWN:]
    return sorted(ranked, key=lambda todo: Rank.UNREACHABLE if todo.kind in further else todo.rank)


def all_clear(snapshot: Snapshot, findings: Sequence[Finding]) -> str:
    """Return the line for a store with nothing to do. It claims no more than the checks could see."""
    if not snapshot.memories:
        return "There is no memory here yet."
    if any(finding.rule == "partial-history" for finding in findings):
        return "Nothing found, but git lacks history."
    if findings:
        return f"Nothing urgent; {counted(len(findings), 'minor finding')}."
    return "All is well. Nothing needs you."
