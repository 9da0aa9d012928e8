"""Work out the dates in a memory's life."""

from datetime import date, timedelta

from memtui.model.change import NEVER, Mark
from memtui.model.layer import Layer
from memtui.model.memory import Memory


def days_after(day: date, days: int) -> date:
    return day + timedelta(days=min(days, (date.max - day).days))


def lasting_dates(memory: Memory) -> dict[Mark, str]:
    """Those that go with it to another layout. Scratch's expiry ends with its time in scratch."""
    expires = NEVER if memory.pinned else None if memory.layer is Layer.SCRATCH else memory.expires
    dates = {Mark.VERIFIED: memory.verified, Mark.REVIEW: memory.review, Mark.EXPIRES: expires}
    return {mark: str(value) for mark, value in dates.items() if value}
