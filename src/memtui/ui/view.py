"""The base classes of the views. A view has a list, and a detail pane for the row under the cursor."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any, ClassVar, Generic, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message

from memtui.curator.gathering import Evidence
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.search.facts import Facts
from memtui.queries.search.sorting import Sort
from memtui.ui.backend import Backend, Loaded
from memtui.ui.filtering import FilterOption
from memtui.ui.widgets.row_list import Group, RowList
from memtui.ui.widgets.table import Column
from memtui.ui.widgets.text_view import TextView

Item = TypeVar("Item")

_SIDE_BY_SIDE_WIDTH = 96


class View(Horizontal):
    label: ClassVar[str]
    legend: ClassVar[str] = ""
    """What the symbols in its rows mean. Help shows it."""
    rebuilds_while_hidden: ClassVar[bool] = True
    """False for a view that is rebuilt whenever it is opened."""
    shows_evidence: ClassVar[bool] = False
    """True for a view that is painted again when more evidence has been gathered."""
    filter: Any = None
    """For a view with filters, a frozen dataclass whose defaults match every row."""

    class Changed(Message):
        """Tells the screen that other actions may be available now."""

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(id=self.label.lower(), classes="view")
        self.backend = backend
        self.loaded = loaded
        self.detail = TextView(id=f"{self.id}-detail")
        self._facts = Facts(loaded.snapshot, {}, loaded.snapshot.context.sessions)

    @property
    def context(self) -> str:
        """The name under which actions apply now. A view with several kinds of pane has one for each."""
        return self.label

    @property
    def snapshot(self) -> Snapshot:
        return self.loaded.snapshot

    @property
    def evidence(self) -> Evidence:
        return self.backend.evidence

    @property
    def facts(self) -> Facts:
        """What a table of memories shows, from the evidence so far."""
        if self._facts.snapshot is not self.snapshot or self._facts.dates is not self.evidence.dates:
            self._facts = Facts(self.snapshot, self.evidence.dates, self.snapshot.context.sessions)
        return self._facts

    @property
    def rows(self) -> RowList[Any]:
        """The list that the keys act on."""
        raise NotImplementedError

    @property
    def memory(self) -> Memory | None:
        """The memory under the cursor."""
        return None

    @property
    def memories(self) -> list[Memory]:
        """The selected memories, or else the one under the cursor."""
        return [self.memory] if self.memory else []

    @property
    def counterpart(self) -> Memory | None:
        """The memory that the chosen one is being compared with, if any."""
        return None

    @property
    def memory_refs(self) -> tuple[str, ...]:
        return tuple(memory.ref for memory in self.memories)

    @property
    def joined_refs(self) -> tuple[str, ...]:
        """Like `memory_refs`, but blocks that follow each other are named as one."""
        return self.memory_refs

    @property
    def row_id(self) -> str:
        """The id of what is under the cursor, or an empty string if it has none."""
        return self.memory.id if self.memory else ""

    @property
    def row_path(self) -> str:
        """The file that the row under the cursor comes from, or an empty string."""
        return self.memory.path if self.memory else ""

    @property
    def editable_name(self) -> str:
        """The name of the text that an edit would open, or an empty string."""
        return self.memory.ref if self.memory else ""

    @property
    def line_to_edit(self) -> int:
        """The line of that text which the row is about."""
        return 1

    @property
    def subject(self) -> object:
        """What a key that writes would act on, or None while its preview is not ready. See `guard.py`."""
        return self.rows.chosen_keys, [memory.hash for memory in self.memories]

    @property
    def profile(self) -> Profile | None:
        """The profile that the meter shows while this view is open, if the view has its own."""
        return None

    @property
    def badge(self) -> str:
        """A short text after the view's name in the header."""
        return ""

    @property
    def is_typing(self) -> bool:
        return False

    @property
    def hidden_selection(self) -> int:
        """The number of selected rows that are not in the list that the keys act on."""
        return len(self.rows.hidden_marks)

    def unselect_hidden(self) -> None:
        self.rows.hidden_marks.clear()

    def show(self, loaded: Loaded, by_others: bool) -> None:
        """Take the store's new state. `by_others` is False if memtui's own write changed it."""
        self.loaded = loaded
        if self.display or self.rebuilds_while_hidden:
            self.rebuild()

    def show_evidence(self) -> None:
        """Paint the rows and the detail pane again."""
        for row_list in self.query(RowList):
            row_list.update_columns()
        self.show_detail()

    def opened(self) -> None:
        """Do the work that is too slow to do while the view is hidden."""

    def rebuild(self) -> None:
        """Fill the list, then the detail pane."""
        raise NotImplementedError

    def show_detail(self) -> None:
        """Fill the detail pane."""
        raise NotImplementedError

    def clear_detail(self) -> None:
        self.detail.show("", lambda: ())

    def cycle_panes(self, direction: int) -> None:
        if self.detail.has_focus:
            self.rows.focus()
        else:
            self.detail.focus()

    def toggle_zoom(self) -> None:
        self.toggle_class("zoomed")
        if self.has_class("zoomed"):
            self.detail.focus()
        else:
            self.rows.focus()

    def back(self) -> bool:
        """Leave the detail pane, or else clear the selection. Return False if there was neither."""
        if self.has_class("zoomed") or self.detail.has_focus:
            self.remove_class("zoomed")
            self.rows.focus()
        elif self.hidden_selection:
            self.unselect_hidden()
            self.post_message(self.Changed())
        elif self.rows.marked:
            self.rows.mark_all(False)
        else:
            return False
        return True

    def filter_options(self) -> list[FilterOption]:
        """Return the filters that the person may choose from. `ui/filtering.py` helps to build them."""
        return []

    def set_filter(self, new_filter: Any) -> None:
        self.filter = new_filter
        self.rebuild()

    def clear_filters(self) -> None:
        """End the search or the filter, if the view has one."""
        if self.filter is not None:
            self.set_filter(type(self.filter)())

    def sort_columns(self) -> Sequence[Column[Any]]:
        """Return the columns that the person may sort by."""
        return self.rows.columns_with_data

    def set_sort(self, sort: Sort | None) -> None:
        self.rows.set_sort(sort)
        self.on_row_list_moved()

    def on_row_list_title_clicked(self, event: RowList.TitleClicked) -> None:
        self.set_sort(event.sort)

    def on_row_list_moved(self) -> None:
        self.show_detail()
        self.post_message(self.Changed())

    def on_row_list_opened(self) -> None:
        self.detail.focus()


class Listing(View, Generic[Item]):
    """A view with a single list."""

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self._list: RowList[Item] = RowList(self.row_key, self.draw_row, columns=self.columns())

    def compose(self) -> ComposeResult:
        yield self._list.add_class("lists")
        yield self.detail

    @property
    def rows(self) -> RowList[Item]:
        return self._list

    def row_key(self, item: Item) -> str:
        """Return a key that stays the same when the list is rebuilt, so that the cursor can follow it."""
        raise NotImplementedError

    def draw_row(self, item: Item) -> tuple[Text, Text]:
        """Return the left and the right part of a row."""
        raise NotImplementedError

    def columns(self) -> Sequence[Column[Item]]:
        """Return the columns, if the list is a table."""
        return ()

    def build_rows(self) -> Sequence[Item | Group]:
        """Return the rows. Also set the list's title, and the text that it shows when it is empty."""
        raise NotImplementedError

    def detail_title(self, item: Item) -> str:
        return ""

    def detail_page(self, item: Item) -> Iterable[RenderableType]:
        raise NotImplementedError

    def rebuild(self) -> None:
        self.rows.set_rows(self.build_rows())
        self.show_detail()

    def show_detail(self) -> None:
        item = self.rows.current
        if item is None:
            self.clear_detail()
        else:
            self.detail.show(self.detail_title(item), lambda: self.detail_page(item), self.row_key(item))


class DiffListing(Listing[Item]):
    """A list whose detail pane can show a diff."""

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self.is_unfolded = False
        self._wants_side_by_side: bool | None = None

    @property
    def is_side_by_side(self) -> bool:
        """Whether diffs have two columns. The width decides until the person does."""
        if self._wants_side_by_side is None:
            return self.detail.size.width >= _SIDE_BY_SIDE_WIDTH
        return self._wants_side_by_side

    def toggle_side_by_side(self) -> None:
        self._wants_side_by_side = not self.is_side_by_side
        self.show_detail()

    def toggle_folds(self) -> None:
        self.is_unfolded = not self.is_unfolded
        self.show_detail()


class SubView(DiffListing[Item]):
    """A view that is not a tab. An action opens it, and esc leaves it."""

    rebuilds_while_hidden = False


def with_headings(
    items: Iterable[Item], heading_of: Callable[[Item], str], show_counts: bool = False
) -> list[Item | Group]:
    """Return the items, with a heading before each run of items that share one."""
    rows: list[Item | Group] = []
    for heading, run in groupby(items, heading_of):
        members = list(run)
        rows.append(Group(f"{heading} {len(members):,}" if show_counts else heading))
        rows += members
    return rows
