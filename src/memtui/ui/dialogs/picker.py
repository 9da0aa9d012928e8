"""The dialog for choosing one of many by typing. The palette, the filters and the profile list use it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from memtui.ui.dialogs.dialog import Dialog
from memtui.ui.styles import line
from memtui.ui.widgets.bar import Part, hint
from memtui.ui.widgets.row_list import RowList

Value = TypeVar("Value")

_ROWS_AROUND_LIST = 5
"""The height of the frame without the list."""


@dataclass(frozen=True)
class Option(Generic[Value]):
    label: str
    value: Value
    note: str = ""
    is_available: bool = True
    name: str = ""
    """Another word that finds it. Typed in full, it puts the option first."""


def _draw(option: Option[Value]) -> tuple[Text, Text]:
    label_style, note_style = ("", "key") if option.is_available else ("muted", "muted")
    return Text.assemble(" ", line(option.label, label_style)), line(option.note, note_style)


def _matching(options: Sequence[Option[Value]], query: str) -> list[Option[Value]]:
    """Return the options that contain every word. Those that start with the first word come first."""
    words = query.casefold().split()
    if not words:
        return list(options)
    named, best, others = [], [], []
    for option in options:
        label = option.label.casefold()
        if not all(word in label or word in option.name for word in words):
            continue
        if words == [option.name]:
            named.append(option)
        elif label.startswith(words[0]):
            best.append(option)
        else:
            others.append(option)
    return named + best + others


class Picker(Dialog[Option[Value]]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", priority=True),
        Binding("down,tab", "step(1)", priority=True),
        Binding("up,shift+tab", "step(-1)", priority=True),
    ]

    def __init__(self, title: str, options: Sequence[Option[Value]], writes: bool = False) -> None:
        super().__init__(title, writes)
        self._options = options
        self._input = Input(placeholder="Type to filter", compact=True)
        self._list: RowList[Option[Value]] = RowList(lambda option: option.label, _draw)
        self._list.can_focus = False
        self._list.empty_text = "Nothing matches."
        self._query: str | None = None
        self.frame.styles.height = len(options) + _ROWS_AROUND_LIST

    @property
    def subject(self) -> object:
        return self._list.current

    def body(self) -> ComposeResult:
        yield self._input
        yield self._list

    def hints(self) -> Sequence[Part]:
        return [hint("enter", "choose", "choose"), hint("↑↓", "move"), hint("esc", "cancel", "cancel")]

    def on_mount(self) -> None:
        self.set_focus(self._input)
        self._apply_filter()

    def _apply_filter(self) -> None:
        if self._query == self._input.value:
            return
        self._query = self._input.value
        self._list.set_rows(_matching(self._options, self._query), keep_cursor=False)

    def on_input_changed(self) -> None:
        self._apply_filter()

    def on_row_list_opened(self) -> None:
        if self.is_active:
            self.dismiss(self._list.current)  # a row that was clicked has been seen

    async def action_step(self, lines: int) -> None:
        await self.wait_for_earlier_keys()
        self._apply_filter()
        self._list.step(lines)

    async def action_choose(self) -> None:
        await self.wait_for_earlier_keys()
        self._apply_filter()
        if self._list.current:
            self.answer(self._list.current)
