"""The dialog that asks for one line of text."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from memtui.ui.dialogs.dialog import Dialog
from memtui.ui.widgets.bar import Part, hint


class Prompt(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "agree", priority=True)]

    def __init__(self, title: str, value: str = "", placeholder: str = "", writes: bool = False) -> None:
        super().__init__(title, writes)
        self._input = Input(value, placeholder, compact=True)

    def body(self) -> ComposeResult:
        yield self._input

    def hints(self) -> Sequence[Part]:
        return [hint("enter", "continue", "agree"), hint("esc", "cancel", "cancel")]

    def on_mount(self) -> None:
        self.set_focus(self._input)

    async def action_agree(self) -> None:
        await self.wait_for_earlier_keys()
        self.answer(self._input.value)
