"""A list of any length, with a cursor that stays on its item when the rows change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from memtui.ui.styles import line, spread
from memtui.ui.widgets.line_view import LineView

Item = TypeVar("Item")


@dataclass(frozen=True)
class Group:
    """A heading among the rows. The cursor passes over it."""

    title: str
    is_remark: bool = False
    """About the row above, instead of the rows below."""


class RowList(LineView, Generic[Item]):
    @dataclass
    class Moved(Message):
        """The person moved the cursor."""

        rows: "RowList[Any]"

    class Opened(Message):
        """A double click."""

    def __init__(
        self, key: Callable[[Item], str], draw: Callable[[Item], tuple[Text, Text]], id: str | None = None
    ) -> None:
        """`draw` gives what stands at the left of a row, and at its right."""
        super().__init__(id=id)
        self._key, self._draw = key, draw
        self.rows: Sequence[Item | Group] = ()
        self.cursor = 0
        self.marked: set[str] = set()
        self.hidden_marks: set[str] = set()
        """Selected rows that a filter or a refresh has taken out of the list."""
        self.empty_text = ""
        self.shows_cursor = True

    @property
    def items(self) -> list[Item]:
        return [row for row in self.rows if not isinstance(row, Group)]

    @property
    def current(self) -> Item | None:
        row = self.rows[self.cursor] if self.rows else None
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
        marked = [item for item in self.items if self._key(item) in self.marked] if self.marked else []
        return marked or ([] if self.current is None else [self.current])

    def set_rows(self, rows: Sequence[Item | Group], keep_cursor: bool = True) -> None:
        was, offset = self.current, self.cursor - self.scroll_offset.y
        self.rows = rows
        selected = self.marked | self.hidden_marks
        is_remembered = selected or (keep_cursor and was is not None)
        positions = {
            self._key(row): i
            for i, row in enumerate(rows if is_remembered else ())
            if not isinstance(row, Group)
        }
        self.marked = selected & positions.keys()
        self.hidden_marks = selected - self.marked
        self.virtual_size = Size(0, len(rows))
        if not keep_cursor or was is None:
            self.cursor, offset = self._nearest_item(0, 1), len(rows)
        else:
            self.cursor = self._nearest_item(positions.get(self._key(was), self.cursor), 1)
        self.scroll_to(y=max(0, self.cursor - offset), animate=False, force=True)
        self.refresh()

    def _nearest_item(self, position: int, direction: int) -> int:
        position = max(0, min(position, len(self.rows) - 1))
        for way in (direction, -direction):
            for candidate in range(position, len(self.rows) if way > 0 else -1, way):
                if self.rows and not isinstance(self.rows[candidate], Group):
                    return candidate
        return 0

    def move_to(self, position: int, direction: int = 1) -> None:
        self.cursor = self._nearest_item(position, direction)
        self.reveal_cursor()
        self.refresh()
        self.post_message(self.Moved(self))

    def select(self, key: str) -> bool:
        found = (i for i, row in enumerate(self.rows) if not isinstance(row, Group) and self._key(row) == key)
        if (position := next(found, None)) is not None:
            self.move_to(position)
        return position is not None

    def step(self, lines: int) -> None:
        self.move_to(self.cursor + lines, 1 if lines > 0 else -1)

    def jump(self, to_end: bool) -> None:
        self.move_to(len(self.rows) if to_end else 0)

    def reveal_cursor(self) -> None:
        margin = int(self.size.height > 2)
        region = Region(0, max(0, self.cursor - margin), 1, 1 + 2 * margin)
        self.scroll_to_region(region, animate=False, force=True, immediate=True, x_axis=False)

    def toggle_mark(self) -> None:
        if self.current is not None:
            self.marked ^= {self._key(self.current)}
            self.step(1)

    def clear_marks(self) -> None:
        self.marked, self.hidden_marks = set(), set()
        self.refresh()

    def mark_all(self, marked: bool) -> None:
        self.hidden_marks = set()
        self.marked = set(map(self._key, self.items)) if marked else set()
        self.refresh()
        self.post_message(self.Moved(self))

    def render_line(self, y: int) -> Strip:
        position, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if not self.rows:
            wrapped = line(self.empty_text).wrap(self.console, max(1, width - 2))
            return self.strip_of(Text.assemble(" ", wrapped[y] if y < len(wrapped) else ""), "muted")
        if position >= len(self.rows):
            return self.strip_of(Text())
        row = self.rows[position]
        if isinstance(row, Group) and row.is_remark:
            return self.strip_of(spread(Text.assemble("   ", line(row.title, "met")), Text(), width - 1))
        if isinstance(row, Group):
            return self.strip_of(Text.assemble(" ", line(row.title, "strong"), " ", ("╌" * width, "faint")))
        at_cursor = position == self.cursor and self.shows_cursor
        gutter = ("✓", "key") if self._key(row) in self.marked else "▸" if at_cursor else " "
        left, right = self._draw(row)
        text = Text.assemble(spread(Text.assemble(gutter, left), right, width - 1), " ")
        is_live = self.has_focus or not self.can_focus
        return self.strip_of(text, ("cursor" if is_live else "resting-cursor") if at_cursor else "")

    def _position_at(self, event: events.MouseEvent) -> int | None:
        offset = event.get_content_offset(self)
        position = len(self.rows) if offset is None else offset.y + self.scroll_offset.y
        return position if position < len(self.rows) else None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        """Not on the click: by then the pane has opened, and another row is under the pointer."""
        if (position := self._position_at(event)) is not None:
            self.move_to(position)

    def on_click(self, event: events.Click) -> None:
        if self._position_at(event) == self.cursor and (event.chain > 1 or not self.can_focus):
            self.post_message(self.Opened())

    def on_resize(self) -> None:
        self.reveal_cursor()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()
