"""Word the one pointer that several small entries share, and estimate its size."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from memtui.layouts.archiver import ReadPointer
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.hubs import hub_hook
from memtui.queries.budget.slimming.indexes import fold_group_of
from memtui.queries.budget.slimming.notes import EARLIER
from memtui.queries.budget.slimming.step import Step, Way
from memtui.queries.budget.slimming.units import MARGIN, file_archiver
from memtui.text.dates import find_date
from memtui.text.replacing import joined_texts
from memtui.text.tokens import estimate_tokens


def shared_pointer(snapshot: Snapshot, steps: Sequence[Step]) -> ReadPointer:
    """Return the pointer, with no path yet, for steps that have one `shared_title`."""
    title = steps[0].shared_title
    stays = [step.stays for step in steps if step.stays]
    when = ""
    if steps[0].memory.layer is Layer.INDEX:
        group = fold_group_of(snapshot, steps)
        when = hub_hook(group.entries, group.open_titles)
    else:
        stays += [f"- {kept}" for step in steps for kept in step.titles]
        days = [day for step in steps for day in _days_of(step.memory)]
        if len(steps) == 1 and not stays:
            title = steps[0].memory.title
        elif days and title == EARLIER:
            title += f" (to {max(days)})"
    return ReadPointer("", title=title, when=when, stays=joined_texts(stays).rstrip("\n") if stays else "")


def _days_of(memory: Memory) -> list[date]:
    """Return an entry's date, and those of the later notes that were added below it."""
    starts = (line.lstrip("-* ") for line in memory.text.split("\n"))
    days = [find_date(start[: len("2030-01-31")]) for start in starts]
    return [day for day in (memory.created, *days) if day]


def cost_of_shared_pointer(snapshot: Snapshot, steps: Sequence[Step]) -> int:
    """Return the pointer's tokens, apart from what stays of each step. Each step's saving counts that."""
    first = steps[0].memory
    if first.layer is Layer.INDEX and fold_group_of(snapshot, steps).hub:
        return 2 * MARGIN  # the hub has its line already
    archiver = file_archiver(snapshot, first)
    pointer = shared_pointer(snapshot, steps)
    pointer = replace(pointer, path=archiver.on_demand_path(first, pointer.title))
    left_behind = sum(step.memory.tokens - step.savings[Way.ON_DEMAND] for step in steps)
    margin = 2 * MARGIN + len(steps) // 2
    return max(0, estimate_tokens(archiver.pointer(first, pointer)) + margin - left_behind)
