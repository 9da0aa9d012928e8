"""One key each for a memory's lifecycle."""

from typing import TYPE_CHECKING

from memtui.actions.lifecycle.archive import Archive, Restore
from memtui.actions.lifecycle.dates import Confirm, Extend, Pin, Schedule
from memtui.actions.lifecycle.use import RecordUse
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.flows.rulings import REASON

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen


_WHEN = "a date, a number of days, or none"


def _names(screen: "MainScreen") -> tuple[str, ...]:
    return tuple(memory.ref for memory in screen.view.memories)


async def confirm(screen: "MainScreen") -> None:
    await screen.perform("confirm", Confirm(_names(screen)))


async def extend(screen: "MainScreen") -> None:
    await screen.perform("extend", Extend(_names(screen)))


async def pin(screen: "MainScreen") -> None:
    wanted = not all(memory.pinned for memory in screen.view.memories)
    await screen.perform("pin" if wanted else "unpin", Pin(_names(screen), pinned=wanted))


async def archive(screen: "MainScreen") -> None:
    await screen.perform("archive", Archive(_names(screen)))


async def restore(screen: "MainScreen") -> None:
    await screen.perform("restore", Restore(_names(screen)))


async def schedule(screen: "MainScreen") -> None:
    names = _names(screen)
    fields = [
        Field("expires", "Expires", placeholder=_WHEN),
        Field("review", "Review", placeholder=_WHEN),
        REASON,
    ]
    await screen.review("set", lambda v: Schedule(names, v["reason"], v["expires"], v["review"]), fields)


async def record_use(screen: "MainScreen") -> None:
    name = _names(screen)[0]
    fields = [
        Field("outcome", "It", options=("held", "failed")),
        Field(
            "workstream",
            "Workstream",
            placeholder="where it was applied",
            suggestions=screen.snapshot.workstreams,
        ),
        Field("note", "Note", placeholder="what happened"),
    ]

    def build(values: Values) -> RecordUse:
        return RecordUse(name, values["outcome"] == "failed", values["workstream"], note=values["note"])

    await screen.review("record", build, fields)
