"""The Layers tab: one pane for each layer, with search and filters."""

import asyncio
from collections.abc import Sequence
from dataclasses import astuple
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Input

from memtui.model.inbox import Task
from memtui.model.layer import LADDER, Layer
from memtui.model.memory import Memory
from memtui.model.ports import Commit
from memtui.model.profile import Profile
from memtui.queries.inbox.tasks import list_tasks
from memtui.queries.reach.routes import reach_of
from memtui.queries.search.filters import Filter, in_reading_order
from memtui.queries.search.ranking import Searcher
from memtui.queries.similarity.related import Related, related_to
from memtui.text.display import counted, format_token_count, visible_line
from memtui.ui.backend import Backend, Coalescer, Loaded, in_background
from memtui.ui.features.layers.rows import LAYER_TITLES, Row, row_key, search_rows, workstream_rows
from memtui.ui.filtering import FilterOption, field_options
from memtui.ui.render.inbox import task_page, task_row
from memtui.ui.render.memory import LOAD_GLYPHS, ROUGH_AGE_MARK, memory_page, memory_row
from memtui.ui.render.profile import profile_page, profile_row
from memtui.ui.styles import LAYER_SHADES, line
from memtui.ui.view import View
from memtui.ui.view_names import LAYERS
from memtui.ui.widgets.bar import Bar, Part
from memtui.ui.widgets.row_list import RowList

_EMPTY_TEXTS = {
    Layer.POLICY: "No policies yet. Press p on a decision to promote it.",
    Layer.DECISION: "No decisions yet. Press p on a memory to promote it.",
    Layer.WORKSTREAM: "No workstreams yet. Press p on a note to start one.",
    Layer.SCRATCH: "No notes. Press n to write one.",
    Layer.INDEX: "Nothing loads at start-up yet.",
}

_REST_SECONDS_PER_MEMORY = 0.00005
_LONGEST_REST_SECONDS = 0.5


class LayersView(View):
    label = LAYERS
    shows_evidence = True
    legend = "  ".join(
        [*(f"{glyph} {load}" for load, glyph in LOAD_GLYPHS.items()), f"{ROUGH_AGE_MARK} rough age"]
    )

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self.filter = Filter()
        self.shows_source = False
        self.sorts_by_use = False
        self.profile_name = ""
        """The profile that the person chose for the meter. Empty means the heaviest."""
        self.unsaved_form: dict[str, str] = {}
        """The title and text of a new memory whose form was closed without saving."""
        self._panes = {layer: RowList(row_key, self._draw_row, id=layer.value) for layer in Layer}
        self._open_layer = Layer.POLICY
        self._results = RowList(row_key, self._draw_row, id="results")
        self._search_box = Input(placeholder="Type words, or ask a question", id="query", compact=True)
        self._filter_bar = Bar(self._filter_parts, id="filters")
        self._was_shown = False
        self._needs_rebuild = False
        self._searcher: Searcher | None = None
        self._commits_by_path: dict[str, Sequence[Commit]] = {}
        self._fact_loader = Coalescer(self, self._load_slow_facts)
        self._related_by_ref: dict[str, list[Related]] = {}
        self._related_loader = Coalescer(self, self._load_related)

    def compose(self) -> ComposeResult:
        panes = self._panes.values()
        yield Vertical(self._search_box, self._filter_bar, self._results, *panes, classes="lists")
        yield self.detail

    @property
    def is_searching(self) -> bool:
        return self.has_class("searching")

    @property
    def is_typing(self) -> bool:
        return self.is_attached and self.screen.focused is self._search_box

    @property
    def rows(self) -> RowList[Row]:
        return self._results if self.is_searching else self._panes[self._open_layer]

    @property
    def memory(self) -> Memory | None:
        row = self.rows.current
        return row if isinstance(row, Memory) else None

    @property
    def memories(self) -> list[Memory]:
        return [row for row in self.rows.chosen if isinstance(row, Memory)]

    @property
    def row_id(self) -> str:
        row = self.rows.current
        if isinstance(row, Profile):
            return row.name
        return row.id if row else ""

    @property
    def row_path(self) -> str:
        row = self.rows.current
        return row.path if isinstance(row, Memory | Task) else ""

    @property
    def editable_name(self) -> str:
        row = self.rows.current
        return row.id if isinstance(row, Task) else super().editable_name

    @property
    def profile(self) -> Profile | None:
        profiles = self.snapshot.profiles
        for profile in profiles:
            if profile.name == self.profile_name:
                return profile
        return profiles[0] if profiles else None

    @property
    def _other_panes(self) -> list[RowList[Row]]:
        return [pane for pane in self._panes.values() if pane is not self.rows]

    @property
    def hidden_selection(self) -> int:
        in_other_panes = sum(len(pane.marked | pane.hidden_marks) for pane in self._other_panes)
        return super().hidden_selection + in_other_panes

    def unselect_hidden(self) -> None:
        super().unselect_hidden()
        for pane in self._other_panes:
            pane.clear_marks()

    def _draw_row(self, row: Row) -> tuple[Text, Text]:
        if isinstance(row, Profile):
            return profile_row(row, row is self.profile)
        if isinstance(row, Task):
            return task_row(row)
        title, tag = memory_row(row, self.snapshot.context.today, self.evidence.dates_of(row))
        opened = self.snapshot.context.sessions.fraction(row)
        if opened:
            tag = Text.assemble((f"{opened} ", "muted"), tag)
        return title, tag

    def _filter_parts(self, _width: int) -> list[Part]:
        chosen = " · ".join(str(value) for value in astuple(self.filter) if value)
        return [(Text.assemble((" only ", "muted"), line(chosen, "key"), ("  esc clears", "muted")), "back")]

    def show(self, loaded: Loaded, by_others: bool) -> None:
        self.loaded = loaded
        self._commits_by_path = {}
        self._related_by_ref = {}
        self._needs_rebuild = True
        if self.display:
            self.rebuild()
        if not self._was_shown:
            self._was_shown = True
            filled_layers = [layer for layer in LADDER if self._panes[layer].rows]
            self._open_pane(filled_layers[-1] if filled_layers else Layer.SCRATCH)

    def opened(self) -> None:
        if self._needs_rebuild:
            self.rebuild()

    def rebuild(self) -> None:
        self._needs_rebuild = False
        memories = list(filter(self.filter.matches, self.snapshot.memories))
        if self.sorts_by_use:
            memories = self.snapshot.context.sessions.most_opened_first(memories)
        memories = in_reading_order(memories)
        self._filter_bar.display = self.filter != Filter()
        self._filter_bar.refresh()
        if self.is_searching:
            self._searcher = Searcher(self.snapshot, memories)
            self._fill_results(keep_cursor=True)
        if not self.filter.wants_retired:
            memories = [memory for memory in memories if not memory.is_archived]
        for layer in self._panes:
            self._fill_pane(layer, [memory for memory in memories if memory.layer is layer])
        self.show_detail()
        self.post_message(self.Changed())

    def _fill_pane(self, layer: Layer, memories: Sequence[Memory]) -> None:
        pane = self._panes[layer]
        pane.empty_text = (
            _EMPTY_TEXTS[layer] if self.filter == Filter() else "Nothing here matches the filter."
        )
        if layer is Layer.WORKSTREAM:
            pane.set_rows(workstream_rows(self.snapshot, memories, self._open_tasks()))
        elif layer is Layer.INDEX:
            pane.set_rows([*memories, *self.snapshot.profiles])
        else:
            pane.set_rows(memories)
        pane.set_title(self._pane_title(layer, memories))

    def _open_tasks(self) -> list[Task]:
        """Return the tasks to list under their workstreams. Any filter but a workstream hides them."""
        workstream = self.filter.workstream
        if self.filter != Filter(workstream=workstream):
            return []
        return [task for task in list_tasks(self.snapshot, workstream=workstream) if task.workstream]

    def _pane_title(self, layer: Layer, memories: Sequence[Memory]) -> str:
        title = f"{LAYER_TITLES[layer]} {len(memories)}"
        if layer is Layer.INDEX and self.snapshot.profiles:
            title = f"{LAYER_TITLES[layer]} · {counted(len(self.snapshot.profiles), 'profile')}"
        today = self.snapshot.context.today
        expiring = sum(memory.expires == today for memory in memories)
        if expiring:
            verb = "expires" if expiring == 1 else "expire"
            title += f" ({expiring} {verb} today)"
        # The layer's shade and tokens make the panes a legend for the meter.
        tokens = self.profile.tokens_in(layer) if self.profile else 0
        if tokens:
            title += f" · {LAYER_SHADES[layer]} {format_token_count(tokens)}"
        return title

    def _fill_results(self, keep_cursor: bool) -> None:
        query = self._search_box.value
        assert self._searcher
        results = self._searcher.find(query)
        self._results.empty_text = f"Nothing matches {visible_line(query)}."
        self._results.set_rows(search_rows(self.snapshot, results), keep_cursor)
        title = counted(len(results.memories), "match", "matches")
        self._results.set_title(f"{title}, on some words" if results.are_all_partial else title)

    def show_detail(self) -> None:
        row = self.rows.current
        snapshot = self.snapshot
        if row is None:
            self.clear_detail()
        elif isinstance(row, Task):
            self.detail.show(row.title, lambda: task_page(snapshot, row), row_key(row))
        elif isinstance(row, Profile):
            self.detail.show(row.name, lambda: profile_page(snapshot, row), row_key(row))
        else:
            commits = self._commits_by_path.get(row.path, ())
            dates = self.evidence.dates_of(row)
            related = self._related_by_ref.get(row.ref, ())
            page = partial(memory_page, snapshot, row, dates, self.shows_source, commits, related)
            self.detail.show(row.title, page, row.ref)
            if row.ref not in self._related_by_ref:
                self.call_after_refresh(self._related_loader.request)
            if row.path not in self._commits_by_path:
                self._fact_loader.request()

    async def _load_slow_facts(self) -> None:
        """Work out who gets the memory under the cursor, and ask git about it."""
        memory = self.memory
        if memory is None or memory.path in self._commits_by_path:
            return
        reach = reach_of(self.snapshot)
        if not reach.is_ready:
            await self.backend.run(lambda _: reach.routes)
            self.show_detail()
        commits = await self.backend.run(lambda curator: curator.commits(memory.path))
        self._commits_by_path[memory.path] = commits
        if commits and self.row_path == memory.path:
            self.show_detail()

    async def _load_related(self) -> None:
        """Find what resembles the memory under the cursor. The first time, that builds the search index."""
        memory, snapshot = self.memory, self.snapshot
        if memory is None or memory.ref in self._related_by_ref:
            return
        # In a large store this competes with painting, so it waits until the cursor rests.
        await asyncio.sleep(min(_LONGEST_REST_SECONDS, len(snapshot.memories) * _REST_SECONDS_PER_MEMORY))
        if self.memory is not memory:
            return
        related = await in_background(lambda: related_to(snapshot, memory))
        if snapshot is self.snapshot:
            self._related_by_ref[memory.ref] = related
            if related and self.memory is memory:
                self.show_detail()

    def _open_pane(self, layer: Layer) -> None:
        self._open_layer = layer
        for other, pane in self._panes.items():
            pane.shows_cursor = other is layer
            pane.set_class(other is layer, "open")
            pane.refresh()
        if self.display and not self.is_searching:
            self.screen.set_focus(self._panes[layer])
        self.show_detail()
        self.post_message(self.Changed())

    def reveal(self, memory: Memory) -> None:
        """Put the cursor on a memory, and change the filter if it hides that memory."""
        self._end_search()
        pane = self._panes[memory.layer]
        if not any(row_key(row) == memory.ref for row in pane.items):
            self.set_filter(Filter(status=memory.status) if memory.is_archived else Filter())
        self._open_pane(memory.layer)
        pane.select(memory.ref)

    def cycle_panes(self, direction: int) -> None:
        if self.is_searching or self.detail.has_focus:
            self.screen.set_focus(self.detail if self._results.has_focus else self.rows)
        else:
            layers = list(Layer)
            position = layers.index(self._open_layer) + direction
            self._open_pane(layers[position % len(layers)])

    def filter_options(self) -> list[FilterOption]:
        memories = self.snapshot.memories
        return [
            *field_options(self.filter, "status", (memory.status for memory in memories)),
            *field_options(self.filter, "load", (memory.load for memory in memories)),
            *field_options(self.filter, "workstream", (memory.workstream for memory in memories)),
            *field_options(self.filter, "author", (memory.author for memory in memories)),
        ]

    def set_filter(self, new_filter: Filter) -> None:
        self.filter = new_filter
        self.rebuild()
        if not self.rows.rows and not self.is_searching:
            filled_layers = (layer for layer, pane in self._panes.items() if pane.rows)
            self._open_pane(next(filled_layers, self._open_layer))

    def start_search(self) -> None:
        self.remove_class("zoomed")
        self.add_class("searching")
        self.screen.set_focus(self._search_box)
        self.rebuild()

    def _end_search(self) -> None:
        self.remove_class("searching")
        self._results.clear_marks()
        self._search_box.value = ""
        self.screen.set_focus(self.rows)

    def back(self) -> bool:
        # In the search box, esc ends the search even if rows are selected.
        return not self._search_box.has_focus and super().back()

    def clear_filters(self) -> None:
        if not self.is_searching:
            self.set_filter(Filter())
            return
        match = self.memory if self._results.has_focus else None
        self._end_search()
        if match and self._panes[match.layer].select(match.ref):
            self._open_pane(match.layer)
        self.rebuild()

    def on_input_changed(self) -> None:
        if self.is_searching:
            self._fill_results(keep_cursor=False)
            self.show_detail()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for layer, pane in self._panes.items():
            if event.widget is pane and pane.has_focus and layer is not self._open_layer:
                self._open_pane(layer)
