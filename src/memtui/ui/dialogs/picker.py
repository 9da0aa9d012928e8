"""Choose one of many by typing. It is the palette, the filters and the choice of profile."""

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


_AROUND_THE_LIST = 5


@dataclass(frozen=True)
class Option(Generic[Value]):
    label: str
    value: Value
    note: str = ""
    is_available: bool = True


def _draw(option: Option[Value]) -> tuple[Text, Text]:
    styles = ("", "key") if option.is_available else ("muted", "muted")
    return Text.assemble(" ", line(option.label, styles[0])), line(option.note, styles[1])


class Picker(Dialog[Option[Value]]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", priority=True),
        Binding("down,tab", "step(1)", priority=True),
        Binding("up,shift+tab", "step(-1)", priority=True),
    ]

    def __init__(self, title: str, options: Sequence[Option[Value]], writes: bool = False) -> None:
        super().__init__(title, writes)
        self._options = options
        self._box = Input(placeholder="Type to narrow", compact=True)
        self._list: RowList[Option[Value]] = RowList(lambda option: option.label, _draw)
        self._list.can_focus = False
        self._list.empty_text = "Nothing matches."
        self._query: str | None = None
        self.frame.styles.height = len(options) + _AROUND_THE_LIST

    @property
    def subject(self) -> object:
        return self._list.current

    def body(self) -> ComposeResult:
        yield self._box
        yield self._list

    def hints(self) -> Sequence[Part]:
        return [hint("enter", "choose", "choose"), hint("↑↓", "move"), hint("esc", "cancel", "cancel")]

    def on_mount(self) -> None:
        self.set_focus(self._box)
        self._narrow()

    def _narrow(self) -> None:
        if self._query == self._box.value:
            return
        self._query, words = self._box.value, self._box.value.casefold().split()
        matching = [option for option in self._options if all(w in option.label.casefold() for w in words)]
        if words:
            matching.sort(key=lambda option: not option.label.casefold().startswith(words[0]))
        self._list.set_rows(matching, keep_cursor=False)

    def on_input_changed(self) -> None:
        self._narrow()

    def on_row_list_opened(self) -> None:
        if self.is_active:
            self.dismiss(self._list.current)  # a row that was clicked has been seen

    async def action_step(self, lines: int) -> None:
        await self.catch_up()
        self._narrow()
        self._list.step(lines)

    async def action_choose(self) -> None:
        await self.catch_up()
        self._narrow()
        if self._list.current:
            self.answer(self._list.current)
