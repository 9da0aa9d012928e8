"""Work out the dates in a memory's life."""

from datetime import date, timedelta

from memtui.model.change import NEVER, Mark
from memtui.model.layer import Layer
from memtui.model.memory import Memory


def days_after(day: date, days: int) -> date:
    """Return the date that many days later, or the last possible date."""
    return day + timedelta(days=min(days, (date.max - day).days))


def lasting_dates(memory: Memory) -> dict[Mark, str]:
    """Return the dates that a memory keeps when it moves to another layout."""
    dates = {Mark.VERIFIED: memory.verified, Mark.REVIEW: memory.review}
    if memory.layer is not Layer.SCRATCH:  # scratch's expiry ends when the memory leaves scratch
        dates[Mark.EXPIRES] = memory.expires
    marks = {mark: str(day) for mark, day in dates.items() if day}
    if memory.pinned:
        marks[Mark.EXPIRES] = NEVER
    return marks
