"""What every dialog has: a frame, a line of keys, and Esc."""

import asyncio
from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from memtui.text.display import visible_line
from memtui.ui.backend import hold_keys_until
from memtui.ui.guard import guard_of
from memtui.ui.widgets.bar import Bar, Part, hint
from memtui.ui.widgets.text_view import Page, TextView

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", priority=True),
        Binding("pagedown,ctrl+d", "scroll_text(1)", priority=True),
        Binding("pageup,ctrl+u", "scroll_text(-1)", priority=True),
    ]

    def __init__(self, title: str, writes: bool = True) -> None:
        """`writes` says that an answer leads to a write with no further preview, so it must be seen first."""
        super().__init__()
        self._writes = writes
        self.frame = Vertical(classes="frame")
        self.frame.border_title = Content(visible_line(title))
        self.key_bar = Bar(lambda _width: self.hints(), id="keys")
        self.text: TextView | None = None

    @property
    def subject(self) -> object:
        """What the person agrees to. See `guard.py`."""
        return self.frame.border_title

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.body()
            yield self.key_bar

    def body(self) -> ComposeResult:
        yield from ()

    def hints(self) -> Sequence[Part]:
        """Each names the action that a click on it runs."""
        return [hint("esc", "close", "cancel")]

    def answer(self, result: Answer | None) -> None:
        if not self.is_active:
            return
        if result is None or not self._writes or guard_of(self).may_write(self):
            self.dismiss(result)

    async def catch_up(self) -> None:
        """A priority binding overtakes what was typed before it. This waits until that has arrived."""
        arrived = asyncio.Event()
        if self.focused and self.focused.call_later(arrived.set):
            await hold_keys_until(arrived)

    def action_cancel(self) -> None:
        self.answer(None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "scroll_text" or self.text is not None

    def action_scroll_text(self, direction: int) -> None:
        if self.text:
            self.text.step(direction * self.text.page)

    def on_bar_clicked(self, event: Bar.Clicked) -> None:
        event.stop()
        self.app.call_later(guard_of(self).note_input, event.clicked_at)
        self.app.call_later(self.run_action, event.name)


class TextDialog(Dialog[bool]):
    """A page to read and, if `verb` is given, to agree to."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "agree", priority=True),
        Binding("q,question_mark", "cancel"),
        Binding("j,down", "step(1)"),
        Binding("k,up", "step(-1)"),
    ]

    def __init__(self, title: str, page: Page, verb: str = "") -> None:
        super().__init__(title, writes=bool(verb))
        self._page, self._verb = page, verb
        self.text = TextView()

    def body(self) -> ComposeResult:
        assert self.text
        yield self.text

    def on_mount(self) -> None:
        assert self.text
        self.text.show("", self._page)

    def hints(self) -> Sequence[Part]:
        agree = [hint("enter", self._verb, "agree")] if self._verb else []
        return [*agree, hint("j k", "scroll"), hint("esc", "cancel" if self._verb else "close", "cancel")]

    def action_agree(self) -> None:
        self.answer(True)

    def action_step(self, lines: int) -> None:
        assert self.text
        self.text.step(lines)
