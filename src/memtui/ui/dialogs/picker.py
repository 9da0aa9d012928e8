"""The dialog for choosing one of many by typing. The palette, the filters and the profile list use it."""

from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from memtui.frozen import frozen
from memtui.ui.dialogs.dialog import Dialog
from memtui.ui.styles import line
from memtui.ui.view import with_headings
from memtui.ui.widgets.bar import Part, hint
from memtui.ui.widgets.row_list import Group, RowList

Value = TypeVar("Value")

_ROWS_AROUND_LIST = 5
"""The height of the frame without the list."""
_KEY_WIDTH = len("space")


@frozen
class Option(Generic[Value]):
    label: str
    value: Value
    note: str = ""
    is_available: bool = True
    name: str = ""
    """Another word that finds it. Typed in full, it puts the option first."""
    key: str = ""
    """The key that does the same outside the dialog."""
    heading: str = ""


def _matching(options: Sequence[Option[Value]], query: str) -> list[Option[Value]]:
    """Return the options that contain every word, the likeliest first."""
    words = query.casefold().split()
    if not words:
        return list(options)
    named, best, others, unavailable = [], [], [], []
    for option in options:
        label = option.label.casefold()
        if not all(word in label or word in option.name for word in words):
            continue
        if words == [option.name]:
            named.append(option)
        elif not option.is_available:
            unavailable.append(option)
        elif label.startswith(words[0]):
            best.append(option)
        else:
            others.append(option)
    return named + best + others + unavailable


def _with_headings(options: Sequence[Option[Value]]) -> Sequence[Option[Value] | Group]:
    if any(option.heading for option in options):
        return with_headings(options, lambda option: option.heading)
    return options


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
        self._list: RowList[Option[Value]] = RowList(lambda option: option.label, self._draw)
        self._list.can_focus = False
        self._list.empty_text = "Nothing matches."
        self._query: str | None = None
        self.frame.styles.height = len(_with_headings(options)) + _ROWS_AROUND_LIST

    def _draw(self, option: Option[Value]) -> tuple[Text, Text]:
        label_style, note_style = ("", "key") if option.is_available else ("muted", "muted")
        return Text.assemble(" ", line(option.label, label_style)), line(option.note, note_style)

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
        matches = _matching(self._options, self._query)
        # The best matches come first, from under any heading.
        self._list.set_rows(matches if self._query.strip() else _with_headings(matches), keep_cursor=False)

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


class Menu(Picker[Value]):
    """A picker of actions, each after its key."""

    def on_input_changed(self) -> None:
        if self._input.value == "?":  # the key that opens the menu also closes it
            self.action_cancel()

    def _draw(self, option: Option[Value]) -> tuple[Text, Text]:
        label_style, key_style = ("", "key") if option.is_available else ("muted", "muted")
        key = Text(option.key.rjust(_KEY_WIDTH), key_style)
        return Text.assemble(key, " ", line(option.label, label_style)), line(option.note, "muted")
