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


class TidyAction(StrEnum):
    ARCHIVE = "archive"
    ROLL = "roll"
    FLAG = "flag"
    CONFIRM = "confirm"
    EXTEND = "extend"
    PIN = "pin"
    PROMOTE = "promote"
    LEAVE = "leave"


class TidyReason(StrEnum):
    DOUBTED = "doubted"
    EXPIRED = "expired"
    SUPERSEDED = "superseded, and still loaded"
    DUE = "review due"
    OLD_LOG = "old logs"
    UNDATED = "undated"
    LESSON = "may be worth keeping"
    REST = "the rest"


@dataclass(frozen=True)
class TidyItem:
    memory: Memory
    reason: TidyReason
    action: TidyAction
    """What happens unless a person rules otherwise."""


def day_of_log(memory: Memory) -> date | None:
    """None unless it is one day's log, and that day is not in doubt."""
    return find_date(memory.path.rpartition("/")[2]) if memory.kind == "log" and memory.created else None


def tidy_items(snapshot: Snapshot) -> list[TidyItem]:
    order = list(TidyReason)
    return sorted(_tidy_chores(snapshot), key=lambda chore: order.index(chore.reason))


def _tidy_chores(snapshot: Snapshot) -> Iterator[TidyItem]:
    today, log_days = snapshot.context.today, snapshot.context.config.lifecycle.log_days
    shelves = {layout.name: layout.archiver for layout in detect_layouts(snapshot.context)}
    proposed = {proposal.subject.ref for proposal in snapshot.proposals if proposal.subject}
    for memory in snapshot.memories:
        if memory.is_archived or memory.layer is Layer.INDEX:
            continue
        # What waits in the queue, or guards the rest, goes only at a person's word.
        must_stay = memory.ref in proposed or memory.is_essential or memory.layer is Layer.POLICY
        if day := day_of_log(memory):
            if (today - day).days > log_days and not memory.pinned:
                yield TidyItem(memory, TidyReason.OLD_LOG, TidyAction.LEAVE if must_stay else TidyAction.ROLL)
        elif memory.status is not Status.ACTIVE:
            matter = TidyReason.EXPIRED if memory.status is Status.EXPIRED else TidyReason.SUPERSEDED
            yield TidyItem(memory, matter, TidyAction.LEAVE if must_stay else TidyAction.ARCHIVE)
        elif memory.doubted:
            is_unsaid = shelves[memory.layout].with_doubt(memory, True) != memory.text
            yield TidyItem(memory, TidyReason.DOUBTED, TidyAction.FLAG if is_unsaid else TidyAction.LEAVE)
        elif memory.is_due(today):
            yield TidyItem(memory, TidyReason.DUE, TidyAction.LEAVE)
        elif _needs_a_date(memory, shelves[memory.layout].expects_dates):
            yield TidyItem(memory, TidyReason.UNDATED, TidyAction.LEAVE)


def _needs_a_date(memory: Memory, is_expected: bool) -> bool:
    """Without one, nothing would ever age it out."""
    if memory.created or memory.verified or memory.review or memory.expires or memory.pinned:
        return False
    return (
        memory.layer is Layer.SCRATCH
        or memory.kind == "state"
        or (is_expected and memory.is_entry and not memory.is_fixed_in_place)
    )


def find_workstream(snapshot: Snapshot, name: str) -> str:
    """One whose memories have all gone is still known from its last review."""
    reviewed = [entry.scope for entry in snapshot.context.audit.in_effect if entry.scope]
    for known in (*snapshot.workstreams, *reviewed):
        if known.casefold() == name.strip().casefold():
            return known
    raise NotFound(
        f"no workstream is called {name}; this store has: {', '.join(snapshot.workstreams) or 'none'}"
    )


def closing_items(snapshot: Snapshot, workstream: str) -> list[TidyItem]:
    """What has been used or proposed, or is a lesson, comes first: it is the likeliest to deserve a rise."""
    proposed = {proposal.subject.ref for proposal in snapshot.proposals if proposal.subject}
    chores = [
        TidyItem(
            memory,
            TidyReason.LESSON
            if memory.ref in proposed or memory.witnesses or memory.kind == "lesson"
            else TidyReason.REST,
            TidyAction.LEAVE if memory.is_essential else TidyAction.ARCHIVE,
        )
        for memory in snapshot.members(find_workstream(snapshot, workstream))
        if memory.layer is Layer.WORKSTREAM
    ]
    return sorted(chores, key=lambda chore: chore.reason is TidyReason.REST)
