"""The things to do that come from what has changed: retired text that is back, lost rules, and the rest."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from memtui.model.layer import Layer
from memtui.queries.changes.rows import ChangeRow, Changes
from memtui.queries.changes.wording import describe_event, describe_losses, describe_returns, describe_start
from memtui.queries.start.todo import MOST_EXAMPLES, Place, Rank, Todo
from memtui.text.display import counted

_RECENT = timedelta(days=30)


def change_todos(changes: Changes) -> Iterator[Todo]:
    returned = [row for row in changes.rows if row.returned]
    lost = [row for row in changes.rows if row.lost]
    others = [row for row in changes.rows if not row.returned and not row.lost]
    # On a first look, the list may go back to a week long ago, which the team has lived with since.
    is_history = changes.earlier.is_assumed and changes.after.context.now - changes.earlier.time > _RECENT
    if returned:
        advice = "Agents read it again, though a person had retired it. Retire it again, or keep it."
        text = describe_returns(len(returned))
        yield _todo("returned", Rank.RETURNED, text, "your reviews hold", advice, returned)
    if lost:
        advice = (
            f"Since {describe_start(changes)}, agents get less. Restore each rule, or accept that it is gone."
        )
        text = describe_losses(changes.lost_rule_count)
        rank = Rank.OLD_LOSSES if is_history else Rank.LOST_RULES
        yield _todo("lost-rules", rank, text, "agents follow your rules", advice, lost)
    if others:
        text = f"{counted(len(others), 'change')} since {describe_start(changes)}"
        in_policy = sum(row.layer is Layer.POLICY for row in others)
        advice = "Go through them, and keep or revert each."
        if in_policy:
            advice = f"{advice} {counted(in_policy, 'of them is', 'of them are')} in a policy."
        if is_history:
            rank = Rank.OLD_CHANGES
        elif in_policy and not changes.earlier.is_assumed:
            rank = Rank.POLICY_CHANGES
        else:
            rank = Rank.CHANGES
        yield _todo("changes", rank, text, "you know what agents read", advice, others)


def _todo(kind: str, rank: Rank, text: str, gain: str, advice: str, rows: Sequence[ChangeRow]) -> Todo:
    return Todo(
        kind=kind,
        rank=rank,
        text=text,
        gain=gain,
        advice=advice,
        count=len(rows),
        examples=[(row.title, describe_event(row)) for row in rows[:MOST_EXAMPLES]],
        command="memtui changes",
        place=Place.CHANGES,
        target=frozenset(row.key for row in rows),
    )
