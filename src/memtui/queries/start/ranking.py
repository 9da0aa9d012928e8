"""Rank all that is worth doing in a store, and say what it means if there is nothing."""

from collections.abc import Iterable, Sequence

from memtui.model.finding import Finding
from memtui.model.snapshot import Snapshot
from memtui.queries.start.todo import Rank, Todo
from memtui.text.display import counted

MOST_SHOWN = 4
_MOST_WARNINGS_SHOWN = 2
_WARNINGS = (Rank.WRONG_AT_START, Rank.WRONG_ON_DEMAND)


def ranked(found: Iterable[Todo]) -> list[Todo]:
    """Put the most urgent first. Further kinds of warning move down, so as not to crowd out all else."""
    todos = sorted(found, key=lambda todo: todo.rank)
    further = [todo.kind for todo in todos if todo.rank in _WARNINGS][_MOST_WARNINGS_SHOWN:]
    return sorted(todos, key=lambda todo: Rank.UNREACHABLE if todo.kind in further else todo.rank)


def all_clear(snapshot: Snapshot, findings: Sequence[Finding]) -> str:
    """Return the line for a store with nothing to do. It claims no more than the checks could see."""
    if not snapshot.memories:
        return "There is no memory here yet."
    if any(finding.rule == "partial-history" for finding in findings):
        return "Nothing found, but git lacks history."
    if findings:
        return f"Nothing urgent; {counted(len(findings), 'minor finding')}."
    return "All is well. Nothing needs you."
