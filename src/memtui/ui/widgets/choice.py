"""One of a few values, on one line."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.message import Message

from memtui.ui.widgets.bar import Bar, Part


class Choice(Bar, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("left", "turn(-1)"), Binding("right,space", "turn(1)")]

    class Changed(Message):
        pass

    def __init__(self, options: Sequence[str], value: str, id: str) -> None:
        super().__init__(self._options_drawn, id=id)
        self._options = options
        self.value = value or options[0]

    def _options_drawn(self, width: int) -> list[Part]:
        chosen = "tab" if self.has_focus else "strong"
        parts = [
            (Text(f"● {option} ", chosen) if option == self.value else Text(f"○ {option} ", "muted"), option)
            for option in self._options
        ]
        through_chosen = parts[: self._options.index(self.value) + 1]
        while through_chosen[1:] and sum(text.cell_len + 1 for text, _ in through_chosen) > width:
            del through_chosen[0], parts[0]
        spaced = [piece for part in parts for piece in (part, (Text(" "), ""))]
        return [*spaced, (Text("←→" if self.has_focus else "", "faint"), "")]

    def offer(self, options: Sequence[str]) -> None:
        self._options = options
        if self.value not in options:
            self.value = options[0]
        self.refresh()

    def _choose(self, value: str) -> None:
        self.value = value
        self.refresh()
        self.post_message(self.Changed())

    def action_turn(self, direction: int) -> None:
        self._choose(self._options[(self._options.index(self.value) + direction) % len(self._options)])

    def on_bar_clicked(self, event: Bar.Clicked) -> None:
        event.stop()
        self._choose(event.name)

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()
