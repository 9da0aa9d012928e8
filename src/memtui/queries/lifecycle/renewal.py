"""Work out the dates that a memory gets when it is confirmed, extended or pinned."""

from collections.abc import Mapping
from datetime import date

from memtui.model.change import NEVER, Mark
from memtui.model.layer import Layer
from memtui.model.lifecycle import days_after
from memtui.model.memory import Memory
from memtui.model.snapshot import StoreContext

Dates = Mapping[Mark, str | None]
"""New dates for a memory. None clears a date."""


def renewal_days(context: StoreContext, memory: Memory) -> int:
    """Return the default number of days until a renewed memory expires or is due again."""
    lifecycle = context.config.lifecycle
    return lifecycle.scratch_days if memory.layer is Layer.SCRATCH else lifecycle.review_days


def confirmed_dates(context: StoreContext, memory: Memory) -> Dates:
    """Mark it verified today. A review that is due repeats after the same interval; an expiry is renewed."""
    today = context.today
    dates: dict[Mark, str | None] = {Mark.VERIFIED: str(today)}
    if memory.review and memory.review <= today:
        last_check = memory.verified or memory.created or memory.review
        interval = (memory.review - last_check).days
        if interval <= 0:
            interval = context.config.lifecycle.review_days
        dates[Mark.REVIEW] = None if memory.kind == "state" else str(days_after(today, interval))
    if memory.expires and memory.expires <= today:
        dates[Mark.EXPIRES] = str(days_after(today, renewal_days(context, memory)))
    return dates


def extended_dates(context: StoreContext, memory: Memory, days: int = 0) -> Dates:
    """Postpone its expiry or its review, whichever comes first."""
    expires_first = memory.expires and memory.expires <= (memory.due or date.max)
    has_no_dates = not memory.expires and not memory.due and not memory.pinned
    if expires_first or (has_no_dates and memory.layer is Layer.SCRATCH):
        mark, day = Mark.EXPIRES, memory.expires
    else:
        mark, day = Mark.REVIEW, memory.due
    start = max(day or context.today, context.today)
    return {mark: str(days_after(start, days or renewal_days(context, memory)))}


def pinned_dates(context: StoreContext, memory: Memory, pinned: bool = True) -> Dates:
    """Make it never expire. When scratch is unpinned, it expires after the default number of days."""
    if pinned:
        return {Mark.EXPIRES: NEVER}
    if memory.layer is Layer.SCRATCH:
        return {Mark.EXPIRES: str(days_after(context.today, renewal_days(context, memory)))}
    return {Mark.EXPIRES: None}
