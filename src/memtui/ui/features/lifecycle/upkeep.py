"""Confirm, archive, restore, extend and pin memories, set their dates, and record their use."""

from collections.abc import Sequence
from datetime import date

from memtui.actions.lifecycle.archive import Archive, Restore
from memtui.actions.lifecycle.dates import Confirm, Extend, Pin, Schedule
from memtui.actions.lifecycle.use import RecordUse
from memtui.queries.lifecycle.availability import why_not_archivable, why_not_restorable
from memtui.ui.action import AppScreen
from memtui.ui.availability import check_memories
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.forms import NO_YES, REASON, workstream_field


async def confirm(screen: AppScreen) -> None:
    await screen.perform("confirm", Confirm(screen.view.memory_refs))


async def extend(screen: AppScreen) -> None:
    await screen.perform("extend", Extend(screen.view.memory_refs))


async def toggle_pin(screen: AppScreen) -> None:
    should_pin = not all(memory.pinned for memory in screen.view.memories)
    await screen.perform("pin" if should_pin else "unpin", Pin(screen.view.memory_refs, pinned=should_pin))


def needs_archivable(screen: AppScreen) -> str:
    return check_memories(screen, why_not_archivable)


async def archive(screen: AppScreen) -> None:
    await screen.perform("archive", Archive(screen.view.memory_refs))


def needs_restorable(screen: AppScreen) -> str:
    return check_memories(screen, why_not_restorable)


async def restore(screen: AppScreen) -> None:
    await screen.perform("restore", Restore(screen.view.memory_refs))


def _date_placeholder(days: Sequence[date | None]) -> str:
    """Say what the date is now, if all the memories agree, and what can be typed."""
    how = "type a date, a number of days, or none"
    return f"now {days[0] or 'not set'}; {how}" if len(set(days)) == 1 else how


async def set_dates(screen: AppScreen) -> None:
    memories, refs = screen.view.memories, screen.view.memory_refs
    was_pinned = all(memory.pinned for memory in memories)
    fields = [
        Field(
            "expires",
            "Expires",
            placeholder=_date_placeholder([memory.expires for memory in memories]),
            applies=lambda values: values["pinned"] == "no",
        ),
        Field("review", "Review", placeholder=_date_placeholder([memory.review for memory in memories])),
        Field("pinned", "Pinned", "yes" if was_pinned else "no", options=NO_YES),
        REASON,
    ]

    def build(values: Values) -> Schedule:
        is_pinned = values["pinned"] == "yes"
        pinned = None if is_pinned == was_pinned else is_pinned
        return Schedule(refs, values["reason"], values["expires"], values["review"], pinned)

    await screen.review("set", build, fields)


async def record_use(screen: AppScreen) -> None:
    ref = screen.view.memory_refs[0]
    fields = [
        Field("outcome", "Outcome", options=("worked", "failed")),
        workstream_field(screen.snapshot, placeholder="where it was applied"),
        Field("note", "Note", placeholder="what happened"),
    ]

    def build(values: Values) -> RecordUse:
        failed = values["outcome"] == "failed"
        return RecordUse(ref, failed=failed, workstream=values["workstream"], note=values["note"])

    await screen.review("record", build, fields)
