"""Choose some lines of a memory."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memtui.model.memory import Memory
from memtui.text.content import split_end, split_lines
from memtui.ui.dialogs.dialog import Dialog
from memtui.ui.render.parts import source_lines
from memtui.ui.styles import block
from memtui.ui.widgets.bar import Part, hint
from memtui.ui.widgets.row_list import RowList
from memtui.ui.widgets.text_view import TextView


class PassageDialog(Dialog[tuple[int, int]]):
    """Answers with the first and last line, counted as in the file."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "step(1)", priority=True),
        Binding("k,up", "step(-1)", priority=True),
        Binding("pagedown,ctrl+d", "step(10)", priority=True),
        Binding("pageup,ctrl+u", "step(-10)", priority=True),
        Binding("g,home", "jump(False)", priority=True),
        Binding("G,end", "jump(True)", priority=True),
        Binding("space,v,V", "anchor", priority=True),
        Binding("enter", "choose", priority=True),
    ]

    def __init__(self, memory: Memory) -> None:
        super().__init__(f"Choose a passage of {memory.path}", writes=False)
        self._first_line = memory.line
        self._lines = [split_end(one)[0] for one in split_lines(memory.text)] or [""]
        self._header_lines = memory.text.count("\n") - memory.body.count("\n")
        self._list: RowList[int] = RowList(str, self._draw)
        self._chosen = TextView()
        self._anchor: int | None = None

    def body(self) -> ComposeResult:
        yield self._list
        yield self._chosen.add_class("below-fields")

    def hints(self) -> Sequence[Part]:
        anchor = hint("space", "start here" if self._anchor is None else "start again", "anchor")
        return [
            hint("j k", "move"),
            anchor,
            hint("enter", "promote", "choose"),
            hint("esc", "cancel", "cancel"),
        ]

    def on_mount(self) -> None:
        self._list.set_rows(range(len(self._lines)))
        self.set_focus(self._list)
        self._list.move_to(self._header_lines)

    @property
    def _span(self) -> range:
        ends = (self._list.cursor, self._list.cursor if self._anchor is None else self._anchor)
        return range(min(ends), max(ends) + 1)

    def _draw(self, index: int) -> tuple[Text, Text]:
        is_chosen = index in self._span
        number = Text(
            f"{self._first_line + index:>4} {'┃' if is_chosen else ' '} ", "key" if is_chosen else "faint"
        )
        return Text.assemble(number, block(self._lines[index][:400], "added" if is_chosen else "")), Text()

    def on_row_list_moved(self) -> None:
        passage = "\n".join(self._lines[index] for index in self._span)
        self._chosen.show("", lambda: source_lines(passage))

    def action_step(self, lines: int) -> None:
        self._list.step(lines)

    def action_jump(self, to_end: bool) -> None:
        self._list.jump(to_end)

    def action_anchor(self) -> None:
        self._anchor = self._list.cursor if self._anchor is None else None
        self._list.step(0)
        self.key_bar.refresh()

    def action_choose(self) -> None:
        self.answer((self._first_line + self._span[0], self._first_line + self._span[-1]))
