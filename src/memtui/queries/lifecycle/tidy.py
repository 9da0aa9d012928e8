"""List the memories that need a decision in a tidy, or when a workstream is closed."""

from collections.abc import Iterator
from datetime import date
from enum import StrEnum

from memtui.errors import NotFound
from memtui.frozen import frozen
from memtui.layouts.archiver import Archiver
from memtui.layouts.registry import archiver_of, layouts_of
from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.availability import why_not_in_use
from memtui.queries.reach.routes import reach_of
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
    LINKED_LOG = "old logs that agents are pointed to"
    UNDATED = "undated"
    LESSON = "may be worth keeping"
    REST = "the rest"


@frozen
class TidyItem:
    memory: Memory
    reason: TidyReason
    action: TidyAction
    """What happens unless a person chooses something else."""

    @property
    def way_to_archive(self) -> TidyAction:
        """An old log goes into its month's file, and anything else into a file of its own."""
        is_old_log = self.reason in (TidyReason.OLD_LOG, TidyReason.LINKED_LOG)
        return TidyAction.ROLL if is_old_log else TidyAction.ARCHIVE


def day_of_log(memory: Memory) -> date | None:
    """Return the day of a daily log. Return None for any other memory, or if the date is unclear."""
    if memory.kind != "log" or memory.is_block or not memory.created:
        return None
    return find_date(memory.path.rpartition("/")[2])


def is_old_log(snapshot: Snapshot, memory: Memory) -> bool:
    """Tell whether it is a daily log that has outlived the days for which the store keeps them."""
    day = day_of_log(memory)
    if day is None or memory.pinned:
        return False
    return (snapshot.context.today - day).days > snapshot.context.config.lifecycle.log_days


def tidy_items(snapshot: Snapshot) -> list[TidyItem]:
    """Return the memories that a tidy looks at, grouped by reason."""
    order = list(TidyReason)
    return sorted(_find_tidy_items(snapshot), key=lambda item: order.index(item.reason))


def _find_tidy_items(snapshot: Snapshot) -> Iterator[TidyItem]:
    today = snapshot.context.today
    layouts = layouts_of(snapshot)
    proposed = {proposal.subject.ref for proposal in snapshot.proposals if proposal.subject}
    for memory in (*snapshot.memories, *snapshot.marked_blocks):
        if why_not_in_use(memory):
            continue
        # Only a person may move a policy, a file that its tool needs, or what waits in the queue.
        must_stay = memory.ref in proposed or memory.is_essential or memory.layer is Layer.POLICY
        if is_old_log(snapshot, memory):
            if reach_of(snapshot).is_pointed_to(memory.path):
                yield TidyItem(memory, TidyReason.LINKED_LOG, TidyAction.LEAVE)
            else:
                yield TidyItem(memory, TidyReason.OLD_LOG, TidyAction.LEAVE if must_stay else TidyAction.ROLL)
        elif day_of_log(memory):
            continue
        elif memory.status is not Status.ACTIVE:
            reason = TidyReason.EXPIRED if memory.status is Status.EXPIRED else TidyReason.SUPERSEDED
            yield TidyItem(memory, reason, TidyAction.LEAVE if must_stay else TidyAction.ARCHIVE)
        elif memory.doubted:
            needs_flag = archiver_of(layouts, memory).with_doubt(memory, True) != memory.text
            yield TidyItem(memory, TidyReason.DOUBTED, TidyAction.FLAG if needs_flag else TidyAction.LEAVE)
        elif memory.is_due(today):
            yield TidyItem(memory, TidyReason.DUE, TidyAction.LEAVE)
        elif _needs_a_date(memory, archiver_of(layouts, memory)):
            yield TidyItem(memory, TidyReason.UNDATED, TidyAction.LEAVE)


def _needs_a_date(memory: Memory, archiver: Archiver) -> bool:
    """Tell whether a memory should age, but has no date to age from."""
    if memory.created or memory.verified or memory.review or memory.expires or memory.pinned:
        return False
    if memory.layer is Layer.SCRATCH or memory.kind == "state":
        return True
    is_standing = memory.is_fixed_in_place or memory.title.lower() in archiver.standing_titles
    return archiver.expects_dates and memory.is_entry and not is_standing


def find_workstream(snapshot: Snapshot, name: str) -> str:
    """Return a workstream's exact name. One with no memories left is still known from its last review."""
    reviewed = [entry.scope for entry in snapshot.context.audit.in_effect if entry.scope]
    for workstream in (*snapshot.workstreams, *reviewed):
        if workstream.casefold() == name.strip().casefold():
            return workstream
    names = ", ".join(snapshot.workstreams) or "none"
    raise NotFound(f"no workstream is called {name}; this store has: {names}")


def closing_items(snapshot: Snapshot, workstream: str) -> list[TidyItem]:
    """Return a workstream's memories. Lessons, and what was used or proposed, come first."""
    proposed = {proposal.subject.ref for proposal in snapshot.proposals if proposal.subject}
    worth_keeping = []
    rest = []
    for memory in snapshot.members(find_workstream(snapshot, workstream)):
        if memory.layer is not Layer.WORKSTREAM:
            continue
        action = TidyAction.LEAVE if memory.is_essential else TidyAction.ARCHIVE
        if memory.ref in proposed or memory.witnesses or memory.kind == "lesson":
            worth_keeping.append(TidyItem(memory, TidyReason.LESSON, action))
        else:
            rest.append(TidyItem(memory, TidyReason.REST, action))
    return worth_keeping + rest
