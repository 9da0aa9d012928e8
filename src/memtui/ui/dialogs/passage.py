"""The dialog for choosing some lines of a memory."""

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

_MAX_LINE_LENGTH = 400


class PassageDialog(Dialog[tuple[int, int]]):
    """Answers with the numbers, in the file, of the first and the last chosen line."""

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
        self._lines = [split_end(line)[0] for line in split_lines(memory.text)] or [""]
        self._header_lines = memory.text.count("\n") - memory.body.count("\n")
        self._list: RowList[int] = RowList(str, self._draw)
        self._preview = TextView()
        self._anchor: int | None = None
        """The line at which the passage starts. The cursor is at its other end."""

    def body(self) -> ComposeResult:
        yield self._list
        yield self._preview.add_class("below-fields")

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
    def _chosen_range(self) -> range:
        cursor = self._list.cursor
        anchor = cursor if self._anchor is None else self._anchor
        return range(min(anchor, cursor), max(anchor, cursor) + 1)

    def _draw(self, index: int) -> tuple[Text, Text]:
        number = self._first_line + index
        text = self._lines[index][:_MAX_LINE_LENGTH]
        if index in self._chosen_range:
            row = Text.assemble((f"{number:>4} ┃ ", "key"), block(text, "added"))
        else:
            row = Text.assemble((f"{number:>4}   ", "faint"), block(text))
        return row, Text()

    def on_row_list_moved(self) -> None:
        passage = "\n".join(self._lines[index] for index in self._chosen_range)
        self._preview.show("", lambda: source_lines(passage))

    def action_step(self, lines: int) -> None:
        self._list.step(lines)

    def action_jump(self, to_end: bool) -> None:
        self._list.jump(to_end)

    def action_anchor(self) -> None:
        self._anchor = self._list.cursor if self._anchor is None else None
        self._list.step(0)  # repaints the list and the preview
        self.key_bar.refresh()

    def action_choose(self) -> None:
        chosen = self._chosen_range
        self.answer((self._first_line + chosen[0], self._first_line + chosen[-1]))
