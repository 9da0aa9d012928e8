"""Build the rows of the Layers tab that need headings: the workstreams and the search results."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from memtui.model.inbox import Task
from memtui.model.layer import Layer, Status
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.lifecycle.review import unreviewed_count
from memtui.ui.widgets.row_list import Group

Row = Memory | Profile | Task

LAYER_TITLES = {
    Layer.POLICY: "Policy",
    Layer.DECISION: "Decisions",
    Layer.WORKSTREAM: "Workstreams",
    Layer.SCRATCH: "Scratch",
    Layer.INDEX: "Index",
}


def row_key(row: Row) -> str:
    if isinstance(row, Profile):
        return f"profile {row.name}"
    if isinstance(row, Task):
        return row.path
    return row.ref


def workstream_rows(
    snapshot: Snapshot, memories: Sequence[Memory], tasks: Sequence[Task]
) -> list[Row | Group]:
    """Return each workstream's heading, memories and tasks."""
    tasks_by_workstream: dict[str, list[Task]] = defaultdict(list)
    for task in tasks:
        tasks_by_workstream[task.workstream.casefold()].append(task)
    rows: list[Row | Group] = []
    for (name, is_archived), run in groupby(memories, lambda memory: (memory.workstream, memory.is_archived)):
        members = list(run)
        if is_archived:
            heading = f"{name}, archived {len(members)}"
        else:
            heading = f"{name} {len(members)}"
            new_count = unreviewed_count(snapshot, name, members)
            if new_count:
                heading += f" ({new_count} new)"
        rows += [Group(heading), *members, *tasks_by_workstream.pop(name.casefold(), ())]
    # What is left are the workstreams that have tasks but no memories.
    for other_tasks in tasks_by_workstream.values():
        rows += [Group(other_tasks[0].workstream), *other_tasks]
    return rows


def search_rows(snapshot: Snapshot, matches: Sequence[Memory]) -> list[Row | Group]:
    """Return the matches by layer. A superseded match has its successors' names below it."""
    rows: list[Row | Group] = []
    for layer, run in groupby(matches, lambda memory: memory.layer):
        members = list(run)
        rows.append(Group(f"{LAYER_TITLES[layer]} {len(members)}"))
        for memory in members:
            rows.append(memory)
            if memory.status is Status.SUPERSEDED:
                rows += [Group(f"→ {name}", is_remark=True) for name in _successor_names(snapshot, memory)]
    return rows


def _successor_names(snapshot: Snapshot, memory: Memory) -> list[str]:
    lineage = lineage_of(snapshot)
    successors = lineage.latest(memory)
    if successors:
        return [successor.title for successor in successors]
    return [step.gap for step in lineage.after(memory)]
