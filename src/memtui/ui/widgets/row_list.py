"""A list of any length, with a cursor that stays on its item when the rows change. It may have columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from memtui.frozen import frozen
from memtui.queries.search.sorting import Sort, sorted_by
from memtui.text.display import shorten
from memtui.ui.styles import line, spread
from memtui.ui.widgets.line_view import LineView
from memtui.ui.widgets.table import Column, Table

Item = TypeVar("Item")

SELECTION_MARK = "■"
_TITLE_SEPARATOR = " · "
_RIGHT_MARGIN = 2
"""The room after a table's last column: a space, and a scrollbar that may be there."""


@frozen
class Group:
    """A heading among the rows. The cursor passes over it."""

    title: str


@frozen(kw_only=True)
class Remark(Group):
    """A note on the row above. It is drawn only when it is on screen."""

    title: str = ""
    draw: Callable[[Any, int], Text]
    """Returns its text, given the item above it and the width. So one remark can serve many items."""


class RowList(LineView, Generic[Item]):
    @dataclass
    class Moved(Message):
        """The person moved the cursor."""

        rows: "RowList[Any]"

    class Opened(Message):
        """The person double-clicked a row, or clicked one in a list that cannot take the focus."""

    @dataclass
    class TitleClicked(Message):
        """The person clicked a column's title, and so asks for this order."""

        sort: Sort

    def __init__(
        self,
        key: Callable[[Item], str],
        draw: Callable[[Item], tuple[Text, Text]],
        id: str | None = None,
        columns: Sequence[Column[Item]] = (),
    ) -> None:
        """Make a list. `key` returns an item's id, and `draw` returns the left and right text of its row.

        The `columns` follow that text, and their titles are in the top border.
        """
        super().__init__(id=id)
        self._key = key
        self._draw = draw
        self.rows: Sequence[Item | Group] = ()
        self.cursor = 0
        self.marked: set[str] = set()
        self.hidden_marks: set[str] = set()
        """The keys of marked items that a filter or a refresh has taken out of the list."""
        self.empty_text = ""
        self.shows_cursor = True
        self.columns = columns
        self.columns_with_data: Sequence[Column[Item]] = ()
        self.sort: Sort | None = None
        """None keeps the order in which the rows were given. A sorted list has no headings."""
        self.describe_selection: Callable[[Sequence[Item]], str] = lambda items: ""
        """Returns what to show after the number of selected rows."""
        self._given_rows: Sequence[Item | Group] = ()
        self._table: Table[Item] = Table((), 0, None)
        self._title = ""

    @property
    def items(self) -> list[Item]:
        return [row for row in self.rows if not isinstance(row, Group)]

    @property
    def current(self) -> Item | None:
        """The item under the cursor."""
        if not self.rows:
            return None
        row = self.rows[self.cursor]
        return None if isinstance(row, Group) else row

    @property
    def chosen_keys(self) -> frozenset[str]:
        """The keys of `chosen`."""
        if self.marked or self.current is None:
            return frozenset(self.marked)
        return frozenset([self._key(self.current)])

    @property
    def chosen(self) -> list[Item]:
        """The marked items, or else the one under the cursor."""
        if self.marked:
            return [item for item in self.items if self._key(item) in self.marked]
        if self.current is None:
            return []
        return [self.current]

    def set_rows(self, rows: Sequence[Item | Group], keep_cursor: bool = True) -> None:
        """Replace the rows. The marks stay on their items, and with `keep_cursor` so does the cursor."""
        previous = self.current if keep_cursor else None
        cursor_y = self.cursor - self.scroll_offset.y
        all_marks = self.marked | self.hidden_marks
        self._given_rows = rows
        self.rows = rows = self._in_order(rows)
        positions = {}
        if all_marks or previous is not None:  # this is slow in a long list
            positions = {self._key(row): i for i, row in enumerate(rows) if not isinstance(row, Group)}
        self.marked = all_marks & positions.keys()
        self.hidden_marks = all_marks - self.marked
        self.set_line_count(len(rows))
        if previous is None:
            self.cursor = self._nearest_item(0, 1)
            top = 0
        else:
            self.cursor = self._nearest_item(positions.get(self._key(previous), self.cursor), 1)
            top = max(0, self.cursor - cursor_y)
        self.scroll_to(y=top, animate=False, force=True)
        self._lay_out()

    def set_sort(self, sort: Sort | None) -> None:
        """Sort the rows, and go to the first."""
        self.sort = sort
        self.set_rows(self._given_rows, keep_cursor=False)

    def update_columns(self) -> None:
        """Show the columns again after their values have changed."""
        self.set_rows(self._given_rows)

    def _in_order(self, rows: Sequence[Item | Group]) -> Sequence[Item | Group]:
        if not self.columns:
            return rows
        items = [row for row in rows if not isinstance(row, Group)]
        self.columns_with_data = [column for column in self.columns if column.has_data(items)]
        for column in self.columns_with_data:
            if self.sort and self.sort.column == column.title:
                return _with_remarks(sorted_by(items, column.value, self.sort.descending), rows)
        return rows

    def set_title(self, title: str) -> None:
        """Set the title. Its last parts, after " · ", move to the bottom border if they do not fit."""
        self._title = title
        self._show_captions()

    def set_height(self, height: int) -> None:
        """Set the height, with the borders. At 1, the list is only its title."""
        self.set_class(height == 1, "title-only")
        self.styles.height = height

    def _lay_out(self) -> None:
        width = self.size.width - _RIGHT_MARGIN
        columns = self.columns_with_data if self.size.height else ()
        self._table = Table(columns, width, self.sort)
        self._show_captions()

    def _show_captions(self) -> None:
        parts = self._title.split(_TITLE_SEPARATOR)
        below: list[str] = []
        titles_width = sum(title.cell_len for _, title in self._table.titles())
        room = self.size.width - _RIGHT_MARGIN - titles_width - 4  # spaces, and a piece of the border
        while titles_width and len(parts) > 1 and cell_len(_TITLE_SEPARATOR.join(parts)) > room:
            below.insert(0, parts.pop())
        if self.marked:
            below = [f"{len(self.marked):,} selected", self.describe_selection(self.chosen)]
        title = _TITLE_SEPARATOR.join(parts)
        super().set_title(shorten(title, max(room, 2)) if titles_width else title)
        self.border_subtitle = Content(line(_TITLE_SEPARATOR.join(filter(None, below))).plain)
        self.refresh()

    def _nearest_item(self, position: int, direction: int) -> int:
        """Return the nearest position that is not a heading. It looks in `direction` first."""
        start = max(0, min(position, len(self.rows) - 1))
        for step in (direction, -direction):
            candidate = start
            while 0 <= candidate < len(self.rows):
                if not isinstance(self.rows[candidate], Group):
                    return candidate
                candidate += step
        return 0

    def move_to(self, position: int, direction: int = 1) -> None:
        self.refresh_line(self.cursor)
        self.cursor = self._nearest_item(position, direction)
        self.reveal_cursor()
        self.refresh_line(self.cursor)
        self.post_message(self.Moved(self))

    def select(self, key: str) -> bool:
        """Move the cursor to the item with this key. Return whether there is one."""
        for position, row in enumerate(self.rows):
            if not isinstance(row, Group) and self._key(row) == key:
                self.move_to(position)
                return True
        return False

    def step(self, lines: int) -> None:
        self.move_to(self.cursor + lines, 1 if lines > 0 else -1)

    def jump(self, to_end: bool) -> None:
        self.move_to(len(self.rows) if to_end else 0)

    def reveal_cursor(self) -> None:
        """Scroll the cursor into view, with a row to spare on each side if there is room."""
        margin = 1 if self.size.height > 2 else 0
        region = Region(0, max(0, self.cursor - margin), 1, 1 + 2 * margin)
        self.scroll_to_region(region, animate=False, force=True, immediate=True, x_axis=False)

    def toggle_mark(self) -> None:
        if self.current is not None:
            self.marked ^= {self._key(self.current)}
            self._show_captions()
            self.step(1)

    def clear_marks(self) -> None:
        self.marked = set()
        self.hidden_marks = set()
        self._show_captions()

    def mark_all(self, marked: bool) -> None:
        self.clear_marks()
        if marked:
            self.marked = {self._key(item) for item in self.items}
            self._show_captions()
        self.post_message(self.Moved(self))

    def render_lines(self, crop: Region) -> list[Strip]:
        """Draw the column titles over the top border."""
        strips = super().render_lines(crop)
        titles = Text.assemble(*(title for _, title in self._table.titles()))
        if not titles or crop.y > 0 or not self.gutter.top:
            return strips
        border = super().render_lines(Region(0, 0, self.outer_size.width, 1))[0]
        end = self._table_end + 1
        start = end - 1 - titles.cell_len
        middle = self.to_strip(titles).crop(0, end - start)
        top = Strip.join([border.crop(0, start), middle, border.crop(end)])
        return [top.crop(crop.x, crop.right), *strips[1:]]

    @property
    def _table_end(self) -> int:
        """Where the last column ends, counted from the left border."""
        return self.gutter.left + self.size.width - _RIGHT_MARGIN

    def render_line(self, y: int) -> Strip:
        position = y + self.scroll_offset.y
        width = self.scrollable_content_region.width
        if not self.rows:
            return self._render_empty_text(y, width)
        if position >= len(self.rows):
            return self.to_strip(Text())
        row = self.rows[position]
        if isinstance(row, Remark):
            item = self.rows[self._nearest_item(position, -1)]
            remark = Text.assemble("   ", row.draw(item, width - 4))
            return self.to_strip(spread(remark, Text(), width - 1))
        if isinstance(row, Group):
            return self.to_strip(Text.assemble(" ", line(row.title, "strong"), " ", ("╌" * width, "faint")))
        return self._render_item(row, width, has_cursor=self.shows_cursor and position == self.cursor)

    def _render_empty_text(self, y: int, width: int) -> Strip:
        wrapped = line(self.empty_text).wrap(self.console, max(1, width - 2))
        text = wrapped[y] if y < len(wrapped) else Text()
        return self.to_strip(Text.assemble(" ", text), "muted")

    def _render_item(self, item: Item, width: int, has_cursor: bool) -> Strip:
        if self._key(item) in self.marked:
            gutter = Text(SELECTION_MARK, "key")
        elif has_cursor:
            gutter = Text("▸")
        else:
            gutter = Text(" ")
        left, right = self._draw(item)
        if self.columns:
            right = self._table.cells(item, right)
            width = self.size.width - _RIGHT_MARGIN + 1
        text = Text.assemble(spread(Text.assemble(gutter, left), right, width - 1), "  ")
        if not has_cursor:
            return self.to_strip(text)
        if self.can_focus and not self.has_focus:
            return self.to_strip(text, "resting-cursor")
        return self.to_strip(text, "cursor")

    def _position_at(self, event: events.MouseEvent) -> int | None:
        """Return the position of the row under the mouse, if there is one."""
        offset = event.get_content_offset(self)
        if offset is None:
            return None
        position = offset.y + self.scroll_offset.y
        return position if position < len(self.rows) else None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        # The click would be too late: by then the pane has opened, and another row is under the mouse.
        position = self._position_at(event)
        if position is not None:
            self.move_to(position)

    def _column_at(self, x: int) -> Column[Item] | None:
        edge = self._table_end
        for column, title in reversed(self._table.titles()):
            edge -= title.cell_len
            if edge <= x < self._table_end:
                return column
        return None

    def on_click(self, event: events.Click) -> None:
        column = self._column_at(event.x) if event.y == 0 and self.gutter.top else None
        if column:
            sort = column.first_sort
            self.post_message(self.TitleClicked(sort.reversed if sort == self.sort else sort))
        is_double_click = event.chain > 1
        if self._position_at(event) == self.cursor and (is_double_click or not self.can_focus):
            self.post_message(self.Opened())

    def on_resize(self) -> None:
        self._lay_out()
        if self.cursor < self.size.height - 1:
            self.scroll_to(y=0, animate=False, force=True, immediate=True)
        self.reveal_cursor()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()


def _with_remarks(items: Sequence[Item], rows: Sequence[Item | Group]) -> list[Item | Group]:
    """Return the items, each followed by the remarks that follow it in `rows`."""
    remarks: dict[int, list[Remark]] = {}
    owner = None
    for row in rows:
        if isinstance(row, Remark):
            remarks.setdefault(id(owner), []).append(row)
        else:
            owner = row
    result: list[Item | Group] = []
    for item in items:
        result += [item, *remarks.get(id(item), ())]
    return result
