"""Find what keeping some changes means for the team. The person's own baseline is no part of the store."""

from collections.abc import Sequence

from memtui.actions.changes.retire_again import KeepReturned
from memtui.actions.engine.plan import Intent
from memtui.actions.governance.accept import Accept
from memtui.model.proposal import Proposal
from memtui.model.snapshot import Snapshot
from memtui.queries.changes.rows import ChangeRow, Happening
from memtui.queries.governance.unreviewed_changes import unreviewed_changes


def kept_together(rows: Sequence[ChangeRow], are_named: bool) -> list[ChangeRow]:
    """Return the rows to keep. Returned text must be named, since to keep it overturns a person's review."""
    return [row for row in rows if are_named or not row.returned]


def shared_marks(snapshot: Snapshot, rows: Sequence[ChangeRow]) -> list[Intent]:
    """Return the intents that keep returned text, and that accept what waits for a review."""
    intents: list[Intent] = []
    returned = tuple(row.returned.id for row in rows if row.returned)
    if returned:
        intents.append(KeepReturned(returned))
    shown = {_sides(row) for row in rows if row.happening not in (Happening.LOST, Happening.RETURNED)}
    waiting = [change for change in unreviewed_changes(snapshot) if _is_all_shown(change, shown)]
    if waiting:
        intents.append(Accept(tuple(change.id for change in waiting)))
    return intents


def _sides(row: ChangeRow) -> tuple[str, str, str]:
    return row.path, row.was.hash if row.was else "", row.memory.hash if row.memory else ""


def _is_all_shown(change: Proposal, shown: set[tuple[str, str, str]]) -> bool:
    """Tell whether the rows showed the whole of a change. It may have begun before the period did."""
    for part in change.each:
        old = part.approved.hash if part.approved else ""
        new = part.subject.hash if part.subject else ""
        if (part.path, old, new) not in shown:
            return False
    return True
