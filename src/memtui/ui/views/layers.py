"""The memory, one pane to a layer, with search and filters."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import groupby

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input

from memtui.model.inbox import Task
from memtui.model.layer import LADDER, Layer, Status
from memtui.model.memory import Memory
from memtui.model.ports import Commit
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.tasks import list_tasks
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.lifecycle.review import unreviewed_count
from memtui.queries.search import Filter, Searcher, in_reading_order
from memtui.text.display import counted, rounded, visible_line
from memtui.ui.backend import Backend, Coalescer, Loaded
from memtui.ui.render.inbox import task_page, task_row
from memtui.ui.render.memory import memory_page, memory_row
from memtui.ui.render.profile import profile_page, profile_row
from memtui.ui.styles import LAYER_SHADES, line
from memtui.ui.views.view import View
from memtui.ui.widgets.bar import Bar, Part
from memtui.ui.widgets.row_list import Group, RowList

Row = Memory | Profile | Task

_ROWS_REMEMBERED = 50
_TITLES = {
    Layer.POLICY: "Policy",
    Layer.DECISION: "Decisions",
    Layer.WORKSTREAM: "Workstreams",
    Layer.SCRATCH: "Scratch",
    Layer.INDEX: "Index",
}
_WHEN_EMPTY = {
    Layer.POLICY: "No policies yet. p on a decision promotes it.",
    Layer.DECISION: "No decisions yet. p on a memory promotes it.",
    Layer.WORKSTREAM: "No workstreams yet. p on a note starts one.",
    Layer.SCRATCH: "No notes. n writes one.",
    Layer.INDEX: "Nothing loads at start-up yet.",
}


def _key(row: Row) -> str:
    return (
        f"profile {row.name}" if isinstance(row, Profile) else row.path if isinstance(row, Task) else row.ref
    )


def _with_groups(
    snapshot: Snapshot, memories: Sequence[Memory], layer: Layer, tasks: Sequence[Task]
) -> Iterator[Row | Group]:
    if layer is not Layer.WORKSTREAM:
        yield from memories
        return
    waiting: dict[str, list[Task]] = {}
    for task in tasks:
        waiting.setdefault(task.workstream.casefold(), []).append(task)
    for (name, is_archived), members in groupby(memories, lambda m: (m.workstream, m.is_archived)):
        group = list(members)
        fresh = 0 if is_archived else unreviewed_count(snapshot, name, group)
        yield Group(f"{name}{', archived' * is_archived} {len(group)}" + (f" ({fresh} new)" if fresh else ""))
        yield from group
        yield from waiting.pop(name.casefold(), ())
    for own in waiting.values():
        yield Group(own[0].workstream)
        yield from own


def _with_successors(snapshot: Snapshot, memories: Sequence[Memory]) -> Iterator[Row | Group]:
    superseded = Status.SUPERSEDED
    for memory in memories:
        yield memory
        if memory.status is superseded:
            lineage = lineage_of(snapshot)
            names = [later.title for later in lineage.latest(memory)] or [
                step.gap for step in lineage.after(memory)
            ]
            yield from (Group(f"→ {name}", is_remark=True) for name in names)


class LayersView(View):
    label = "Layers"

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.panes = {layer: RowList(_key, self._draw, id=layer.value) for layer in Layer}
        self.results = RowList(_key, self._draw, id="results")
        self.query_box = Input(placeholder="Search titles and text", id="query", compact=True)
        self._filter_bar = Bar(self._filter_parts, id="filters")
        self.layer_in_view = Layer.POLICY
        self.filter = Filter()
        self.as_source = False
        self.profile_name = ""
        """Empty for whichever is heaviest."""
        self._is_behind = False
        self._searcher = Searcher(())
        self._commits: dict[str, Sequence[Commit]] = {}
        self._fetch_commits = Coalescer(self, self._fetch_current_commits)

    def compose(self) -> ComposeResult:
        yield Vertical(self.query_box, self._filter_bar, self.results, *self.panes.values(), classes="lists")
        yield self.detail

    @property
    def is_searching(self) -> bool:
        return self.has_class("searching")

    @property
    def rows(self) -> RowList[Row]:
        return self.results if self.is_searching else self.panes[self.layer_in_view]

    @property
    def memory(self) -> Memory | None:
        return self.rows.current if isinstance(self.rows.current, Memory) else None

    @property
    def memories(self) -> list[Memory]:
        return [row for row in self.rows.chosen if isinstance(row, Memory)]

    @property
    def _other_panes(self) -> list[RowList[Row]]:
        return [pane for pane in self.panes.values() if pane is not self.rows]

    @property
    def hidden_selection(self) -> int:
        elsewhere = sum(len(pane.marked | pane.hidden_marks) for pane in self._other_panes)
        return super().hidden_selection + elsewhere

    def unselect_hidden(self) -> None:
        super().unselect_hidden()
        for pane in self._other_panes:
            pane.clear_marks()

    @property
    def profile(self) -> Profile | None:
        profiles = self.loaded.snapshot.profiles if self.loaded else ()
        return next((p for p in profiles if p.name == self.profile_name), profiles[0] if profiles else None)

    def _draw(self, row: Row) -> tuple[Text, Text]:
        assert self.loaded
        if isinstance(row, Profile):
            return profile_row(row, row is self.profile)
        if isinstance(row, Task):
            return task_row(row)
        return memory_row(row, self.loaded.snapshot.context.today)

    def _filter_parts(self, _width: int) -> list[Part]:
        chosen = " · ".join(str(value) for value in astuple(self.filter) if value)
        return [(Text.assemble((" only ", "muted"), line(chosen, "key"), ("  esc clears", "muted")), "back")]

    def show(self, loaded: Loaded, by_others: bool) -> None:
        is_first = self.loaded is None
        self._commits = {}
        self.loaded, self._is_behind = loaded, True
        if self.display or is_first:
            self.rebuild()
        if is_first:
            self.open_pane(next((layer for layer in LADDER[::-1] if self.panes[layer].rows), Layer.SCRATCH))

    def opened(self) -> None:
        if self._is_behind:
            self.rebuild()

    def rebuild(self) -> None:
        if not self.loaded:
            return
        self._is_behind = False
        snapshot, is_filtered = self.loaded.snapshot, self.filter != Filter()
        admitted = in_reading_order(filter(self.filter.admits, snapshot.memories))
        self._filter_bar.display = is_filtered
        self._filter_bar.refresh()
        if self.is_searching:
            self._searcher = Searcher(admitted)
            self._fill_results(keep_cursor=True)
        in_use = [m for m in admitted if self.filter.wants_retired or not m.is_archived]
        shows_tasks = self.filter == Filter(workstream=self.filter.workstream)
        tasks = [
            t for t in list_tasks(snapshot, workstream=self.filter.workstream) if t.workstream and shows_tasks
        ]
        for layer, pane in self.panes.items():
            memories = [memory for memory in in_use if memory.layer is layer]
            profiles = snapshot.profiles if layer is Layer.INDEX else ()
            pane.empty_text = "Nothing here matches the filter." if is_filtered else _WHEN_EMPTY[layer]
            pane.set_rows([*_with_groups(snapshot, memories, layer, tasks), *profiles])
            count = f"· {counted(len(profiles), 'profile')}" if profiles else str(len(memories))
            if ending := sum(memory.expires == snapshot.context.today for memory in memories):
                count += f" ({ending} {'expires' if ending == 1 else 'expire'} today)"
            pane.set_title(self._pane_title(layer, count))
        self.describe()
        self.post_message(self.Changed())

    def first_rows(self) -> list[str]:
        return [
            self._draw(row)[0].plain
            for row in self.rows.rows[:_ROWS_REMEMBERED]
            if not isinstance(row, Group)
        ]

    def _pane_title(self, layer: Layer, count: str) -> Content:
        """With the layer's share of the meter, so that the panes are its legend."""
        tokens = self.profile.tokens_in(layer) if self.profile else 0
        share = f" · {LAYER_SHADES[layer]} {rounded(tokens)}" if tokens else ""
        return Content(f"{_TITLES[layer]} {count}{share}")

    def _fill_results(self, keep_cursor: bool) -> None:
        assert self.loaded
        found = self._searcher.find(self.query_box.value)
        rows: list[Row | Group] = []
        for layer, members in groupby(found, lambda memory: memory.layer):
            group = list(members)
            rows += [Group(f"{_TITLES[layer]} {len(group)}"), *_with_successors(self.loaded.snapshot, group)]
        self.results.empty_text = f"Nothing matches {visible_line(self.query_box.value)}."
        self.results.set_rows(rows, keep_cursor)
        self.results.set_title(counted(len(found), "match", "matches"))

    def describe(self) -> None:
        row, snapshot = self.rows.current, self.loaded.snapshot if self.loaded else None
        if snapshot is None or row is None:
            self.detail.show("", tuple)
        elif isinstance(row, Task):
            self.detail.show(row.title, lambda: task_page(snapshot, row), row.path)
        elif isinstance(row, Profile):
            self.detail.show(row.name, lambda: profile_page(snapshot, row), _key(row))
        else:
            commits = self._commits.get(row.path)
            self.detail.show(
                row.title, lambda: memory_page(snapshot, row, self.as_source, commits or ()), row.ref
            )
            if commits is None:
                self._fetch_commits.request()

    async def _fetch_current_commits(self) -> None:
        if (memory := self.memory) and memory.path not in self._commits:
            found = self._commits[memory.path] = await self.backend.run(
                lambda curator: curator.commits(memory.path)
            )
            if found and self.memory and self.memory.path == memory.path:
                self.describe()

    def open_pane(self, layer: Layer) -> None:
        self.layer_in_view = layer
        for other, pane in self.panes.items():
            pane.shows_cursor = other is layer
            pane.set_class(other is layer, "open")
            pane.refresh()
        if self.display and not self.is_searching:
            self.screen.set_focus(self.panes[layer])
        self.describe()
        self.post_message(self.Changed())

    def reveal(self, memory: Memory) -> None:
        self._end_search()
        if not any(_key(row) == memory.ref for row in self.panes[memory.layer].items):
            self.set_filter(Filter(status=memory.status) if memory.is_archived else Filter())
        self.open_pane(memory.layer)
        self.panes[memory.layer].select(memory.ref)

    def cycle(self, direction: int) -> None:
        if self.is_searching or self.detail.has_focus:
            self.screen.set_focus(self.detail if self.results.has_focus else self.rows)
        else:
            layers = list(Layer)
            self.open_pane(layers[(layers.index(self.layer_in_view) + direction) % len(layers)])

    def set_filter(self, wanted: Filter) -> None:
        self.filter = wanted
        self.rebuild()
        if not self.rows.rows and not self.is_searching:
            self.open_pane(
                next((layer for layer, pane in self.panes.items() if pane.rows), self.layer_in_view)
            )

    def toggle_source(self) -> None:
        self.as_source = not self.as_source
        self.describe()

    def start_search(self) -> None:
        self.remove_class("zoomed")
        self.add_class("searching")
        self.screen.set_focus(self.query_box)
        self.rebuild()

    def _end_search(self) -> None:
        self.remove_class("searching")
        self.results.clear_marks()
        self.query_box.value = ""
        self.screen.set_focus(self.rows)

    def back(self) -> None:
        if self.query_box.has_focus:
            self.clear_filters()
        else:
            super().back()

    def clear_filters(self) -> None:
        if not self.is_searching:
            self.set_filter(Filter())
            return
        found = self.memory if self.results.has_focus else None
        self._end_search()
        if found and self.panes[found.layer].select(found.ref):
            self.open_pane(found.layer)
        self.rebuild()

    def on_input_changed(self) -> None:
        if self.is_searching:
            self._fill_results(keep_cursor=False)
            self.describe()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for layer, pane in self.panes.items():
            if event.widget is pane and pane.has_focus and layer is not self.layer_in_view:
                self.open_pane(layer)
