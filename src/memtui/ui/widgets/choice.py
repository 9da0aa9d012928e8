"""A row of radio buttons on one line."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.message import Message

from memtui.ui.widgets.bar import Bar, Part


class Choice(Bar, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("left", "step(-1)"), Binding("right,space", "step(1)")]

    class Changed(Message):
        pass

    def __init__(self, options: Sequence[str], value: str, id: str) -> None:
        super().__init__(self._draw_options, id=id)
        self._options = options
        self.value = value or options[0]

    def _draw_options(self, width: int) -> list[Part]:
        labels = [self._draw_option(option) for option in self._options]
        chosen = self._options.index(self.value)
        # Options are left out from the left until the chosen one is in view.
        first = 0
        while first < chosen and sum(label.cell_len + 1 for label in labels[first : chosen + 1]) > width:
            first += 1
        parts: list[Part] = []
        for label, option in zip(labels[first:], self._options[first:], strict=True):
            parts += [(label, option), (Text(" "), "")]
        if self.has_focus:
            parts.append((Text("←→", "faint"), ""))
        return parts

    def _draw_option(self, option: str) -> Text:
        if option != self.value:
            return Text(f"○ {option} ", "muted")
        return Text(f"● {option} ", "tab" if self.has_focus else "strong")

    def set_options(self, options: Sequence[str]) -> None:
        """Replace the options. The value stays if it is still one of them."""
        self._options = options
        if self.value not in options:
            self.value = options[0]
        self.refresh()

    def _choose(self, value: str) -> None:
        self.value = value
        self.refresh()
        self.post_message(self.Changed())

    def action_step(self, direction: int) -> None:
        position = self._options.index(self.value) + direction
        self._choose(self._options[position % len(self._options)])

    def on_bar_clicked(self, event: Bar.Clicked) -> None:
        event.stop()
        self._choose(event.name)

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()
