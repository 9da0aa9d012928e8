"""The base class of the dialogs, and the dialog that shows a page of text."""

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
from memtui.ui.progress import Progress
from memtui.ui.widgets.bar import Bar, Part, hint
from memtui.ui.widgets.text_view import Page, TextView

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    """A frame with a title, a body and a line of key hints. Esc closes it with the answer None."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", priority=True),
        Binding("pagedown,ctrl+d", "scroll_text(1)", priority=True),
        Binding("pageup,ctrl+u", "scroll_text(-1)", priority=True),
    ]

    def __init__(self, title: str, writes: bool = True) -> None:
        """Make a dialog.

        Set `writes` if an answer leads to a write with no further preview. Then a key answers only if it
        was typed after the dialog was on screen.
        """
        super().__init__()
        self._writes = writes
        self.frame = Vertical(classes="frame")
        self.frame.border_title = Content(visible_line(title))
        self.key_bar = Bar(self._key_bar_parts, id="keys")
        self.progress = Progress(self, self.key_bar.refresh)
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
        """Yield the widgets inside the frame."""
        yield from ()

    def hints(self) -> Sequence[Part]:
        """Return the key hints. Each names the action that a click on it runs."""
        return [hint("esc", "close", "cancel")]

    def _key_bar_parts(self, _width: int) -> Sequence[Part]:
        working = self.progress.text()
        return [(working, "")] if working else self.hints()

    def answer(self, result: Answer | None) -> None:
        """Close the dialog with a result, unless the key came too early to allow a write."""
        if not self.is_active:
            return
        if result is None or not self._writes or guard_of(self).may_write(self):
            self.dismiss(result)

    async def wait_for_earlier_keys(self) -> None:
        """Wait until the focused widget has handled earlier keys, which a priority binding overtakes."""
        arrived = asyncio.Event()
        if self.focused and self.focused.call_later(arrived.set):
            await hold_keys_until(arrived)

    def action_cancel(self) -> None:
        self.answer(None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "scroll_text":
            return self.text is not None
        return True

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

    text: TextView

    def __init__(self, title: str, page: Page, verb: str = "") -> None:
        super().__init__(title, writes=bool(verb))
        self._page = page
        self._verb = verb
        self.text = TextView()

    def body(self) -> ComposeResult:
        yield self.text

    def on_mount(self) -> None:
        self.text.show("", self._page)

    def hints(self) -> Sequence[Part]:
        scroll = hint("j k", "scroll")
        if self._verb:
            return [hint("enter", self._verb, "agree"), scroll, hint("esc", "cancel", "cancel")]
        return [scroll, hint("esc", "close", "cancel")]

    def action_agree(self) -> None:
        self.answer(True)

    def action_step(self, lines: int) -> None:
        self.text.step(lines)
