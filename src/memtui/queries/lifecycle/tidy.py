"""What a tidy finds, and what closing a workstream must rule on."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from memtui.errors import NotFound
from memtui.layouts.registry import detect_layouts
from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.text.dates import find_date


class Fate(StrEnum):
    ARCHIVE = "archive"
    ROLL = "roll"
    FLAG = "flag"
    CONFIRM = "confirm"
    EXTEND = "extend"
    PIN = "pin"
    PROMOTE = "promote"
    LEAVE = "leave"


class Matter(StrEnum):
    DOUBTED = "doubted"
    EXPIRED = "expired"
    SUPERSEDED = "superseded, and still loaded"
    DUE = "review due"
    OLD_LOG = "old logs"
    UNDATED = "undated"
    LESSON = "may be worth keeping"
    REST = "the rest"


@dataclass(frozen=True)
class Chore:
    memory: Memory
    matter: Matter
    fate: Fate
    """What happens unless a person rules otherwise."""


def day_of_log(memory: Memory) -> date | None:
    """None unless it is one day's log, and that day is not in doubt."""
    return find_date(memory.path.rpartition("/")[2]) if memory.kind == "log" and memory.created else None


def tidy_chores(snapshot: Snapshot) -> list[Chore]:
    order = list(Matter)
    return sorted(_tidy_chores(snapshot), key=lambda chore: order.index(chore.matter))


def _tidy_chores(snapshot: Snapshot) -> Iterator[Chore]:
    today, log_days = snapshot.setting.today, snapshot.setting.config.lifecycle.log_days
    shelves = {layout.name: layout.shelf for layout in detect_layouts(snapshot.setting)}
    proposed = {proposal.subject.ref for proposal in snapshot.proposals if proposal.subject}
    for memory in snapshot.memories:
        if memory.is_shelved or memory.layer is Layer.INDEX:
            continue
        # What waits in the queue, or guards the rest, goes only at a person's word.
        must_stay = memory.ref in proposed or memory.is_essential or memory.layer is Layer.POLICY
        if day := day_of_log(memory):
            if (today - day).days > log_days and not memory.pinned:
                yield Chore(memory, Matter.OLD_LOG, Fate.LEAVE if must_stay else Fate.ROLL)
        elif memory.status is not Status.ACTIVE:
            matter = Matter.EXPIRED if memory.status is Status.EXPIRED else Matter.SUPERSEDED
            yield Chore(memory, matter, Fate.LEAVE if must_stay else Fate.ARCHIVE)
        elif memory.doubted:
            is_unsaid = shelves[memory.layout].with_doubt(memory, True) != memory.text
            yield Chore(memory, Matter.DOUBTED, Fate.FLAG if is_unsaid else Fate.LEAVE)
        elif memory.is_due(today):
            yield Chore(memory, Matter.DUE, Fate.LEAVE)
        elif _needs_a_date(memory, shelves[memory.layout].expects_dates):
            yield Chore(memory, Matter.UNDATED, Fate.LEAVE)


def _needs_a_date(memory: Memory, is_expected: bool) -> bool:
    """Without one, nothing would ever age it out."""
    if memory.created or memory.verified or memory.review or memory.expires or memory.pinned:
        return False
    return (
        memory.layer is Layer.SCRATCH
        or memory.kind == "state"
        or (is_expected and memory.is_entry and not memory.anchored)
    )


def find_workstream(snapshot: Snapshot, name: str) -> str:
    """One whose memories have all gone is still known from its last review."""
    reviewed = [entry.scope for entry in snapshot.setting.audit.in_effect if entry.scope]
    for known in (*snapshot.workstreams, *reviewed):
        if known.casefold() == name.strip().casefold():
            return known
    raise NotFound(
        f"no workstream is called {name}; this store has: {', '.join(snapshot.workstreams) or 'none'}"
    )


def closing_chores(snapshot: Snapshot, workstream: str) -> list[Chore]:
    """What has been used or proposed, or is a lesson, comes first: it is the likeliest to deserve a rise."""
    proposed = {proposal.subject.ref for proposal in snapshot.proposals if proposal.subject}
    chores = [
        Chore(
            memory,
            Matter.LESSON
            if memory.ref in proposed or memory.witnesses or memory.kind == "lesson"
            else Matter.REST,
            Fate.LEAVE if memory.is_essential else Fate.ARCHIVE,
        )
        for memory in snapshot.members(find_workstream(snapshot, workstream))
        if memory.layer is Layer.WORKSTREAM
    ]
    return sorted(chores, key=lambda chore: chore.matter is Matter.REST)
