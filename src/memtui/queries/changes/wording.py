"""Put a list of changes into words."""

from memtui.model.reach import Reach
from memtui.queries.changes.rows import ChangeRow, Changes, Happening, LostRule
from memtui.text.display import counted, join_names
from memtui.text.passages import words_of

_DAYS_WITH_NAMES = 6
_MOST_READERS = 3


def describe_start(changes: Changes) -> str:
    """Say when the period starts, such as "Tuesday"."""
    now = changes.after.context.now
    time = changes.earlier.time.astimezone(now.tzinfo)
    days = (now.date() - time.date()).days
    if days == 0:
        return f"{time:%H:%M} today"
    if days == 1:
        return "yesterday"
    if 0 < days <= _DAYS_WITH_NAMES:
        return f"{time:%A}"
    return f"{time:%Y-%m-%d}"


def headline(changes: Changes) -> str:
    """Sum up in one line, such as "9 changes since Tuesday; 1 rule no longer loads"."""
    if not changes.rows:
        return f"Nothing new since {describe_start(changes)}"
    parts = [f"{counted(len(changes.rows), 'change')} since {describe_start(changes)}"]
    if changes.returned_count:
        parts.append(describe_returns(changes.returned_count))
    if changes.lost_rule_count:
        parts.append(describe_losses(changes.lost_rule_count))
    return "; ".join(parts)


def describe_returns(count: int) -> str:
    return counted(count, "retired text is back", "retired texts are back")


def describe_losses(count: int) -> str:
    return counted(count, "rule no longer loads", "rules no longer load")


def describe_unreached(changes: Changes, row: ChangeRow) -> str:
    """Say how many notes a change has cut off, or return "" if it has cut off none."""
    if not row.was or row.happening is Happening.LOST:
        return ""
    notes = changes.unreached.get(row.path, ())
    return f"nothing leads to {counted(len(notes), 'note')} any more" if notes else ""


def describe_event(row: ChangeRow) -> str:
    """Say what happened to a row, with where its text was or is now."""
    was, memory = row.was, row.memory
    if row.returned:
        return f"back again: {row.returned.story}"
    if row.happening is Happening.LOST:
        readers = row.lost[0].readers
        names = join_names(readers) if len(readers) <= _MOST_READERS else counted(len(readers), "profile")
        return f"no longer loads for {names}"
    if row.archived:
        return f"{row.archived.status}, now in {row.archived.path}"
    if was and memory and was.path != memory.path:
        moved = "moved" if row.happening is Happening.MOVED else "changed and moved"
        return f"{moved} from {was.path}"
    if was and memory and was.layer is not memory.layer:
        return f"moved from {was.layer} to {memory.layer}"
    return row.happening


def describe_author(row: ChangeRow) -> str:
    """Say who made a change and when, as far as that is known."""
    by = row.by
    parts = []
    if by.who:
        parts.append(f"by {by.who}")
    if by.day:
        parts.append(f"on {by.day}")
    if by.how:
        parts.append(f"({by.how})")
    return " ".join(parts) + ("; the text that your fit moved is not shown" if by.is_partly_moved else "")


def why_lost(changes: Changes, rule: LostRule) -> str:
    """Say how a rule came to be lost."""
    shift = rule.shift
    content = changes.after.context.content(shift.path)
    if shift.after is Reach.LINKED:
        return "It loaded at every start. Now an agent gets it only by following a link."
    if content is None:
        return f"{shift.path} is gone."
    if words_of(shift.sentence) not in words_of(content):
        return f"It was taken out of {shift.path}."
    if shift.before is Reach.LINKED:
        return f"It is still in {shift.path}, but nothing that an agent reads leads there any more."
    return f"It is still in {shift.path}, but that part no longer loads."
