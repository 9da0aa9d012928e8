"""The panes of the Layers tab that list memories: their rows, headings and titles."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from memtui.model.inbox import Task
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.review_marks import unreviewed_count
from memtui.queries.search.namesakes import Namesakes
from memtui.text.display import counted, format_token_count
from memtui.ui.features.layers.table import describe_tokens, memory_columns
from memtui.ui.key_hints import key_for
from memtui.ui.render.memory_row import memory_title, place_tag
from memtui.ui.render.meter import profile_row
from memtui.ui.render.task_row import task_row
from memtui.ui.view import View
from memtui.ui.widgets.row_list import Group, RowList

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


class LayerPane(RowList[Row]):
    """A table of memories, among which there may be tasks or profiles."""

    def __init__(self, view: View, id: str) -> None:
        super().__init__(
            row_key, self._draw_row, id, memory_columns(lambda: view.facts, memory_of, tokens_of)
        )
        self._view = view
        self.namesakes = Namesakes(())
        self.describe_selection = lambda rows: describe_tokens([tokens_of(row) or 0 for row in rows])

    def _draw_row(self, row: Row) -> tuple[Text, Text]:
        if isinstance(row, Profile):
            return profile_row(row, row is self._view.profile)
        if isinstance(row, Task):
            return task_row(row)
        return memory_title(row), place_tag(self.namesakes.place_of(row), self.size.width)


def memory_of(row: Row | Group) -> Memory | None:
    return row if isinstance(row, Memory) else None


def tokens_of(row: Row) -> int | None:
    return None if isinstance(row, Task) else row.tokens


def empty_text(layer: Layer) -> str:
    promote, new = key_for("promote"), key_for("new")
    texts = {
        Layer.POLICY: f"No policies yet. Press {promote} on a decision to promote it.",
        Layer.DECISION: f"No decisions yet. Press {promote} on a memory to promote it.",
        Layer.WORKSTREAM: f"No workstreams yet. Press {promote} on a note to start one.",
        Layer.SCRATCH: f"No notes. Press {new} to write one.",
        Layer.INDEX: "Nothing loads at start-up yet.",
    }
    return texts[layer]


def pane_title(snapshot: Snapshot, layer: Layer, memories: Sequence[Memory], tokens_at_start: int) -> str:
    parts = [LAYER_TITLES[layer], f"{len(memories):,}" if memories else "none"]
    if layer is Layer.INDEX and snapshot.profiles:
        parts[1] = counted(len(snapshot.profiles), "profile")
    expiring = sum(memory.expires == snapshot.context.today for memory in memories)
    if expiring:
        parts.append(counted(expiring, "expires today", "expire today"))
    if tokens_at_start:
        parts.append(f"{format_token_count(tokens_at_start)} tokens")
    return " · ".join(parts)


def filtered_title(layer: Layer, memories: Sequence[Memory]) -> str:
    return f"{LAYER_TITLES[layer]} · {counted(len(memories), 'match', 'matches') if memories else 'none'}"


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
