"""The Changes tab: all that is new since the person's last look, or in a period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rich.console import RenderableType
from rich.text import Text
from textual.message import Message

from memtui.errors import MemtuiError
from memtui.frozen import frozen
from memtui.model.memory import Memory
from memtui.queries.changes.authors import with_authors
from memtui.queries.changes.rows import ChangeFilter, ChangeRow, Changes, Happening, group_of
from memtui.queries.changes.wording import describe_losses, describe_returns, describe_start
from memtui.text.display import counted
from memtui.ui.backend import Backend, Coalescer, Loaded
from memtui.ui.background import in_background
from memtui.ui.filtering import FilterOption, field_options, filter_option
from memtui.ui.key_hints import key_for
from memtui.ui.render.changes import LEGEND, change_page, change_row
from memtui.ui.render.parts import age
from memtui.ui.styles import block, line
from memtui.ui.view import DiffListing
from memtui.ui.view_names import CHANGES, RETURNED
from memtui.ui.widgets.row_list import Group
from memtui.ui.widgets.table import BY_TIME, Column

PERIOD_QUESTION = "Changes since when? A time ago such as 2w, a date, or a git ref"
_SIDE_BY_SIDE_WIDTH = 110
"""In a narrower window the list is above the detail pane, so that it has room for its columns."""
_PERIODS = {"the last day": "1d", "the last week": "1w", "the last 30 days": "30d"}


@frozen
class Kept:
    """One press of the key that keeps rows, so that it can be taken back."""

    step: str
    """The name by which `LastLook.take_back` knows it."""
    keys: frozenset[str]
    last_entry: str
    """The newest audit entry afterwards."""
    entries: tuple[str, ...] = ()
    """The audit entries that it wrote."""


class ChangesView(DiffListing[ChangeRow]):
    label = CHANGES
    legend = LEGEND
    filter: ChangeFilter = ChangeFilter()

    @dataclass
    class Found(Message):
        """Tells the screen that `news` is different now."""

        news: Changes | None

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self.news: Changes | None = None
        """What is new since the last look, whatever the filter is. None until that is known."""
        self.kept: list[Kept] = []
        self._in_period: Changes | None = None
        self._period_error = ""
        self._hidden: set[str] = set()
        """The keys of kept rows that a list may still have: an older one, or the list of a period."""
        self._finder = Coalescer(self, self._find)
        self._author_finder = Coalescer(self, self._find_authors)

    # For other views

    @property
    def badge(self) -> str:
        if not self.news or not self.news.rows:
            return ""
        is_urgent = self.news.lost_rule_count or self.news.returned_count
        return f"{len(self.news.rows):,}{'!' if is_urgent else ''}"

    # What the keys act on

    @property
    def shown(self) -> Changes | None:
        return self._in_period if self.filter.period else self.news

    @property
    def context(self) -> str:
        current = self.rows.current
        return RETURNED if current and current.returned else CHANGES

    @property
    def memory(self) -> Memory | None:
        return self._memory_of(self.rows.current) if self.rows.current else None

    @property
    def memories(self) -> list[Memory]:
        return list(filter(None, map(self._memory_of, self.rows.chosen)))

    def _memory_of(self, row: ChangeRow) -> Memory | None:
        """Return the memory as it is now. A lost rule is not the memory that it was taken out of."""
        if not row.memory or not row.memory.layout or row.happening is Happening.LOST:
            return None
        if row.memory.is_block:
            return row.memory
        return self.snapshot.by_ref.get(row.memory.ref)

    @property
    def editable_name(self) -> str:
        row = self.rows.current
        return row.memory.ref if row and row.memory and row.memory.layout else ""

    @property
    def row_id(self) -> str:
        return self.rows.current.id if self.rows.current else ""

    @property
    def row_path(self) -> str:
        return self.rows.current.path if self.rows.current else ""

    @property
    def subject(self) -> object:
        return self.rows.chosen_keys

    # Finding the changes

    def show(self, loaded: Loaded, by_others: bool) -> None:
        self.loaded = loaded
        self.call_after_refresh(self._finder.request)

    def opened(self) -> None:
        # Another app or a script may have kept some, and a commit changes no file of the store.
        if self.news:
            self._finder.request()
        self._author_finder.request()
        self.rebuild()

    def set_filter(self, new_filter: ChangeFilter) -> None:
        if new_filter.period != self.filter.period:
            self._in_period, self._period_error = None, ""
            self._hidden.clear()
            self._finder.request()
        self.filter = new_filter
        self.rows.set_rows([])
        self.rebuild()

    async def current_changes(self) -> Changes | None:
        """Return the list once it is that of the store as it is now."""
        if not self.shown or self.shown.after is not self.snapshot:
            if self._finder.idle.is_set():
                self._finder.request()
            await self._finder.idle.wait()
        return self.shown

    def hide(self, keys: frozenset[str]) -> None:
        """Take kept rows off the list at once. What follows from that is found in the background."""
        self._hidden |= keys
        self.news = self._without_hidden(self.news)
        self._in_period = self._without_hidden(self._in_period)
        self.rows.clear_marks()
        self._show_found()
        self._finder.request()

    async def show_again(self, keys: frozenset[str]) -> None:
        self._hidden -= keys
        self._finder.request()
        await self._finder.idle.wait()
        for row in self.rows.items:
            if row.key in keys:
                self.rows.select(row.key)
                break

    async def _find(self) -> None:
        if not self.display:
            await self.backend.chores.until_quiet()
        snapshot, period, hidden = self.snapshot, self.filter.period, set(self._hidden)
        last_look = await self.backend.run(lambda curator: curator.last_look)
        news = await in_background(lambda: last_look.changes(snapshot, pause=self._give_way))
        if not self.filter.period:
            self._hidden -= hidden  # they were kept before this list was made, so it lacks them
        self.news = self._replacing(self.news, news)
        if period:
            try:
                found = await in_background(lambda: last_look.changes(snapshot, period))
                if period == self.filter.period:
                    self._in_period = self._replacing(self._in_period, found)
            except MemtuiError as error:
                self._period_error = str(error) if period == self.filter.period else ""
        self._show_found()
        self._author_finder.request()

    def _give_way(self) -> None:
        """Let keys and previews go first, unless the person is looking at this list."""
        if not self.display:
            self.backend.chores.give_way()

    def _replacing(self, old: Changes | None, new: Changes) -> Changes | None:
        """Return the new list with the authors and the order of the old one, so that no row jumps."""
        return self._without_hidden(new.continuing(old) if old else new)

    def _without_hidden(self, changes: Changes | None) -> Changes | None:
        if not changes:
            return None
        return replace(changes, rows=[row for row in changes.rows if row.key not in self._hidden])

    async def _find_authors(self) -> None:
        asked = self.shown
        if not self.display or not asked or asked.has_authors:
            return
        found = await in_background(lambda: with_authors(asked))
        if self.news:
            self.news = self.news.continuing(found)
        if self._in_period:
            self._in_period = self._in_period.continuing(found)
        if self.rows.items[:1] == [self.rows.current] and not self.rows.marked:
            self.rows.set_rows([])  # the dates reorder the list, and an unmoved cursor stays at its top
        self._show_found()

    def _show_found(self) -> None:
        if self.display:
            self.rebuild()
        self.post_message(self.Found(self.news))
        self.post_message(self.Changed())

    # Drawing

    def on_resize(self) -> None:
        self.set_class(self.size.width < _SIDE_BY_SIDE_WIDTH, "stacked")

    def row_key(self, item: ChangeRow) -> str:
        return item.key

    def draw_row(self, item: ChangeRow) -> tuple[Text, Text]:
        return change_row(item), Text()

    def columns(self) -> Sequence[Column[ChangeRow]]:
        return [
            Column("title", lambda row: row.title, is_drawn=False),
            Column("what happened", lambda row: row.happening, is_drawn=False),
            Column("by", lambda row: row.by.who, width=14, priority=1),
            Column("when", lambda row: row.by.day, self._age, 5, 2, is_numeric=True, orders=BY_TIME),
        ]

    def _age(self, row: ChangeRow) -> Text:
        return line(age(row.by.day, self.snapshot.context.today), "muted")

    def build_rows(self) -> Sequence[ChangeRow | Group]:
        changes = self.shown
        if not changes:
            self.rows.set_title("Changes")
            self.rows.empty_text = "No such period." if self._period_error else "Reading what has changed…"
            return []
        rows = [row for row in changes.rows if self.filter.matches(row)]
        start = describe_start(changes)
        only = self.filter.describe()
        title = f"{counted(len(rows), 'change')} since {start}" if rows else "Changes"
        self.rows.set_title(f"{title} · only {only}" if only else title)
        self.rows.empty_text = f"Nothing new since {start}."
        return _with_groups(rows)

    def show_detail(self) -> None:
        if self.rows.current or not (self.shown or self._period_error):
            super().show_detail()
        else:
            self.detail.show("", self._empty_page)

    def _empty_page(self) -> Iterator[RenderableType]:
        if self._period_error:
            yield block(self._period_error, "warning")
        if self.shown and self.shown.earlier.gap:
            yield block(self.shown.earlier.gap, "warning")
        if self.filter != ChangeFilter():
            yield Text(f"{key_for('back')} goes back to all that is new since your last look.", "muted")
        else:
            yield Text(
                f"What agents write from now on is listed here. {key_for('filter')} looks further back.",
                "muted",
            )

    def detail_title(self, item: ChangeRow) -> str:
        return item.path.rpartition("/")[2] if item.happening is Happening.LOST else item.title

    def detail_page(self, item: ChangeRow) -> Iterator[RenderableType]:
        if self.shown:
            yield from change_page(self.shown, item, self.is_side_by_side, self.is_unfolded)
            if self.shown.earlier.gap:
                yield Text()
                yield block(self.shown.earlier.gap, "faint")

    def filter_options(self) -> list[FilterOption]:
        rows = self.shown.rows if self.shown else ()
        workstreams = field_options(self.filter, "workstream", (row.workstream for row in rows))
        recent_first = list(dict.fromkeys(f"workstream: {row.workstream}".casefold() for row in rows))
        workstreams.sort(key=lambda option: recent_first.index(option.label.casefold()))
        return [
            FilterOption(
                "period: type a time ago, a date or a git ref", self.filter, asks=("period", PERIOD_QUESTION)
            ),
            *(filter_option(self.filter, f"period: {name}", period=ago) for name, ago in _PERIODS.items()),
            *field_options(self.filter, "layer", (row.layer for row in rows)),
            *workstreams,
            *field_options(self.filter, "author", (row.by.who for row in rows)),
        ]


def _with_groups(rows: Sequence[ChangeRow]) -> list[ChangeRow | Group]:
    groups: dict[str, list[ChangeRow]] = {}
    for row in rows:
        groups.setdefault(group_of(row), []).append(row)
    listed: list[ChangeRow | Group] = []
    for members in groups.values():
        listed += [Group(_heading(members)), *members]
    return listed


def _heading(members: Sequence[ChangeRow]) -> str:
    first = members[0]
    if first.returned:
        return describe_returns(len(members))
    if first.lost:
        return describe_losses(sum(len(row.lost) for row in members))
    name = first.workstream if group_of(first) != first.layer else first.layer.capitalize()
    return f"{name} {len(members):,}"
