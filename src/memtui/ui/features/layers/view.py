"""The Layers tab: where to start, then one pane for each layer, with search, filters and sorting."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Input

from memtui.model.inbox import Task
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.queries.inbox.tasks import list_tasks
from memtui.queries.search.filters import Filter, in_reading_order
from memtui.queries.search.namesakes import Namesakes
from memtui.queries.search.sorting import Sort
from memtui.text.display import counted, visible_line
from memtui.ui.backend import Backend, Loaded
from memtui.ui.features.layers.preview import MemoryPreview
from memtui.ui.features.layers.rows import (
    LayerPane,
    empty_text,
    filtered_title,
    pane_title,
    row_key,
    workstream_rows,
)
from memtui.ui.features.layers.start import StartPane
from memtui.ui.features.layers.table import listed, memory_filter_options
from memtui.ui.filtering import FilterOption
from memtui.ui.key_hints import key_for
from memtui.ui.late import LateModule
from memtui.ui.render.memory_row import LOAD_GLYPHS, ROUGH_AGE_MARK
from memtui.ui.styles import line
from memtui.ui.view import View
from memtui.ui.view_names import LAYERS, START
from memtui.ui.widgets.bar import Bar, Part
from memtui.ui.widgets.pane_stack import PaneStack
from memtui.ui.widgets.row_list import RowList
from memtui.ui.widgets.table import Column

if TYPE_CHECKING:
    from memtui.queries.search import index as search_index, ranking
    from memtui.ui.features.layers import results as result_rows
    from memtui.ui.render import inbox as inbox_pages, profile as profile_pages
else:
    search_index = LateModule("memtui.queries.search.index")
    result_rows = LateModule("memtui.ui.features.layers.results")
    ranking = LateModule("memtui.queries.search.ranking")
    inbox_pages = LateModule("memtui.ui.render.inbox")
    profile_pages = LateModule("memtui.ui.render.profile")

_TALL = 31
"""From this height on, there is room for Start here beside any other open pane."""


class LayersView(View):
    label = LAYERS
    shows_evidence = True
    filter = Filter()
    legend = "  ".join(
        [*(f"{glyph} {load}" for load, glyph in LOAD_GLYPHS.items()), f"{ROUGH_AGE_MARK} rough age"]
    )

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self.shows_source = False
        self.profile_name = ""
        """The profile that the person chose for the meter. Empty means the heaviest."""
        self.unsaved_form: dict[str, str] = {}
        """The title and text of a new memory whose form was closed without saving."""
        self.start = StartPane(backend, loaded)
        self._panes = {layer: LayerPane(self, layer.value) for layer in Layer}
        self._stack = PaneStack(list(self._panes.values()))
        self._all_panes: list[RowList[Any]] = [self.start, *self._panes.values()]
        self._open_pane: RowList[Any] = self.start
        self._results = LayerPane(self, "results")
        self._columns = self._results.columns
        self._search_box = Input(placeholder="Type words, or ask a question", id="query", compact=True)
        self._filter_bar = Bar(self._filter_parts, id="filters")
        self._needs_rebuild = False
        self._searcher: ranking.Searcher | None = None
        self._preview = MemoryPreview(self)

    def compose(self) -> ComposeResult:
        yield Vertical(
            self._search_box, self.start, self._filter_bar, self._results, self._stack, classes="lists"
        )
        yield self.detail

    @property
    def context(self) -> str:
        return START if self.rows is self.start else LAYERS

    @property
    def is_searching(self) -> bool:
        return self.has_class("searching")

    @property
    def is_typing(self) -> bool:
        return self.is_attached and self.screen.focused is self._search_box

    @property
    def rows(self) -> RowList[Any]:
        return self._results if self.is_searching else self._open_pane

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
        return row.id if isinstance(row, Memory | Task) else ""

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
    def _other_panes(self) -> list[LayerPane]:
        return [pane for pane in self._panes.values() if pane is not self.rows]

    @property
    def hidden_selection(self) -> int:
        in_other_panes = sum(len(pane.marked | pane.hidden_marks) for pane in self._other_panes)
        return super().hidden_selection + in_other_panes

    def unselect_hidden(self) -> None:
        super().unselect_hidden()
        for pane in self._other_panes:
            pane.clear_marks()

    def _filter_parts(self, _width: int) -> list[Part]:
        chosen = line(str(self.filter), "key")
        way_out = f"  {key_for('back')} clears"
        return [(Text.assemble((" only ", "muted"), chosen, (way_out, "muted")), "back")]

    # Filling the panes

    def show(self, loaded: Loaded, by_others: bool) -> None:
        self.loaded = loaded
        self._preview.forget()
        self.start.show(loaded)
        self._needs_rebuild = True
        if self.display:
            self.rebuild()

    def opened(self) -> None:
        if self._needs_rebuild:
            self.rebuild()
        else:
            self.show_detail()  # the theme, or whether secrets are masked, may have changed meanwhile
        self.call_after_refresh(self.start.check)

    def show_evidence(self) -> None:
        if self.filter.needs_dates or self.is_searching:
            self.rebuild()
        else:
            super().show_evidence()

    def rebuild(self) -> None:
        self._needs_rebuild = False
        self._filter_bar.display = self.filter != Filter()
        self._filter_bar.refresh()
        if self.is_searching:
            with_archives = in_reading_order(self.filter.select(self.facts, self.snapshot.memories))
            self._searcher = ranking.Searcher(self.snapshot, with_archives)
            # Finding the empty columns takes a pass over every row, so it is not done for each key.
            self._results.columns = [column for column in self._columns if column.has_data(with_archives)]
            self._fill_results(keep_cursor=True)
        memories = in_reading_order(listed(self.filter, self.facts, self.snapshot.memories))
        for layer in self._panes:
            self._fill_pane(layer, [memory for memory in memories if memory.layer is layer])
        self._arrange()

    def _fill_pane(self, layer: Layer, memories: Sequence[Memory]) -> None:
        pane = self._panes[layer]
        is_filtered = self.filter != Filter()
        pane.empty_text = "Nothing here matches the filter." if is_filtered else empty_text(layer)
        pane.namesakes = Namesakes(memories)
        if layer is Layer.WORKSTREAM:
            pane.set_rows(workstream_rows(self.snapshot, memories, self._open_tasks()))
        elif layer is Layer.INDEX and not is_filtered:
            pane.set_rows([*memories, *self.snapshot.profiles])
        else:
            pane.set_rows(memories)
        if is_filtered:
            pane.set_title(filtered_title(layer, memories))
        else:
            tokens = self.profile.tokens_in(layer) if self.profile else 0
            pane.set_title(pane_title(self.snapshot, layer, memories, tokens))

    def _open_tasks(self) -> list[Task]:
        """Return the tasks to list under their workstreams. Any filter but a workstream hides them."""
        workstream = self.filter.workstream
        if self.filter != Filter(workstream=workstream):
            return []
        return [task for task in list_tasks(self.snapshot, workstream=workstream) if task.workstream]

    def _fill_results(self, keep_cursor: bool) -> None:
        query = self._search_box.value
        assert self._searcher
        results = self._searcher.find(query)
        self._results.empty_text = f"Nothing matches {visible_line(query)}."
        self._results.namesakes = Namesakes(results.memories)
        self._results.set_rows(result_rows.search_rows(self.snapshot, results), keep_cursor)
        title = counted(len(results.memories), "match", "matches")
        self._results.set_title(f"{title}, on some words" if results.are_all_partial else title)

    def show_detail(self) -> None:
        pane, snapshot = self.rows, self.snapshot
        row = pane.current
        if pane is self.start:
            self.detail.show(row.text if row else "", self.start.detail_page, row.kind if row else None)
        elif row is None:
            self.detail.show("", lambda: [line("" if self.is_searching else pane.empty_text, "muted")])
        elif isinstance(row, Task):
            self.detail.show(row.title, lambda: inbox_pages.task_page(snapshot, row), row_key(row))
        elif isinstance(row, Profile):
            self.detail.show(row.name, lambda: profile_pages.profile_page(snapshot, row), row_key(row))
        else:
            self._preview.show(row, self.shows_source)

    # Moving between the panes

    def open_pane(self, pane: RowList[Any]) -> None:
        self._open_pane = pane
        self._size_start()
        if self.display and not self.is_searching:
            self.screen.set_focus(pane)
        self._arrange()

    def _arrange(self) -> None:
        for pane in self._all_panes:
            pane.shows_cursor = pane is self._open_pane
            pane.refresh()
        self._stack.share(self._open_pane)
        self.call_after_refresh(self.start.check)
        self.show_detail()
        self.post_message(self.Changed())

    def _size_start(self) -> None:
        """Set the height of Start here. On a short terminal it is one row while the cursor is elsewhere."""
        is_whole = self._open_pane is self.start or self.size.height >= _TALL
        self.start.set_height(self.start.wanted_rows + 2 if is_whole else 1)

    def on_resize(self) -> None:
        self._size_start()

    def on_start_pane_updated(self) -> None:
        # While the cursor is in another pane, no late row may move that pane.
        if self.rows is self.start:
            self._size_start()
            self.show_detail()
            self.post_message(self.Changed())

    def reveal(self, memory: Memory) -> None:
        """Put the cursor on a memory, and change the filter if it hides that memory."""
        self._end_search()
        pane = self._panes[memory.layer]
        if not any(row_key(row) == memory.ref for row in pane.items):
            self.set_filter(Filter(status=memory.status) if memory.is_archived else Filter())
        self.open_pane(pane)
        pane.select(memory.ref)

    def cycle_panes(self, direction: int) -> None:
        if self.is_searching or self.detail.has_focus:
            self.screen.set_focus(self.detail if self._results.has_focus else self.rows)
        else:
            panes = self._all_panes
            self.open_pane(panes[(panes.index(self._open_pane) + direction) % len(panes)])

    # Filters, sorting and search

    def filter_options(self) -> list[FilterOption]:
        return memory_filter_options(self.filter, self.facts, self.snapshot.memories)

    def set_filter(self, new_filter: Filter) -> None:
        self.filter = new_filter
        self.rebuild()
        if self.rows is self.start or not self.rows.rows:
            self._open_longest_pane()

    def _open_longest_pane(self) -> None:
        longest = max(self._panes.values(), key=lambda pane: len(pane.rows))
        if longest.rows and not self.is_searching:
            self.open_pane(longest)

    def sort_columns(self) -> Sequence[Column[Any]]:
        panes = [self._results] if self.is_searching else self._panes.values()
        titles = {column.title for pane in panes for column in pane.columns_with_data}
        return [column for column in self._columns if column.title in titles]

    def set_sort(self, sort: Sort | None) -> None:
        """Sort all the layers alike, or only the matches of a search."""
        for pane in [self._results] if self.is_searching else self._panes.values():
            pane.set_sort(sort)
        if self.rows is self.start:
            self._open_longest_pane()
        self._arrange()

    def prepare_search(self, pause: Callable[[], None] = lambda: None) -> None:
        """Build the search index. In a large store that takes a second, so call it on a thread."""
        search_index.index_of(self.snapshot, pause).prepare()

    def start_search(self) -> None:
        self.remove_class("zoomed")
        self.add_class("searching")
        self.screen.set_focus(self._search_box)
        self.rebuild()

    def _end_search(self) -> None:
        self.remove_class("searching")
        self._results.clear_marks()
        self._results.sort = None
        self._search_box.value = ""
        self.screen.set_focus(self.rows)

    def back(self) -> bool:
        # In the search box, esc ends the search even if rows are selected.
        return not self._search_box.has_focus and super().back()

    def clear_filters(self) -> None:
        """End the search, or else the filter. With neither, go back to Start here."""
        if not self.is_searching:
            if self.filter == Filter():
                self.open_pane(self.start)
            else:
                self.set_filter(Filter())
            return
        match = self.memory if self._results.has_focus else None
        self._end_search()
        if match and self._panes[match.layer].select(match.ref):
            self.open_pane(self._panes[match.layer])
        self.rebuild()

    def on_input_changed(self) -> None:
        if self.is_searching:
            self._fill_results(keep_cursor=False)
            self.show_detail()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        pane = event.widget
        is_focused = pane is self.screen.focused  # `has_focus` lags, and a later key may have moved on
        if isinstance(pane, RowList) and is_focused and pane not in (self._results, self._open_pane):
            self.open_pane(pane)
