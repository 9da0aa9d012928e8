"""Ask for one line."""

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
        self._box = Input(value, placeholder, compact=True)

    def body(self) -> ComposeResult:
        yield self._box

    def hints(self) -> Sequence[Part]:
        return [hint("enter", "go on", "agree"), hint("esc", "cancel", "cancel")]

    def on_mount(self) -> None:
        self.set_focus(self._box)

    async def action_agree(self) -> None:
        await self.catch_up()
        self.answer(self._box.value)
