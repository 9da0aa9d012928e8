"""The columns of a list: which of them fit, and how their titles and cells are drawn."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from rich.text import Text

from memtui.frozen import frozen
from memtui.queries.search.sorting import Sort, is_missing
from memtui.ui.styles import line

Item = TypeVar("Item")

BY_TIME = ("oldest first", "newest first")

_LEAST_TEXT_WIDTH = 22
"""The room that the row's own text keeps beside the first column."""
_TEXT_WIDTH_PER_COLUMN = 4
"""Each further column must leave this much more."""


@frozen
class Column(Generic[Item]):
    """A column at the right of a list's rows. `o`, or a click on its title, sorts by it."""

    title: str
    value: Callable[[Item], Any]
    """Returns what to sort by, or None or "" if the row has nothing here. A column of those is left out."""
    cell: Callable[[Item], Text] | None = None
    """Draws a row that has a value. By default the value itself is shown."""
    width: int = 0
    """The width of its cells, if they are wider than its title."""
    priority: int = 0
    """Where there is no room for all columns, those with the lowest priority go first."""
    is_numeric: bool = False
    """It holds amounts or times: it is aligned right, and sorts from the largest or latest."""
    is_tag: bool = False
    """Where there is no room for the column, its cell follows the row's text."""
    is_drawn: bool = True
    """False for something to sort by that the row's own text shows, such as its title."""
    orders: tuple[str, str] | None = None
    """The words for its ascending and its descending order, such as "oldest first"."""
    values: Callable[[Iterable[Item]], Iterable[Any]] | None = None
    """Returns the values of many rows, if there is a quicker way than to call `value` for each."""

    @property
    def full_width(self) -> int:
        return max(self.width, len(self.title)) + 1

    @property
    def first_sort(self) -> Sort:
        return Sort(self.title, descending=self.is_numeric)

    def describe(self, sort: Sort) -> str:
        default = ("smallest first", "largest first") if self.is_numeric else ("A to Z", "Z to A")
        return (self.orders or default)[sort.descending]

    def has_data(self, items: Iterable[Item]) -> bool:
        values = self.values(items) if self.values else map(self.value, items)
        return not all(map(is_missing, values))

    def draw(self, item: Item) -> Text:
        value = self.value(item)
        if is_missing(value):
            return Text()
        return self.cell(item) if self.cell else line(str(value), "muted")


class Table(Generic[Item]):
    """The columns that fit in a width. The one that the list is sorted by always does."""

    def __init__(self, columns: Sequence[Column[Item]], width: int, sort: Sort | None) -> None:
        self._sort = sort
        drawn = [column for column in columns if column.is_drawn]
        room = width - _LEAST_TEXT_WIDTH
        fitting: list[Column[Item]] = []
        for column in sorted(drawn, key=lambda column: (self._is_sorted_by(column), column.priority))[::-1]:
            if self._width_of(column) <= room or self._is_sorted_by(column):
                room -= self._width_of(column) + (_TEXT_WIDTH_PER_COLUMN if fitting else 0)
                fitting.append(column)
        self.shown = [column for column in drawn if column in fitting]
        self._tags = [column for column in drawn if column.is_tag and column not in fitting]
        self._titled = [column for column in columns if column in fitting or self._is_sorted_by(column)]

    def _is_sorted_by(self, column: Column[Item]) -> bool:
        return self._sort is not None and self._sort.column == column.title

    def _title_of(self, column: Column[Item]) -> str:
        if self._sort is None or not self._is_sorted_by(column):
            return column.title
        return column.title + ("↓" if self._sort.descending else "↑")

    def _width_of(self, column: Column[Item]) -> int:
        """Return its width, with the space before it."""
        return max(column.full_width, len(self._title_of(column)) + 1)

    def cells(self, item: Item, tag: Text) -> Text:
        """Return the end of a row: its tags, then its cells."""
        tags = Text(" ").join(filter(None, [tag, *(column.draw(item) for column in self._tags)]))
        cells = Text.assemble(*(self._aligned(column, column.draw(item)) for column in self.shown))
        return Text.assemble(tags, cells) if tags else cells[1:]

    def titles(self) -> list[tuple[Column[Item], Text]]:
        """Return each title, as wide as its column. A sort by the row's own text comes first."""
        titles = []
        for column in sorted(self._titled, key=lambda column: column.is_drawn):
            style = "key" if self._is_sorted_by(column) else "muted"
            titles.append((column, self._aligned(column, Text(self._title_of(column), style))))
        return titles

    def _aligned(self, column: Column[Item], cell: Text) -> Text:
        width = self._width_of(column) - 1
        cell = Text.assemble(cell)
        cell.truncate(width, overflow="ellipsis")
        padding = " " * (width - cell.cell_len)
        if column.is_numeric:
            return Text.assemble(" ", padding, cell)
        return Text.assemble(" ", cell, padding)
