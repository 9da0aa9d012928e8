"""Read a period that a person typed: a length of time, a date or a git ref."""

from datetime import datetime

from memtui.errors import UsageError
from memtui.model.ports import Commit
from memtui.model.snapshot import Snapshot
from memtui.text.dates import parse_when


def start_of(snapshot: Snapshot, typed: str) -> tuple[datetime, Commit | None]:
    """Return the time at which a typed period starts, and the commit of that time if git has one."""
    history = snapshot.context.history
    try:
        time = parse_when(typed, snapshot.context.now)
    except ValueError as error:
        commit = history.resolve(typed.strip())
        if not commit:
            raise UsageError(f"{error}; or name a git ref") from None
        return commit.time, commit
    return time, history.last_before(time)
